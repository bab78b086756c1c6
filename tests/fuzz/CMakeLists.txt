# The targets are compiled in every test build, and seeded/ runs them on a few thousand inputs.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(fuzz_targets OBJECT ${sources})
target_link_libraries(fuzz_targets PUBLIC test_support)
target_precompile_headers(fuzz_targets REUSE_FROM test_support)

sitekeep_tests(fuzz_tests seeded)
target_link_libraries(fuzz_tests PRIVATE fuzz_targets)

# What run.sh builds.
if(SITEKEEP_SANITIZE MATCHES "fuzzer-no-link")
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE fuzz_targets rooms)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
