sitekeep_library(sitekeep_cli
  sitekeep_checks sitekeep_crawl sitekeep_delivery sitekeep_import sitekeep_report
  PkgConfig::tomlplusplus)

# main.cpp stays out of the library, so that tests can link the rest.
get_target_property(sources sitekeep_cli SOURCES)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
set_target_properties(sitekeep_cli PROPERTIES SOURCES "${sources}")

# CLI11 is slow to compile, so its one file builds beside the others.
set_source_files_properties(command_line.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(sitekeep main.cpp)
target_link_libraries(sitekeep PRIVATE sitekeep_cli)
set_target_properties(sitekeep PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

sitekeep_embed(sitekeep_cli packaging/completion.bash packaging/completion.zsh packaging/manual.man
                            packaging/cronjob.yaml packaging/slurm_job.sh)
include(packaging/install.cmake)
