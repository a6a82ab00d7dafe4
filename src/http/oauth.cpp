#include "http/oauth.hpp"

#include <fmt/core.h>

#include "http/origin.hpp"
#include "value/text.hpp"

namespace querygate::http {

std::string_view credential_of(const Request& request) {
  const std::string_view authorization = request.header("authorization");
  if (same_ignoring_case(authorization.substr(0, 7), "bearer ")) return trim(authorization.substr(7));
  return request.header("x-api-key");
}

Response challenge(const auth::Denial& denial, const Request& request, const ServerSettings& server) {
  const bool lacks_scope = denial.kind == auth::Denial::Kind::insufficient_scope;
  std::string terms = R"(Bearer realm="querygate")";
  if (denial.kind != auth::Denial::Kind::absent) {
    terms += fmt::format(R"(, error="{}")", lacks_scope ? "insufficient_scope" : "invalid_token");
  }
  if (server.jwt) {
    terms +=
        fmt::format(R"(, resource_metadata="{}/.well-known/oauth-protected-resource/mcp")", base_url(request, server));
    if (!server.jwt->advertised_scopes.empty())
      terms += fmt::format(R"(, scope="{}")", join(server.jwt->advertised_scopes, " "));
  }
  return Response::refusal(lacks_scope ? 403 : 401, lacks_scope ? "insufficient_scope" : "unauthenticated",
                           denial.reason)
      .with("WWW-Authenticate", terms);
}

Response resource_metadata(const Request& request, const ServerSettings& server, const JwtSettings& jwt) {
  std::vector<std::string> issuers = server.authorization_servers;
  if (issuers.empty() && contains(jwt.issuer, "://")) issuers.push_back(jwt.issuer);
  Json metadata = Json::object({{"resource", base_url(request, server) + "/mcp"},
                                {"resource_name", "querygate"},
                                {"bearer_methods_supported", Json::array({"header"})}});
  if (!issuers.empty()) metadata.set("authorization_servers", Json::list(issuers));
  if (!jwt.advertised_scopes.empty()) metadata.set("scopes_supported", Json::list(jwt.advertised_scopes));
  return {.body = metadata.dump()};
}

}  // namespace querygate::http
