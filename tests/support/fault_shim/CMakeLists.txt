# Preloaded into programs with and without sanitizers, so it has none itself.
add_library(fault_shim MODULE fault_shim.cpp)
target_compile_options(fault_shim PRIVATE -fno-sanitize=all)
target_link_options(fault_shim PRIVATE -fno-sanitize=all)
target_link_libraries(fault_shim PRIVATE ${CMAKE_DL_LIBS})
