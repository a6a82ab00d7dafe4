# The console's page. npm bundles it inside the build folder, and the bundle becomes one source file of constants.
set(QUERYGATE_CONSOLE AUTO CACHE STRING "Build the console's page, which needs Node.js and npm: AUTO, ON or OFF")
set_property(CACHE QUERYGATE_CONSOLE PROPERTY STRINGS AUTO ON OFF)

# Installs the page's libraries into `folder`. Sets `obstacle` to the reason if it cannot.
# This happens while configuring, so that AUTO can still do without them where there is no registry.
function(querygate_console_libraries source folder obstacle)
  find_program(QUERYGATE_NODE NAMES node nodejs)
  find_program(QUERYGATE_NPM npm)
  if(NOT QUERYGATE_NODE OR NOT QUERYGATE_NPM)
    set(${obstacle} "Node.js and npm were not found." PARENT_SCOPE)
    return()
  endif()
  foreach(file package.json package-lock.json)
    configure_file(${source}/${file} ${folder}/${file} COPYONLY)
  endforeach()
  file(SHA256 ${source}/package-lock.json lock)
  if(EXISTS ${folder}/node_modules/.${lock})
    return()
  endif()
  message(STATUS "Installing the console's libraries with npm")
  execute_process(
    COMMAND ${QUERYGATE_NPM} ci --omit=dev --ignore-scripts --engine-strict --prefer-offline --fetch-retries=1
            --no-audit --no-fund --no-update-notifier --loglevel=error
    WORKING_DIRECTORY ${folder} TIMEOUT 600 RESULT_VARIABLE status OUTPUT_QUIET ERROR_VARIABLE errors)
  if(status EQUAL 0)
    file(TOUCH ${folder}/node_modules/.${lock})
  else()
    set(${obstacle} "npm ci failed (${status}):\n${errors}" PARENT_SCOPE)
  endif()
endfunction()

function(querygate_console_page program)
  set(source ${PROJECT_SOURCE_DIR}/console)
  set(folder ${PROJECT_BINARY_DIR}/console)
  string(TOUPPER "${QUERYGATE_CONSOLE}" wish)
  set(obstacle "")
  if(wish)
    querygate_console_libraries(${source} ${folder} obstacle)
  endif()
  if(obstacle AND wish STREQUAL "AUTO")
    message(NOTICE "Building without `querygate console`: ${obstacle}")
  elseif(obstacle)
    message(FATAL_ERROR "QUERYGATE_CONSOLE is ${QUERYGATE_CONSOLE}, but ${obstacle}")
  endif()

  if(wish AND NOT obstacle)
    set(page ${folder}/page_files.cpp)
    file(GLOB_RECURSE parts CONFIGURE_DEPENDS ${source}/src/*)
    # The sources are copied beside the libraries, so that no other node_modules can take part.
    add_custom_command(
      OUTPUT ${page} ${folder}/licenses.txt
      COMMAND ${CMAKE_COMMAND} -E copy_directory ${source}/src src
      COMMAND ${CMAKE_COMMAND} -E copy ${source}/bundle.js ${source}/tsconfig.json .
      COMMAND ${QUERYGATE_NODE} bundle.js
      DEPENDS ${parts} ${source}/bundle.js ${source}/tsconfig.json ${source}/package-lock.json
      WORKING_DIRECTORY ${folder} COMMENT "Bundling the console's page" VERBATIM)
  else()
    set(page ${folder}/no_page_files.cpp)
    file(CONFIGURE OUTPUT ${page} CONTENT [[
#include "console/page.hpp"
std::span<const querygate::console::PageFile> querygate::console::page_files() { return {}; }
]])
  endif()

  # Its own target keeps it out of unity builds and of compile_commands.json, which linters read before any build.
  add_library(querygate_page OBJECT ${page})
  set_target_properties(querygate_page PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF EXCLUDE_FROM_ALL ON)
  target_compile_features(querygate_page PRIVATE cxx_std_20)
  target_include_directories(querygate_page PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${program} PRIVATE querygate_page)
endfunction()

querygate_console_page(querygate_cli)
