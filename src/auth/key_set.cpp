#include "auth/key_set.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "auth/authority.hpp"
#include "net/fetch.hpp"
#include "value/file.hpp"
#include "value/text.hpp"

namespace querygate::auth {
namespace {

constexpr std::size_t max_jwks_bytes = std::size_t{1} << 20U;
constexpr std::chrono::seconds jwks_pause{5};

Error bad_keys(std::string message) { return {.failure = Failure::invalid_policy, .message = std::move(message)}; }

/// RFC 7518 asks for a key as long as the hash.
std::size_t least_secret_bytes(const JwtSettings& jwt) {
  if (std::ranges::count(jwt.algorithms, "HS512") > 0) return 64;
  return std::ranges::count(jwt.algorithms, "HS384") > 0 ? 48 : 32;
}

/// Anyone who can alter the keys in transit can act as any caller, so plain HTTP is allowed only on loopback.
bool is_safe_jwks_url(std::string_view url) {
  if (url.starts_with("https://")) return true;
  if (!url.starts_with("http://")) return false;
  const std::string_view host = without_port(authority_of(url));
  return host == "127.0.0.1" || host == "localhost" || host == "[::1]";
}

Result<std::string> fetch_document(const std::string& url, std::string_view what) {
  auto reply = fetch({.url = url,
                      .headers = {"Accept: application/json"},
                      .timeout = std::chrono::seconds(5),
                      .max_bytes = max_jwks_bytes,
                      .direct = url.starts_with("http://")});
  if (reply && reply->status == 200) return std::move(reply->body);
  return Error{.failure = Failure::unavailable,
               .message = fmt::format("Cannot fetch {}.", what),
               .detail = reply ? fmt::format("The status was {}.", reply->status) : reply.error()};
}

}  // namespace

KeySet::KeySet(const JwtSettings& jwt)
    : url_(jwt.discovers_keys ? jwt.issuer : jwt.jwks_url.value),
      discovers_(jwt.discovers_keys),
      file_(jwt.jwks_file),
      lifetime_(url_.empty() ? 1 : jwt.jwks_cache_seconds) {}

Result<std::shared_ptr<KeySet>> KeySet::open(const JwtSettings& jwt, std::shared_ptr<KeySet> previous) {
  for (const Secret* secret : {&jwt.secret, &jwt.jwks_url}) {
    if (!secret->problem) continue;
    Error error = bad_keys("Tokens cannot be checked.");
    error.issues.push_back(*secret->problem);
    return error;
  }
  auto set = std::make_shared<KeySet>(jwt);
  if (set->url_.empty() && set->file_.empty()) {
    const auto key = SigningKey::from_secret(jwt.secret.value);
    if (!key || jwt.secret.value.size() < least_secret_bytes(jwt)) {
      return bad_keys(fmt::format("server.auth.jwt.secret needs {} bytes or more; `openssl rand -hex 32` makes one.",
                                  least_secret_bytes(jwt)));
    }
    set->keys_ = std::make_shared<const std::vector<SigningKey>>(1, *key);
    return set;
  }
  if (!set->url_.empty()) {
    if (!is_safe_jwks_url(set->url_)) {
      return bad_keys(fmt::format("server.auth.jwt.{} must use https, except on loopback.",
                                  set->discovers_ ? "issuer" : "jwks_url"));
    }
    if (previous && previous->url_ == set->url_ && previous->discovers_ == set->discovers_ &&
        previous->lifetime_ == set->lifetime_)
      return previous;
  }
  if (const Status read = set->refresh(); !read) return read.error();
  return set;
}

KeySet::Keys KeySet::keys() const {
  const std::scoped_lock lock(mutex_);
  return keys_;
}

void KeySet::ask_for_refresh() {
  const std::scoped_lock lock(mutex_);
  if (Clock::now() >= may_ask_at_) asked_ = true;
}

Status KeySet::refresh() {
  {
    const std::scoped_lock lock(mutex_);
    if ((url_.empty() && file_.empty()) || (!asked_ && Clock::now() < due_)) return Done{};
  }
  const auto text = read();
  const std::scoped_lock lock(mutex_);
  Status outcome = text ? adopt(*text) : text.error();
  due_ = Clock::now() + (outcome ? lifetime_ : std::min(lifetime_, jwks_pause));
  if (std::exchange(asked_, false) && !url_.empty()) may_ask_at_ = Clock::now() + jwks_pause;
  return outcome;
}

Result<std::string> KeySet::read() const {
  if (url_.empty()) return read_file(file_, max_jwks_bytes);
  if (!discovers_) return fetch_document(url_, "server.auth.jwt.jwks_url");
  const auto url = discover();
  return url ? fetch_document(*url, "the jwks_uri of server.auth.jwt.issuer") : url;
}

// OpenID puts its well-known path after the issuer's own, and RFC 8414 before it.
Result<std::string> KeySet::discover() const {
  constexpr std::string_view what = "the metadata of server.auth.jwt.issuer";
  const std::string base = url_.substr(0, url_.find_last_not_of('/') + 1);
  const std::size_t path = url_.find("://") + 3 + authority_of(url_).size();
  auto text = fetch_document(base + "/.well-known/openid-configuration", what);
  if (!text) text = fetch_document(std::string(base).insert(path, "/.well-known/oauth-authorization-server"), what);
  if (!text) return text;
  const auto metadata = Json::parse(*text);
  if (!metadata) return bad_keys("The issuer's metadata: " + metadata.error().message);
  if (const std::string& named = (*metadata)["issuer"].text(); named != url_) {
    return bad_keys(fmt::format("The provider calls itself {}, and server.auth.jwt.issuer must be exactly that.",
                                printable(Json(clip(named, 300)).dump())));
  }
  const std::string& keys = (*metadata)["jwks_uri"].text();
  if (!is_safe_jwks_url(keys) || (url_.starts_with("https://") && !keys.starts_with("https://")))
    return bad_keys("The issuer's metadata has no jwks_uri that uses https.");
  return keys;
}

Status KeySet::adopt(const std::string& text) {
  if (keys_ && text == text_) return Done{};
  const auto json = Json::parse(text);
  if (!json) return bad_keys("The JWKS: " + json.error().message);
  if (!(*json)["keys"].is_array()) return bad_keys(R"(The JWKS must be an object with a list named "keys".)");
  std::vector<SigningKey> keys;
  for (const Json& jwk : (*json)["keys"].items()) {
    if (auto key = SigningKey::from_jwk(jwk)) keys.push_back(*std::move(key));
  }
  // After the first read an empty list is accepted, since it means that the issuer has withdrawn its keys.
  if (keys.empty() && !keys_)
    return bad_keys("The JWKS has no signing key that is EC, EdDSA, or RSA of 2048 bits or more.");
  keys_ = std::make_shared<const std::vector<SigningKey>>(std::move(keys));
  text_ = text;
  return Done{};
}

}  // namespace querygate::auth
