find_package(Catch2 2 REQUIRED)
find_package(rapidcheck REQUIRED)

# Test code is not worth optimising; the libraries under test keep their own flags.
add_compile_options(-O0)
add_compile_definitions(SITEKEEP_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                        SITEKEEP_BINARY_DIR="${PROJECT_BINARY_DIR}")

add_library(test_main OBJECT main.cpp)
target_include_directories(test_main PRIVATE ${PROJECT_SOURCE_DIR})

# A test program of every source file in `folder`, linked to the given libraries.
function(sitekeep_tests name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE test_main test_support rapidcheck ${ARGN})
  if(NOT CMAKE_UNITY_BUILD)
    target_precompile_headers(${name} PRIVATE <catch2/catch.hpp> <filesystem> <fmt/format.h>)
  endif()
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT RC_PARAMS=seed=1 TIMEOUT 900)
endfunction()

add_subdirectory(support)

pkg_check_modules(libbrotlienc REQUIRED IMPORTED_TARGET libbrotlienc)
sitekeep_tests(formats_tests common/formats common_formats PkgConfig::libbrotlienc)

sitekeep_tests(storage_tests storage storage_writer)

sitekeep_tests(web_tests common/web common_content)

sitekeep_tests(cli_tests cli cli_commands)

sitekeep_tests(end_to_end_tests end_to_end report_pack)
add_dependencies(end_to_end_tests sitekeep)

sitekeep_tests(view_tests report/view report_view)
add_dependencies(view_tests sitekeep)

sitekeep_tests(integrity_tests integrity storage_catalog report_pack)
add_dependencies(integrity_tests sitekeep)

sitekeep_tests(deployment_tests deployment)
add_dependencies(deployment_tests sitekeep)

sitekeep_tests(pages_tests report/pages)
target_sources(pages_tests PRIVATE end_to_end/staged_capture.cpp)
add_dependencies(pages_tests sitekeep)

sitekeep_tests(wacz_tests report/wacz report_wacz)
target_sources(wacz_tests PRIVATE report/send/servers.cpp)
add_dependencies(wacz_tests sitekeep)

sitekeep_tests(send_tests report/send common_net storage_writer)
add_dependencies(send_tests sitekeep fault_shim)

sitekeep_tests(net_tests common/net common_net)

sitekeep_tests(crawl_tests crawler/crawl crawler_crawl)

sitekeep_tests(capture_tests end_to_end/capture)
add_dependencies(capture_tests sitekeep fault_shim)

sitekeep_tests(render_tests end_to_end/render report_view)
target_sources(render_tests PRIVATE end_to_end/capture/captured.cpp end_to_end/capture/listing_sites.cpp)
add_dependencies(render_tests sitekeep)

sitekeep_tests(check_tests end_to_end/check report_view)
target_sources(check_tests PRIVATE end_to_end/capture/captured.cpp)
add_dependencies(check_tests sitekeep)

sitekeep_tests(visitor_tests end_to_end/visitor)
target_sources(visitor_tests PRIVATE end_to_end/capture/captured.cpp report/send/servers.cpp)
add_dependencies(visitor_tests sitekeep)

sitekeep_tests(journey_tests end_to_end/journeys report_view)
target_sources(journey_tests PRIVATE end_to_end/capture/captured.cpp)
add_dependencies(journey_tests sitekeep)

sitekeep_tests(film_tests end_to_end/films report_view)
target_sources(film_tests PRIVATE end_to_end/capture/captured.cpp)
add_dependencies(film_tests sitekeep)

sitekeep_tests(changes_tests end_to_end/changes cli_commands)
add_dependencies(changes_tests sitekeep fault_shim)

sitekeep_tests(documents_tests end_to_end/documents)
add_dependencies(documents_tests sitekeep)

sitekeep_tests(cache_tests crawler/cache crawler_cache)

sitekeep_tests(import_tests end_to_end/import crawler_import)
add_dependencies(import_tests sitekeep fault_shim)

sitekeep_tests(custody_tests end_to_end/custody)
add_dependencies(custody_tests sitekeep fault_shim)

sitekeep_tests(audit_tests end_to_end/audit)
add_dependencies(audit_tests sitekeep)

sitekeep_tests(secrets_tests end_to_end/secrets common_content)
target_sources(secrets_tests PRIVATE end_to_end/capture/captured.cpp end_to_end/staged_capture.cpp)
add_dependencies(secrets_tests sitekeep)

sitekeep_tests(replica_tests end_to_end/replica)
target_sources(replica_tests PRIVATE report/send/servers.cpp)
add_dependencies(replica_tests sitekeep fault_shim)

sitekeep_tests(versions_tests end_to_end/versions common_base)
add_dependencies(versions_tests sitekeep)

sitekeep_tests(operate_tests end_to_end/operate)
add_dependencies(operate_tests sitekeep)

sitekeep_tests(setup_tests end_to_end/setup)
add_dependencies(setup_tests sitekeep)

sitekeep_tests(review_tests end_to_end/review)
add_dependencies(review_tests sitekeep)

sitekeep_tests(derived_tests end_to_end/derived common_base)
add_dependencies(derived_tests sitekeep)

sitekeep_tests(finding_tests end_to_end/finding)
target_sources(finding_tests PRIVATE end_to_end/staged_capture.cpp)
add_dependencies(finding_tests sitekeep)

sitekeep_tests(reading_tests end_to_end/reading)
target_sources(reading_tests PRIVATE report/send/servers.cpp end_to_end/documents/published_files.cpp)
add_dependencies(reading_tests sitekeep)

sitekeep_tests(access_tests end_to_end/access server)
target_sources(access_tests PRIVATE report/send/servers.cpp)
add_dependencies(access_tests sitekeep)

add_subdirectory(fuzz)
