#include "auth/authenticator.hpp"

#include "value/digest.hpp"

namespace querygate::auth {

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

  const double now = std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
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

}  // namespace querygate::auth
