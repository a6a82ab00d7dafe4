#pragma once

#include "policy/policy.hpp"
#include "querygate/gate.hpp"

// What one caller's agent can reach and is told, as the page shows it. console/src/api.ts declares the same shapes.
namespace querygate::console {

/// `all rows`, `no rows` or `rows where …`.
std::string visible_rows(const Rule& scope, const Caller& caller);

/// The name of the zone in which the caller's times are read and shown.
std::string zone_of(const Policy& policy, const Caller& caller);

/// The resources in reach with their scopes, grants and relations; the tools; and the grammar, for completion.
Result<Json> caller_access(const Gate& gate, const Caller& caller);

/// A root resource's dictionary, as the tools give it.
Result<Json> caller_dictionary(const Gate& gate, const Caller& caller, std::string_view resource);

}  // namespace querygate::console
