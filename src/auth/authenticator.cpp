#include "auth/authenticator.hpp"

#include <limits>
#include "value/digest.hpp"

namespace querygate::auth {
namespace {

double seconds_now() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

}  // namespace

Authenticator::Authenticator(const Policy& policy, std::shared_ptr<KeySet> keys)
    : policy_(&policy),
      keys_(std::move(keys)),
      identifying_(identifying_attributes(policy)),
      naming_tenant_(tenant_attributes(policy)) {
  for (const ApiKey& key : policy.server.api_keys) {
    api_keys_.emplace(key.sha256, std::make_shared<const Caller>(key.caller));
  }
}

Result<std::shared_ptr<const Caller>, Denial> Authenticator::identify(std::string_view credential) const {
  if (credential.empty()) return Denial{Denial::Kind::absent, "Send a token or a key as Authorization: Bearer."};
  std::string digest = sha256_hex(credential);
  if (const auto key = api_keys_.find(digest); key != api_keys_.end()) return key->second;
  if (!keys_) return Denial{.reason = "The key is not known."};

  const double now = seconds_now();
  KeySet::Keys keys = keys_->keys();
  {
    const std::scoped_lock lock(mutex_);
    const Known* known = tokens_.find(digest);
    if (known && now < known->good_until && known->checked_with == keys) return known->caller;
  }
  auto token = verify_token(credential, *policy_, *keys, now);
  if (!token) return token.error();
  Known known{std::make_shared<const Caller>(std::move(token->caller)), token->good_until, std::move(keys)};
  const std::scoped_lock lock(mutex_);
  return tokens_.put(std::move(digest), std::move(known)).caller;
}

Voucher Authenticator::vouch(std::string_view credential) const {
  if (std::string digest = sha256_hex(credential); api_keys_.contains(digest))
    return {Json::object({{"key", std::move(digest)}}), std::numeric_limits<double>::infinity()};
  const auto& jwt = policy_->server.jwt;
  const auto token = jwt ? verify_token(credential, *policy_, *keys_->keys(), seconds_now()) : Denial();
  if (!jwt || !token) return {};
  Json content = Json::object({{"caller", token->caller.attributes()}});
  for (const Attribute& attribute : policy_->attributes) {
    if (!token->caller.assumed(attribute.name).is_null())
      content.set("assumed", Json(content["assumed"]).push(attribute.name));
  }
  return {std::move(content), token->good_until - static_cast<double>(jwt->leeway_seconds)};
}

std::shared_ptr<const Caller> Authenticator::redeem(const Json& voucher) const {
  if (const auto key = api_keys_.find(voucher["key"].text()); key != api_keys_.end()) return key->second;
  auto caller = Caller::from(voucher["caller"]);
  if (!keys_ || !voucher["caller"].is_object() || !caller) return nullptr;
  for (const Json& name : voucher["assumed"].items()) {
    if (const Attribute* attribute = policy_->attribute(name.text())) caller->assume(name.text(), attribute->fallback);
  }
  return std::make_shared<const Caller>(*std::move(caller));
}

}  // namespace querygate::auth
