#include "auth/token.hpp"

#include <fmt/core.h>
#include <openssl/rand.h>

#include <algorithm>
#include <stdexcept>

#include "auth/claims.hpp"
#include "auth/key_set.hpp"
#include "value/digest.hpp"
#include "value/text.hpp"

namespace querygate::auth {
namespace {

bool is_token_part(std::string_view part) {
  const auto fits = [](char c) { return is_letter(c) || is_digit(c) || c == '-' || c == '_'; };
  return !part.empty() && part.size() % 4 != 1 && std::ranges::all_of(part, fits);
}

/// Null unless the part is a JSON object.
Json read_token_part(std::string_view part) {
  auto json = Json::parse(decode_base64(part).value_or(""));
  return json && json->is_object() ? *std::move(json) : Json();
}

/// OAuth writes scopes as one string with spaces; some issuers write a list.
Json scope_list(const Json& claim) { return claim.is_string() ? Json::list(split(claim.text(), ' ')) : claim; }

bool lists(const Json& list, const std::string& text) { return std::ranges::count(list.items(), Json(text)) > 0; }

std::optional<Denial> check_signature(std::string_view token, const Json& header, const JwtSettings& jwt,
                                      std::span<const SigningKey> keys) {
  const std::string& algorithm = header["alg"].text();
  if (std::ranges::count(jwt.algorithms, algorithm) == 0) return Denial{.reason = "The algorithm is not allowed."};
  if (header.find("crit")) return Denial{.reason = "The token needs an extension that is not supported."};
  const std::string& id = header["kid"].text();
  bool named = false;
  for (const SigningKey& key : keys) {
    if (!id.empty() && !key.id().empty() && key.id() != id) continue;
    if (key.serves(algorithm) && key.verifies(token)) return std::nullopt;
    named = named || (!id.empty() && key.id() == id);
  }
  return Denial{named ? Denial::Kind::invalid : Denial::Kind::unknown_key, "No known key made the signature."};
}

/// Where no audience is configured, a token that names one was meant for some other server.
std::optional<Denial> check_recipient(const Json& claims, const JwtSettings& jwt) {
  const Json& audience = claims["aud"];
  if (jwt.audience.empty() ? !audience.is_null() : audience != Json(jwt.audience) && !lists(audience, jwt.audience))
    return Denial{.reason = "The token is for another audience."};
  if (jwt.client_ids.empty()) return std::nullopt;
  std::vector<Json> clients{claims["client_id"], claims["azp"], claims["cid"], claims["appid"]};
  std::erase(clients, Json());
  const auto is_listed = [&](const Json& id) {
    return id.is_string() && std::ranges::count(jwt.client_ids, id.text()) > 0;
  };
  if (!clients.empty() && std::ranges::all_of(clients, is_listed)) return std::nullopt;
  return Denial{.reason = "The token was issued to another client."};
}

std::optional<Denial> check_claims(const Json& claims, const JwtSettings& jwt, double now) {
  const auto leeway = static_cast<double>(jwt.leeway_seconds);
  const auto expiry = claims["exp"].real();
  if (!expiry) return Denial{.reason = "The token has no expiry."};
  if (now >= *expiry + leeway) return Denial{.reason = "The token has expired."};
  if (const Json* start = claims.find("nbf"); start && !(start->real() && *start->real() - leeway <= now)) {
    return Denial{.reason = "The token is not valid yet."};
  }
  if (claims["iss"] != Json(jwt.issuer)) return Denial{.reason = "The token is from another issuer."};
  if (auto denial = check_recipient(claims, jwt)) return denial;
  for (const auto& [name, value] : jwt.required.members()) {
    const Json* claim = find_claim(claims, name);
    if (!claim || !claim->is_scalar() || claim->text() != value.text())
      return Denial{.reason = "The token lacks a required claim."};
  }
  const Json granted = scope_list(claims[claims.find("scope") ? "scope" : "scp"]);
  if (!std::ranges::all_of(jwt.scopes, [&](const std::string& scope) { return lists(granted, scope); })) {
    return Denial{Denial::Kind::insufficient_scope, "The token lacks a required scope."};
  }
  return std::nullopt;
}

Error cannot_mint(std::string message) { return {.failure = Failure::invalid_usage, .message = std::move(message)}; }

}  // namespace

Result<VerifiedToken, Denial> verify_token(std::string_view token, const Policy& policy,
                                           std::span<const SigningKey> keys, double now) {
  const JwtSettings& jwt = *policy.server.jwt;
  const auto parts = split(token, '.');
  if (parts.size() != 3 || !std::ranges::all_of(parts, is_token_part)) {
    return Denial{.reason = "The credential is neither a signed token nor a known key."};
  }
  if (auto denial = check_signature(token, read_token_part(parts[0]), jwt, keys)) return *denial;
  const Json claims = read_token_part(parts[1]);
  if (claims.is_null()) return Denial{.reason = "The token's claims are not a JSON object with distinct keys."};
  if (auto denial = check_claims(claims, jwt, now)) return *denial;
  Caller caller = caller_of(claims, policy);
  if (caller.id().empty() || caller["id"].is_bool()) return Denial{.reason = "The token has no subject."};
  return VerifiedToken{std::move(caller), claims["exp"].real().value_or(0) + static_cast<double>(jwt.leeway_seconds)};
}

std::string new_secret() {
  std::string random(32, '\0');
  if (RAND_bytes(reinterpret_cast<unsigned char*>(random.data()), static_cast<int>(random.size())) != 1)
    throw std::runtime_error("The system gave no random bytes.");
  return hex(random);
}

Result<std::string> mint_token(const Caller& caller, const Policy& policy, std::int64_t now, std::int64_t lifetime) {
  const auto& jwt = policy.server.jwt;
  if (!jwt || (jwt->secret.value.empty() && !jwt->secret.problem)) {
    return cannot_mint("Making a token needs server.auth.jwt.secret in the policy. For a key, use --api-key NAME.");
  }
  const auto keys = KeySet::open(*jwt);
  if (!keys) return keys.error();
  Json claims = Json::object({{"iss", jwt->issuer}, {"sub", caller.id()}, {"iat", now}, {"exp", now + lifetime}});
  if (!jwt->audience.empty()) claims.set("aud", jwt->audience);
  if (!jwt->client_ids.empty()) claims.set("client_id", jwt->client_ids[0]);
  for (const auto& [name, value] : jwt->required.members()) claims.set(name, value);
  if (!jwt->scopes.empty()) claims.set("scope", join(jwt->scopes, " "));
  for (const auto& [attribute, value] : caller.attributes().members()) {
    const auto mapping = std::ranges::find(jwt->claims, attribute, &ClaimMapping::attribute);
    if (mapping != jwt->claims.end()) {
      claims.set(mapping->claim, value);
    } else if (attribute != "id") {
      return cannot_mint(fmt::format("server.auth.jwt.claims names no claim for {}.", quote(attribute)));
    }
  }
  auto token = (*keys)->keys()->front().sign(claims, jwt->algorithms.front());
  if (!token) return cannot_mint("The token cannot be signed.");
  return *std::move(token);
}

}  // namespace querygate::auth
