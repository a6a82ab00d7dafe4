#include "http/origin.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "auth/authority.hpp"
#include "http/transport.hpp"
#include "value/text.hpp"

namespace querygate::http {
namespace {

/// DNS rebinding needs a name that an attacker controls, so IP addresses and `localhost` are safe.
bool is_our_host(std::string_view authority, const ServerSettings& server) {
  const std::string_view host = auth::without_port(authority);
  const auto matches = [&](std::string_view ours) {
    return !ours.empty() && (same_ignoring_case(ours, host) || same_ignoring_case(ours, authority));
  };
  return is_ip_address(host) || matches("localhost") ||
         matches(auth::without_port(auth::authority_of(server.public_url))) ||
         std::ranges::any_of(server.allowed_hosts, matches);
}

bool is_allowed_origin(std::string_view origin, std::string_view own_authority, const ServerSettings& server) {
  if (!own_authority.empty() && same_ignoring_case(auth::authority_of(origin), own_authority)) return true;
  return std::ranges::any_of(server.allowed_origins, [&](const std::string& allowed) {
    return allowed == "*" || same_ignoring_case(allowed, origin);
  });
}

}  // namespace

std::optional<Response> check_origin(const Request& request, const ServerSettings& server, bool on_loopback) {
  const std::string_view host = request.header("host");
  const auto fits = [](char c) { return is_letter(c) || is_digit(c) || contains(".-_:[]", std::string_view(&c, 1)); };
  if (!std::ranges::all_of(host, fits)) return Response::refusal(400, "bad_request", "The Host is not valid.");
  // Browsers always send the header. Other clients, such as a balancer's probe, may leave it out.
  const bool ours = host.empty() || is_our_host(host, server);
  if (!ours && (on_loopback || !server.allowed_hosts.empty() || !server.public_url.empty())) {
    return Response::refusal(403, "host_not_allowed", "This Host is not in server.allowed_hosts.");
  }
  const auto origin = request.find_header("origin");
  if (origin && !is_allowed_origin(*origin, ours ? host : "", server)) {
    return Response::refusal(403, "origin_not_allowed", "This Origin is not in server.allowed_origins.");
  }
  return std::nullopt;
}

bool is_preflight(const Request& request) {
  return request.method == "OPTIONS" && !request.header("origin").empty() &&
         !request.header("access-control-request-method").empty();
}

Response preflight_response() {
  return {.status = 204,
          .content_type = {},
          .headers = {{"Access-Control-Allow-Methods", "GET, POST"},
                      {"Access-Control-Allow-Headers",
                       "Authorization, Content-Type, If-None-Match, Last-Event-ID, MCP-Protocol-Version, Mcp-Method, "
                       "Mcp-Name, Mcp-Session-Id, Querygate-Prompt, X-API-Key, baggage, traceparent, tracestate"},
                      {"Access-Control-Max-Age", "600"}}};
}

void add_cors_headers(const Request& request, Response& response) {
  const std::string_view origin = request.header("origin");
  if (origin.empty()) return;
  response.headers.emplace_back("Access-Control-Allow-Origin", origin);
  response.headers.emplace_back("Access-Control-Expose-Headers",
                                "Content-Disposition, ETag, Mcp-Session-Id, Querygate-Next-Cursor, "
                                "Querygate-Truncated, Retry-After, WWW-Authenticate, X-Request-Id");
}

std::string base_url(const Request& request, const ServerSettings& server) {
  if (!server.public_url.empty()) return server.public_url;
  const std::string_view host = request.header("host");
  return fmt::format("{}://{}", request.secure ? "https" : "http", host.empty() ? "localhost" : host);
}

}  // namespace querygate::http
