#pragma once

#include <atomic>
#include <optional>
#include <string>

#include "auth/token.hpp"

namespace querygate::console {

/// Logs one browser in. The token is part of a link, which terminals and histories keep, so it works only once. It is
/// exchanged for a key that every later request sends in a header. A cookie would also go to this host's other ports.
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
