#pragma once

#include "http/deployment.hpp"
#include "http/routes.hpp"

namespace querygate::http {

/// One request on its way through the server. One thread has it at a time.
struct RequestContext {
  Request request;
  std::shared_ptr<const Deployment> deployment;
  RouteMatch match;
  /// Null until the request is authenticated.
  std::shared_ptr<const Caller> caller;
  RunOptions options;
  Respond respond;
  std::chrono::steady_clock::time_point arrived;
  bool passed_origin = false;
  /// Why the credential was refused, for the log.
  std::string_view denial;
  /// It ends with the response. A message of MCP has a span of its own instead.
  Span span;
  /// For an export: counts more rows against the caller's limits, or refuses them.
  std::function<Status(std::size_t rows)> spend;

  /// Unique to the caller, even if a caller in another tenant has the same id.
  [[nodiscard]] std::string identity() const { return deployment->authenticator.identity(*caller); }
};

void add_usual_headers(const RequestContext& context, Response& response);

}  // namespace querygate::http
