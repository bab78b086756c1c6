file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(test_support STATIC ${sources})
target_link_libraries(test_support PUBLIC libraries)
target_precompile_headers(test_support PRIVATE ../precompiled.hpp)

add_subdirectory(fault_shim)
