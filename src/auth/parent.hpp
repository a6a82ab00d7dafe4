#pragma once

#include "auth/authenticator.hpp"

namespace querygate::auth {

inline constexpr std::size_t shortest_parent_key = 32;

/// For `serve --for-parent`. The credential is the key, a dot, and the caller's JSON in base64url.
Result<std::shared_ptr<const Caller>, Denial> named_by_parent(std::string_view credential, std::string_view key);

}  // namespace querygate::auth
