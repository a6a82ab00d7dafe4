#pragma once

#include <span>

#include "auth/signing_key.hpp"
#include "policy/policy.hpp"

// JSON Web Tokens, under a policy that has `server.auth.jwt`.
namespace querygate::auth {

struct Denial {
  enum class Kind : std::uint8_t { absent, invalid, unknown_key, insufficient_scope };
  Kind kind = Kind::invalid;
  /// A constant, which repeats nothing from the token.
  std::string_view reason;
};

struct VerifiedToken {
  Caller caller;
  /// Seconds since 1970, with the leeway added.
  double good_until = 0;
};

/// Checks algorithm, signature, issuer, audience, times and scopes, and maps the claims to a caller.
Result<VerifiedToken, Denial> verify_token(std::string_view token, const Policy& policy,
                                           std::span<const SigningKey> keys, double now);

/// 256 random bits, in hex. Throws if the system has none to give.
std::string new_secret();

/// A token that `verify_token` maps back to this caller. It needs a shared secret.
Result<std::string> mint_token(const Caller& caller, const Policy& policy, std::int64_t now, std::int64_t lifetime);

}  // namespace querygate::auth
