cmake_minimum_required(VERSION 3.22)
project(querygate VERSION 0.1.0 DESCRIPTION "The safe boundary between an AI agent and a database" LANGUAGES CXX)

option(QUERYGATE_TESTS "Build the tests, benchmarks and examples" OFF)
option(QUERYGATE_WERROR "Treat compiler warnings as errors" OFF)
set(QUERYGATE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
include(cmake/dependencies.cmake)
if(QUERYGATE_SANITIZE)
  add_compile_options(-fsanitize=${QUERYGATE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${QUERYGATE_SANITIZE})
endif()

# Gives a target the project's warnings and its private headers.
function(querygate_internal target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${target} PRIVATE fmt::fmt)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Wno-missing-field-initializers
                                           $<$<BOOL:${QUERYGATE_WERROR}>:-Werror>)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # GCC 12 reports these falsely inside libstdc++'s string and variant (GCC bugs 105329 and 80635).
    target_compile_options(${target} PRIVATE -Wno-restrict -Wno-maybe-uninitialized)
  endif()
endfunction()

# Lists the sources of some folders. With CMAKE_UNITY_BUILD each folder is one unit, which makes a clean build faster.
function(querygate_sources variable)
  list(TRANSFORM ARGN REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/src/\\1/*.cpp")
  file(GLOB_RECURSE found CONFIGURE_DEPENDS ${ARGN})
  foreach(source ${found})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set(${variable} ${found} PARENT_SCOPE)
endfunction()

querygate_sources(library_sources value policy plan bind sql engine net vector contract gate tools)
add_library(querygate STATIC ${library_sources})
add_library(querygate::querygate ALIAS querygate)
# Otherwise simdjson's parser has another size in an unoptimised build than in its shared library.
set_source_files_properties(src/value/json_parse.cpp PROPERTIES COMPILE_DEFINITIONS SIMDJSON_DEVELOPMENT_CHECKS=0)
querygate_internal(querygate)
set_target_properties(querygate PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_features(querygate PUBLIC cxx_std_20)
target_include_directories(querygate PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(querygate PRIVATE QUERYGATE_VERSION="${PROJECT_VERSION}")
target_link_libraries(querygate PUBLIC Threads::Threads PRIVATE
  simdjson::simdjson PkgConfig::LIBYAML ${CCTZ_LIBRARY} OpenSSL::Crypto CURL::libcurl
  SQLite::SQLite3 PkgConfig::LIBPQ PkgConfig::MARIADB)

querygate_sources(program_sources review mcp auth http cli)
add_executable(querygate_cli ${program_sources})
querygate_internal(querygate_cli)
set_target_properties(querygate_cli PROPERTIES OUTPUT_NAME querygate)
target_link_libraries(querygate_cli PRIVATE querygate CLI11::CLI11 Boost::headers OpenSSL::SSL PkgConfig::CJOSE)

if(QUERYGATE_TESTS)
  enable_testing()
  add_subdirectory(tests)
  file(GLOB programs CONFIGURE_DEPENDS examples/*/*.cpp bench/*.cpp)
  foreach(source ${programs})
    cmake_path(GET source STEM name)
    add_executable(querygate_${name} ${source})
    querygate_internal(querygate_${name})
    target_link_libraries(querygate_${name} PRIVATE querygate SQLite::SQLite3 PkgConfig::LIBPQ)
  endforeach()
endif()
