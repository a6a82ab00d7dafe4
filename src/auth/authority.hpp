#pragma once

#include <string_view>

// The authority of a URL: its host and port.
namespace querygate::auth {

/// Empty for a URL without a scheme, such as the origin `null`.
inline std::string_view authority_of(std::string_view url) {
  const std::size_t scheme_end = url.find("://");
  if (scheme_end == std::string_view::npos) return {};
  url.remove_prefix(scheme_end + 3);
  return url.substr(0, url.find('/'));
}

inline std::string_view without_port(std::string_view authority) {
  const std::size_t last = authority.find_last_not_of("0123456789");
  return last != std::string_view::npos && authority[last] == ':' ? authority.substr(0, last) : authority;
}

}  // namespace querygate::auth
