#include <algorithm>

#include "policy/loader.hpp"

// `server.auth.jwt`.
namespace querygate {
namespace {

/// A shared secret and public keys never mix, so that a public key cannot serve as a secret.
std::vector<std::string> load_algorithms(const Setting& listed, bool has_secret) {
  using Words = std::vector<std::string_view>;
  const Words possible =
      has_secret ? Words{"HS256", "HS384", "HS512"} : Words{"RS256", "RS384", "RS512", "PS256", "PS384",   "PS512",
                                                            "ES256", "ES384", "ES512", "EdDSA", "Ed25519", "Ed448"};
  std::vector<std::string> algorithms;
  for (const Setting& algorithm : listed.items()) {
    if (algorithm.choice(possible)) algorithms.push_back(algorithm.text());
  }
  if (algorithms.empty()) algorithms.assign(possible.begin(), has_secret ? possible.begin() + 1 : possible.end());
  return algorithms;
}

void load_default(Attribute& attribute, const Setting& setting) {
  attribute.fallback = setting.json().is_string() ? Json(setting.text()) : setting.json();
  if (attribute.name == "id") {
    setting.fail("invalid_value", "A caller's id cannot have a default.");
  } else if (!attribute.of(Caller().set(attribute.name, attribute.fallback))) {
    setting.fail("invalid_value",
                 fmt::format("Expected {}{}.", attribute.list ? "a list of " : "", spell(attribute.type)));
  }
}

ClaimMapping load_claim(Policy& policy, const Setting& setting) {
  Attribute* attribute = find_named(policy.attributes, setting.key());
  if (!attribute) {
    setting.fail_at_key("unknown_name", fmt::format("Declare {} under caller first.", quote(setting.key())),
                        suggest(setting.key(), names_of(policy.attributes)));
  }
  if (!setting.json().is_object()) return {setting.key(), setting.required().text()};
  setting.allow({"claim", "default", "separator"});
  ClaimMapping mapping{setting.key(), setting["claim"].text(setting.key()), setting["separator"].text()};
  if (attribute && setting["default"]) load_default(*attribute, setting["default"]);
  if (attribute && setting["separator"] && (!attribute->list || mapping.separator.size() != 1))
    setting["separator"].fail("invalid_value",
                              "Expected one character, such as a comma, for an attribute that is a list.");
  return mapping;
}

}  // namespace

JwtSettings load_jwt(Loader& loader, const Setting& setting) {
  setting.allow({"secret", "jwks_url", "jwks_file", "issuer", "audience", "client_ids", "algorithms", "scopes",
                 "advertised_scopes", "require", "claims", "leeway_seconds", "jwks_cache_seconds"});
  const std::array key_sources{setting["secret"], setting["jwks_url"], setting["jwks_file"]};
  const auto given = std::ranges::count_if(key_sources, [](const Setting& each) { return static_cast<bool>(each); });
  JwtSettings jwt{.secret = setting["secret"].secret(),
                  .jwks_url = setting["jwks_url"].secret(),
                  .jwks_file = setting["jwks_file"].file(loader.document.directory),
                  .issuer = setting["issuer"].required("It must equal the tokens' iss.").text(),
                  .audience = setting["audience"].text(),
                  .client_ids = setting["client_ids"].texts(),
                  .algorithms = load_algorithms(setting["algorithms"], static_cast<bool>(setting["secret"])),
                  .scopes = setting["scopes"].texts(),
                  .discovers_keys = given == 0,
                  .leeway_seconds = setting["leeway_seconds"].count(30, 0, 600),
                  .jwks_cache_seconds = setting["jwks_cache_seconds"].count(600, 1, 86'400)};
  if (given > 1 || (given == 0 && !contains(jwt.issuer, "://"))) {
    setting.fail("invalid_value",
                 "Give exactly one of secret, jwks_url and jwks_file, or none if issuer is the provider's address.");
  }
  if (jwt.audience.empty() && jwt.client_ids.empty()) {
    setting["audience"].fail("missing_key",
                             "\"audience\" is required. It must be among the tokens' aud. If they have none, list "
                             "under client_ids the applications that they may be issued to.");
  }
  jwt.advertised_scopes = setting["advertised_scopes"] ? setting["advertised_scopes"].texts() : jwt.scopes;
  for (const Setting& claim : setting["require"].entries()) jwt.required.set(claim.key(), claim.required().text());
  for (const Setting& claim : setting["claims"].entries()) jwt.claims.push_back(load_claim(loader.policy, claim));
  return jwt;
}

}  // namespace querygate
