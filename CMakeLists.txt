cmake_minimum_required(VERSION 3.25)
project(sitekeep VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_FLAGS_SANITIZE "-O0")

# Each library compiles as one translation unit, which makes a fresh build and clang-tidy several
# times faster. So file-local names must be unique within a library.
option(CMAKE_UNITY_BUILD "Compile each library as one translation unit" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
option(SITEKEEP_TESTS "Build the tests" OFF)
set(SITEKEEP_SANITIZE "" CACHE STRING "Value for -fsanitize=, such as address,undefined")

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
if(SITEKEEP_SANITIZE)
  add_compile_options(-fsanitize=${SITEKEEP_SANITIZE} -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=${SITEKEEP_SANITIZE})
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
foreach(package expat gumbo icu-uc libbrotlidec libcrypto libcurl libdeflate libisal libssl libzip
                libzstd re2 sqlite3 tomlplusplus zlib)
  pkg_check_modules(${package} REQUIRED IMPORTED_TARGET ${package})
endforeach()

# A library of every source file in the current folder, linked to the given libraries.
function(sitekeep_library name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_compile_definitions(${name} PRIVATE SITEKEEP_VERSION="${PROJECT_VERSION}")
  target_link_libraries(${name} PUBLIC fmt::fmt Threads::Threads ${ARGN})
endfunction()

# Builds files into a target. For url_row.html, "embedded/url_row_html.hpp" defines the
# std::string_view sitekeep::embedded::kUrlRowHtml. Editing a file rebuilds what includes it.
function(sitekeep_embed target)
  foreach(file ${ARGN})
    cmake_path(ABSOLUTE_PATH file)
    cmake_path(GET file FILENAME name)
    string(MAKE_C_IDENTIFIER ${name} name)
    string(REPLACE "_" ";" words ${name})
    set(constant k)
    foreach(word ${words})
      string(SUBSTRING ${word} 0 1 initial)
      string(SUBSTRING ${word} 1 -1 rest)
      string(TOUPPER ${initial} initial)
      string(APPEND constant ${initial}${rest})
    endforeach()
    file(SIZE ${file} size)
    file(READ ${file} bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    file(CONFIGURE OUTPUT generated/embedded/${name}.hpp @ONLY CONTENT [[
#pragma once
#include <string_view>
namespace sitekeep::embedded {
inline constexpr std::string_view @constant@{"@bytes@", @size@};
}
]])
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  endforeach()
  target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
endfunction()

add_subdirectory(storage)
add_subdirectory(storage/checks)
add_subdirectory(crawler/web)
add_subdirectory(crawler/http)
add_subdirectory(crawler/ingest)
add_subdirectory(crawler/browser)
add_subdirectory(crawler/crawl)
add_subdirectory(crawler/ingest/import)
add_subdirectory(report)
add_subdirectory(cli)

if(SITEKEEP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
