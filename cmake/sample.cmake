# The invoices example, as the text that `querygate demo` starts from.
foreach(part schema.sql querygate.yaml)
  set(file ${PROJECT_SOURCE_DIR}/examples/invoices/${part})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  cmake_path(GET part STEM name)
  file(READ ${file} sample_${name})
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/sample.hpp @ONLY CONTENT [[
#pragma once
inline constexpr const char* sample_schema = R"sample(@sample_schema@)sample";
inline constexpr const char* sample_policy = R"sample(@sample_querygate@)sample";
]])
target_include_directories(querygate_cli SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/generated)
