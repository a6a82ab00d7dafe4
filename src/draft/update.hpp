#pragma once

#include "draft/draft.hpp"
#include "policy/load.hpp"

// What a policy lacks of a database that has grown. It reads the policy as it is written, so that one which no longer
// loads can be updated too.
namespace querygate::draft {

/// The URL of the policy's default source, as it is written. Empty if it has none.
std::string default_url(const Document& policy);

/// Makes the draft use the policy's names for its tables.
void follow_policy(Options& options, const Document& policy);
/// Reads the database as the policy's default source does: in its session, and as its sample tenant.
Status follow_tenancy(Source& source, Options& options, const Document& policy);

/// The lines to add, or nothing. `file` is the policy's own.
std::string write_update(Draft& draft, const Document& policy, const std::string& file);

}  // namespace querygate::draft
