#include "http/routes.hpp"

#include <array>

#include "http/message.hpp"
#include "value/text.hpp"

namespace querygate::http {
namespace {

// No name is reserved: a resource called `tools` and a tool called `query` both have their routes.
constexpr std::array route_table{
    Route{Endpoint::query, "query", "POST", "*/query"},
    Route{Endpoint::query, "query", "POST", "query"},
    Route{Endpoint::export_file, "export", "POST", "export"},
    Route{Endpoint::validate, "validate", "POST", "*/validate"},
    Route{Endpoint::contract, "contract", "GET", "*/contract"},
    Route{Endpoint::export_file, "export", "POST", "*/export"},
    Route{Endpoint::download, "download", "GET", "exports/*"},
    Route{Endpoint::resources, "resources", "GET", "resources"},
    Route{Endpoint::tools, "tools", "GET", "tools"},
    Route{Endpoint::call, "call", "POST", "tools/*/call"},
    Route{Endpoint::mcp, "mcp", "POST", "/mcp"},
    Route{Endpoint::openapi, "openapi", "GET", "openapi.json", false},
    Route{Endpoint::metadata, "metadata", "GET", "/.well-known/oauth-protected-resource", false},
    Route{Endpoint::metadata, "metadata", "GET", "/.well-known/oauth-protected-resource/mcp", false},
    Route{Endpoint::health, "health", "GET", "/healthz", false},
    Route{Endpoint::readiness, "readiness", "GET", "/readyz", false},
    Route{Endpoint::metrics, "metrics", "GET", "/metrics", false},
};

/// The path segment that the pattern's `*` stands for, if the path fits.
std::optional<std::string_view> fit_pattern(std::string_view path, std::string_view pattern) {
  const std::size_t star = pattern.find('*');
  if (star == std::string_view::npos) return path == pattern ? std::optional(std::string_view()) : std::nullopt;
  if (path.size() < pattern.size() || !path.starts_with(pattern.substr(0, star)) ||
      !path.ends_with(pattern.substr(star + 1))) {
    return std::nullopt;
  }
  const std::string_view step = path.substr(star, path.size() - pattern.size() + 1);
  return contains(step, "/") ? std::nullopt : std::optional(step);
}

}  // namespace

RouteMatch match_route(std::string_view path, std::string_view prefix) {
  const bool prefixed = path.size() > prefix.size() + 2 && path[0] == '/' && path.substr(1).starts_with(prefix) &&
                        path[prefix.size() + 1] == '/';
  for (const Route& route : route_table) {
    const bool absolute = route.pattern.starts_with('/');
    if (!absolute && !prefixed) continue;
    const auto step = fit_pattern(absolute ? path : path.substr(prefix.size() + 2), route.pattern);
    if (step) return {&route, repair_utf8(percent_decoded(*step))};
  }
  return {};
}

}  // namespace querygate::http
