#include "console/page.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "auth/token.hpp"

namespace querygate::console {

constexpr std::string_view result_view_name = "result.html";

std::string_view result_view() {
  const auto files = page_files();
  const auto file = std::ranges::find(files, result_view_name, &PageFile::path);
  return file == files.end() ? "" : file->bytes;
}

std::optional<http::Response> serve_page(std::string_view path) {
  const auto files = page_files();
  const auto file = std::ranges::find(files, path, &PageFile::path);
  if (file == files.end() || path == result_view_name) return std::nullopt;
  http::Response response{.body = std::string(file->bytes), .content_type = file->content_type};
  if (path != "/") return response;

  // The editor writes its own style sheet, and needs the nonce for that. Trusted Types stop text becoming markup.
  constexpr std::string_view blank = "{nonce}";
  const std::string nonce = auth::new_secret();
  response.body.replace(response.body.find(blank), blank.size(), nonce);
  return std::move(response).with(
      "Content-Security-Policy",
      fmt::format("default-src 'none'; script-src 'self'; style-src 'self' 'nonce-{}'; img-src 'self'; "
                  "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
                  "require-trusted-types-for 'script'; trusted-types 'none'",
                  nonce));
}

}  // namespace querygate::console
