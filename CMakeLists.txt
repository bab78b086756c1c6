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
set(CMAKE_CXX_FLAGS_SANITIZE "-O1")

# Most of a build's time would go into reading the same headers and making the same templates' code
# again and again. So the program compiles as six large translation units, and file-local names must
# be unique within a namespace.
option(CMAKE_UNITY_BUILD "Compile many source files as one translation unit" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
option(SITEKEEP_BY_ROOM "Compile each room by itself, which is quicker after a small edit" OFF)
option(SITEKEEP_TESTS "Build the tests" OFF)
set(SITEKEEP_SANITIZE "" CACHE STRING "Value for -fsanitize=, such as address,undefined")

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
# Clang blames every caller of std::stable_sort for a deprecated function inside libstdc++ 12.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
if(SITEKEEP_SANITIZE)
  add_compile_options(-fsanitize=${SITEKEEP_SANITIZE} -fno-sanitize-recover=all -g1)
  add_compile_definitions(SITEKEEP_SANITIZED)
  add_link_options(-fsanitize=${SITEKEEP_SANITIZE})
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
foreach(package expat gumbo icu-uc libbrotlidec libcrypto libcurl libdeflate libisal libmicrohttpd
                libolecf libqpdf libssl libturbojpeg libwebp libxcrypt libzip libzstd re2
                spng sqlite3 tomlplusplus zlib)
  pkg_check_modules(${package} REQUIRED IMPORTED_TARGET ${package})
endforeach()
find_library(CSV_LIBRARY csv REQUIRED)

add_library(libraries INTERFACE)
target_include_directories(libraries INTERFACE ${PROJECT_SOURCE_DIR})
target_include_directories(libraries SYSTEM INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(libraries INTERFACE fmt::fmt Threads::Threads)

# unit(NAME [OPTION...]) declares a translation unit.
function(unit name)
  add_library(${name} OBJECT)
  target_link_libraries(${name} PRIVATE libraries)
  target_compile_options(${name} PRIVATE ${ARGN})
  if(SITEKEEP_BY_ROOM)
    set_target_properties(${name} PROPERTIES UNITY_BUILD_MODE GROUP)
  endif()
endfunction()

# The loops over bytes are in common/. The code around them runs as fast with -Os, and compiles
# sooner. The slowest units stand first, so that no core is left with one at the end.
set(for_size $<$<CONFIG:Release>:-Os>)
unit(report ${for_size})
unit(common)
unit(cold -O0)
unit(storage ${for_size})
unit(cli -O0)
unit(crawler ${for_size})

# These go into the unit `cold`. They run once for a command, or spend their time waiting for a
# network, a browser or optimised code.
set(cold_folders
  common/content/films common/net/destinations common/net/upload
  crawler/browser crawler/cache crawler/check crawler/films crawler/import crawler/journeys
  crawler/render report/audit report/pack/exhibit report/pages/exhibit report/send report/signing
  report/wacz server storage/custody storage/replica storage/usage)
list(JOIN cold_folders "|" cold_pattern)

# The linker keeps the first copy of a template's code, so the optimised units come first.
add_library(rooms INTERFACE)
foreach(name common storage crawler report cold cli)
  target_link_libraries(rooms INTERFACE $<TARGET_OBJECTS:${name}>)
  add_dependencies(rooms ${name})  # Make, unlike Ninja, does not learn that from the line above.
endforeach()
target_link_libraries(rooms INTERFACE libraries)

# room(FOLDER [USES room...] [LINKS library...]) builds every source file in and below the folder.
# Its files may include only the rooms that it USES, which stand before it and go by their last
# names. `./run lint` checks that.
function(room folder)
  cmake_parse_arguments(PARSE_ARGV 1 room "" "" "USES;LINKS")
  target_link_libraries(libraries INTERFACE ${room_LINKS})
  file(GLOB_RECURSE sources RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS ${folder}/*.cpp)
  string(REPLACE "/" "_" group ${folder})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
  string(REGEX MATCH "^[a-z]+" top_folder ${folder})
  foreach(source ${sources})
    if(source MATCHES "^(${cold_pattern})/")
      target_sources(cold PRIVATE ${source})
    else()
      target_sources(${top_folder} PRIVATE ${source})
    endif()
  endforeach()
endfunction()

# Builds the files that match the patterns into the program. For list.html, the header
# "embedded/list_html.hpp" defines the std::string_view sitekeep::embedded::kListHtml.
function(embed)
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  foreach(file ${files})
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
endfunction()

room(common/base
  LINKS PkgConfig::icu-uc PkgConfig::libbrotlidec PkgConfig::libcrypto PkgConfig::libisal
        PkgConfig::libzstd PkgConfig::zlib)
room(common/formats USES base LINKS PkgConfig::libdeflate PkgConfig::libzip)
room(common/web USES base LINKS PkgConfig::expat PkgConfig::re2)
room(common/content
  USES base formats web
  LINKS PkgConfig::gumbo PkgConfig::libolecf PkgConfig::libqpdf PkgConfig::libturbojpeg
        PkgConfig::libwebp PkgConfig::spng)
room(common/net
  USES base formats web content
  LINKS PkgConfig::expat PkgConfig::libcurl PkgConfig::libssl)

room(storage/record USES base formats web content LINKS PkgConfig::sqlite3)
room(storage/catalog USES base record)
room(storage/derived USES base record catalog)
room(storage/writer USES base formats record catalog derived)
room(storage/checks USES base formats record catalog writer)
room(storage/usage USES base record writer)
room(storage/custody USES base formats web content record derived writer)
room(storage/replica USES base formats net record writer checks custody)

room(crawler/browser USES base formats web content record)
embed(crawler/browser/scripts/*.js)
room(crawler/rules USES base web content net record catalog browser)
embed(crawler/rules/*.txt)
room(crawler/response USES base formats web content net record catalog writer rules)
room(crawler/cache USES base formats web record LINKS ${CSV_LIBRARY})
room(crawler/stages USES base formats web content net record derived writer rules response cache)
room(crawler/films USES base content record writer rules response stages)
room(crawler/render USES base web net record writer browser rules response stages)
room(crawler/check USES base web record rules response stages render)
room(crawler/journeys USES base web content net record browser rules response stages render)
room(crawler/crawl
  USES base web content net record writer browser rules response cache stages films render check
       journeys)
room(crawler/import USES base formats web net record catalog writer custody rules response cache)

room(report/changes USES base web content net record writer)
room(report/contents USES base formats web content record derived writer changes)
room(report/words USES base web record contents)
embed(report/words/messages/*)
room(report/html USES base web words)
room(report/search USES base web content record derived writer changes contents words)
room(report/view USES base formats web content record contents words html)
embed(report/view/*.css)
room(report/signing USES base formats web net record)
room(report/pages
  USES base formats web content net record derived writer response changes contents words html
       search view signing)
embed(report/pages/templates/* report/pages/scripts/*.js)
room(report/wacz USES base formats web record)
room(report/verify USES base formats web record contents words view signing wacz)
room(report/pack
  USES base formats web content record derived writer browser changes contents words view signing
       pages wacz verify
  LINKS PkgConfig::libqpdf)
room(report/audit
  USES base formats web content record writer changes contents words html search view signing pages
       verify pack)
embed(report/audit/templates/*)
room(report/send USES base web net record writer changes words html pages verify)

room(server
  USES base web content net record writer custody changes contents words html search view signing pages pack
       audit
  LINKS PkgConfig::libmicrohttpd PkgConfig::libxcrypt)
embed(server/templates/*)

room(cli/input USES base web rules cache LINKS PkgConfig::tomlplusplus)
room(cli/options
  USES base formats web content net record checks replica browser rules crawl search signing pack
       input)
room(cli/output
  USES base record writer custody crawl import changes html signing pack input options)
embed(cli/output/*.html)
room(cli/help USES base record options output)
embed(packaging/completion.* packaging/manual.man)
room(cli/jobs
  USES base formats web net record catalog writer checks usage custody replica rules stages crawl
       changes contents words search signing verify pack audit send input options output)
room(cli/setup
  USES base web net record catalog writer checks replica browser rules response crawl signing pack
       search input options output jobs)
embed(cli/setup/*.toml)
room(cli/commands
  USES base web content record catalog writer checks custody browser rules import changes words
       search pages verify pack audit server input options output help jobs setup)
embed(packaging/cronjob.yaml packaging/slurm_job.sh)

target_compile_definitions(common PRIVATE SITEKEEP_VERSION="${PROJECT_VERSION}")

add_executable(sitekeep cli/main.cpp)
target_link_libraries(sitekeep PRIVATE rooms)
include(packaging/install.cmake)

if(SITEKEEP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
