sitekeep_library(test_support sitekeep_browser PkgConfig::libcrypto PkgConfig::libssl PkgConfig::zlib)

add_subdirectory(fault_shim)
add_dependencies(test_support fault_shim)
