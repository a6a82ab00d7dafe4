#pragma once

#include <unordered_map>

#include "auth/identity.hpp"
#include "auth/key_set.hpp"
#include "auth/token.hpp"
#include "value/lru.hpp"

namespace querygate::auth {

struct Voucher {
  Json content;
  /// Seconds since 1970. It must not be redeemed later.
  double good_until = 0;
};

/// Turns a credential into a caller. It never waits for the network. Thread-safe.
class Authenticator {
 public:
  /// The policy must outlive it. `keys` is null when the policy takes no tokens.
  Authenticator(const Policy& policy, std::shared_ptr<KeySet> keys);

  [[nodiscard]] Result<std::shared_ptr<const Caller>, Denial> identify(std::string_view credential) const;
  /// What stands for a valid credential where nobody else can read or change it, such as in an encrypted link.
  [[nodiscard]] Voucher vouch(std::string_view credential) const;
  /// Null if it stood for an API key that is no longer in the policy, or for a token and the policy takes none.
  [[nodiscard]] std::shared_ptr<const Caller> redeem(const Json& voucher) const;
  /// The key by which rate limits and cancellation tell callers apart.
  [[nodiscard]] std::string identity(const Caller& caller) const {
    return Json(caller.id()).dump() + key_of(caller, identifying_);
  }
  /// The same for all the callers of one tenant, and unlike any caller's.
  [[nodiscard]] std::string tenant_of(const Caller& caller) const { return key_of(caller, naming_tenant_); }
  [[nodiscard]] const std::shared_ptr<KeySet>& key_set() const { return keys_; }

 private:
  struct Known {
    std::shared_ptr<const Caller> caller;
    double good_until = 0;
    /// The token is checked again when the keys change, so withdrawing a key invalidates its tokens.
    KeySet::Keys checked_with;
  };

  const Policy* policy_;
  std::shared_ptr<KeySet> keys_;
  std::vector<const Attribute*> identifying_;
  std::vector<const Attribute*> naming_tenant_;
  /// Both maps are keyed by SHA-256, so no credential is stored, and the time of a look-up reveals nothing about one.
  std::unordered_map<std::string, std::shared_ptr<const Caller>> api_keys_;
  mutable std::mutex mutex_;
  mutable Lru<Known> tokens_{4096};
};

}  // namespace querygate::auth
