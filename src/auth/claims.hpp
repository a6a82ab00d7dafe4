#pragma once

#include "policy/policy.hpp"

// From a token's claims to a caller.
namespace querygate::auth {

/// Follows a dotted name. A claim's own name may hold dots, as URLs do, and the longest such name wins.
const Json* find_claim(const Json& claims, std::string_view name);

/// A claim of the wrong type is kept as it is: the gate then refuses whatever needs it.
Caller caller_of(const Json& claims, const Policy& policy);

}  // namespace querygate::auth
