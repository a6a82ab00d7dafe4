#pragma once

#include "policy/policy.hpp"

namespace querygate::auth {

/// The attributes that, beside the id, tell one caller from another: the policy's `server.identity`, or else those
/// that look like a tenant. A role is never taken for one, so that changing roles gives a user no fresh limits.
std::vector<const Attribute*> identifying_attributes(const Policy& policy);

/// The same for every credential of one user in one tenant, however it spells the values.
std::string identity_of(const Caller& caller, std::span<const Attribute* const> attributes);

}  // namespace querygate::auth
