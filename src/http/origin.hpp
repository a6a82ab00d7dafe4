#pragma once

#include "http/message.hpp"
#include "policy/settings.hpp"

// Keeps web pages out: by `Host` against DNS rebinding, and by `Origin` against requests across sites.
namespace querygate::http {

/// The refusal, if the request's `Host` or `Origin` is not allowed.
std::optional<Response> check_origin(const Request& request, const ServerSettings& server, bool on_loopback);

bool is_preflight(const Request& request);
Response preflight_response();
/// For the response to a request that passed `check_origin`.
void add_cors_headers(const Request& request, Response& response);

/// The address that the client reaches us by, without a final slash.
std::string base_url(const Request& request, const ServerSettings& server);

}  // namespace querygate::http
