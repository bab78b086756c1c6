file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(test_support STATIC ${sources})
target_link_libraries(test_support PUBLIC storage_writer common_net crawler_browser PkgConfig::libssl)

add_subdirectory(fault_shim)
add_dependencies(test_support fault_shim)
