#pragma once

#include "auth/token.hpp"
#include "http/message.hpp"

// The server as an OAuth protected resource: bearer credentials (RFC 6750) and its metadata (RFC 9728).
namespace querygate::http {

/// From `Authorization: Bearer`, or else `X-API-Key`. Never from the URL or the body.
std::string_view credential_of(const Request& request);
/// 401 or 403, with the challenge that tells a host where to sign in.
Response challenge(const auth::Denial& denial, const Request& request, const ServerSettings& server);
/// For a server that takes tokens.
Response resource_metadata(const Request& request, const ServerSettings& server, const JwtSettings& jwt);

}  // namespace querygate::http
