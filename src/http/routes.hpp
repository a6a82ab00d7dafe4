#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace querygate::http {

enum class Endpoint : std::uint8_t {
  query,
  validate,
  export_file,
  download,
  contract,
  resources,
  tools,
  call,
  mcp,
  openapi,
  metadata,
  health,
  readiness,
  metrics,
};

struct Route {
  Endpoint endpoint;
  /// For logs and metrics.
  std::string_view label;
  std::string_view method;
  /// Relative to the prefix unless it starts with a slash. `*` stands for one path segment.
  std::string_view pattern;
  bool needs_caller = true;
};

struct RouteMatch {
  /// Null when no route has the path.
  const Route* route = nullptr;
  /// The path segment that `*` stands for, decoded.
  std::string subject;
};

RouteMatch match_route(std::string_view path, std::string_view prefix);

}  // namespace querygate::http
