#include "console/login.hpp"

#include <openssl/crypto.h>
#include <openssl/rand.h>

#include <stdexcept>

#include "value/digest.hpp"

namespace querygate::console {
namespace {

bool same_secret(std::string_view given, std::string_view known) {
  return given.size() == known.size() && CRYPTO_memcmp(given.data(), known.data(), known.size()) == 0;
}

}  // namespace

std::string new_secret() {
  std::string random(32, '\0');
  if (RAND_bytes(reinterpret_cast<unsigned char*>(random.data()), static_cast<int>(random.size())) != 1)
    throw std::runtime_error("The system gave no random bytes.");
  return hex(random);
}

std::optional<std::string> ConsoleLogin::redeem(std::string_view token) {
  return same_secret(token, token_) && !redeemed_.exchange(true) ? std::optional(key_) : std::nullopt;
}

bool ConsoleLogin::admits(std::string_view authorization) const { return same_secret(authorization, "Bearer " + key_); }

}  // namespace querygate::console
