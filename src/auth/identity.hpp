#pragma once

#include "policy/policy.hpp"

namespace querygate::auth {

/// The attributes that, beside the id, tell one caller from another: the policy's `server.identity`, or else those
/// that look like a tenant. A role is never taken for one, so that changing roles gives a user no fresh limits.
std::vector<const Attribute*> identifying_attributes(const Policy& policy);

/// The attributes that name a tenant for its rate limits. Empty if that is not clear.
std::vector<const Attribute*> tenant_attributes(const Policy& policy);

/// The same however the caller spells these attributes.
std::string key_of(const Caller& caller, std::span<const Attribute* const> attributes);

}  // namespace querygate::auth
