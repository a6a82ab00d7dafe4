#include "console/login.hpp"

#include <openssl/crypto.h>

namespace querygate::console {
namespace {

bool same_secret(std::string_view given, std::string_view known) {
  return given.size() == known.size() && CRYPTO_memcmp(given.data(), known.data(), known.size()) == 0;
}

}  // namespace

std::optional<std::string> ConsoleLogin::redeem(std::string_view token) {
  return same_secret(token, token_) && !redeemed_.exchange(true) ? std::optional(key_) : std::nullopt;
}

bool ConsoleLogin::admits(std::string_view authorization) const { return same_secret(authorization, "Bearer " + key_); }

}  // namespace querygate::console
