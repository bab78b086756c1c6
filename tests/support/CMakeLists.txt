sitekeep_library(test_support PkgConfig::libcrypto PkgConfig::libssl PkgConfig::zlib)

add_subdirectory(fault_shim)
add_dependencies(test_support fault_shim)
