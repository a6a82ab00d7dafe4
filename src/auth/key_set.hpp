#pragma once

#include <chrono>
#include <mutex>

#include "auth/signing_key.hpp"
#include "policy/settings.hpp"

namespace querygate::auth {

/// The keys that may sign tokens: one shared secret, or a JWKS that is read again from time to time. Thread-safe.
class KeySet {
 public:
  /// Never changes. A JWKS with other content gives another list.
  using Keys = std::shared_ptr<const std::vector<SigningKey>>;

  /// Hands back `previous` if it reads the same JWKS URL, so that a reload does not depend on the issuer being up.
  static Result<std::shared_ptr<KeySet>> open(const JwtSettings& jwt, std::shared_ptr<KeySet> previous = {});
  explicit KeySet(const JwtSettings& jwt);

  [[nodiscard]] Keys keys() const;
  /// Asks that the next `refresh` read the JWKS, because a token names a key that it lacks. Ignored if that was done
  /// in the last few seconds, so that unauthenticated clients cannot make us flood the issuer.
  void ask_for_refresh();
  /// Reads the JWKS if that is due, and blocks meanwhile. On failure the old keys stay.
  Status refresh();

 private:
  using Clock = std::chrono::steady_clock;
  [[nodiscard]] Result<std::string> read() const;
  /// The address of the JWKS, from the issuer's metadata.
  [[nodiscard]] Result<std::string> discover() const;
  Status adopt(const std::string& text);

  /// Of the JWKS, or with `discovers_` of the issuer.
  std::string url_;
  bool discovers_;
  std::string file_;
  std::chrono::seconds lifetime_;

  mutable std::mutex mutex_;
  Keys keys_;
  std::string text_;
  Clock::time_point due_;
  Clock::time_point may_ask_at_;
  bool asked_ = false;
};

}  // namespace querygate::auth
