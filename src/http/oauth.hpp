#pragma once

#include "auth/token.hpp"
#include "http/message.hpp"

// The server as an OAuth protected resource: bearer credentials (RFC 6750) and its metadata (RFC 9728).
namespace querygate {

/// From `Authorization: Bearer`, or else `X-API-Key`. Never from the URL or the body.
std::string_view credential_of(const HttpRequest& request);
/// 401 or 403, with the challenge that tells a host where to sign in.
HttpResponse challenge(const Denial& denial, const HttpRequest& request, const ServerSettings& server);
/// For a server that takes tokens.
HttpResponse resource_metadata(const HttpRequest& request, const ServerSettings& server, const JwtSettings& jwt);

}  // namespace querygate
