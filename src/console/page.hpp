#pragma once

#include <span>

#include "http/message.hpp"

// The page that the binary carries. It holds no data, so anyone on this machine may load it.
namespace querygate::console {

struct PageFile {
  std::string_view path;
  std::string_view content_type;
  std::string_view bytes;
};

/// Defined in the build folder, by cmake/console.cmake. Empty in a build without the console.
std::span<const PageFile> page_files();

/// The page that shows a tool's rows in a chat. Empty in a build without the console.
std::string_view result_view();

/// The file at this path, if there is one.
std::optional<http::Response> serve_page(std::string_view path);

}  // namespace querygate::console
