#pragma once

#include <atomic>
#include <optional>
#include <string>

#include "auth/token.hpp"

namespace querygate::console {

/// Lets one browser in. The token travels in a link, which terminals and histories keep, so it works once: it buys
/// the key that every later request bears. The key is no cookie, since a cookie also goes to this host's other ports.
/// Thread-safe.
class ConsoleLogin {
 public:
  [[nodiscard]] const std::string& token() const { return token_; }
  [[nodiscard]] std::optional<std::string> redeem(std::string_view token);
  [[nodiscard]] bool admits(std::string_view authorization) const;

 private:
  std::string token_ = auth::new_secret();
  std::string key_ = auth::new_secret();
  std::atomic<bool> redeemed_ = false;
};

}  // namespace querygate::console
