#pragma once

#include "querygate/json.hpp"

// The operator's plans and callers, kept for each policy in their own state folder. A browser would lose them, since
// each console has another port.
namespace querygate::console {

/// `{plans, callers}`, each a list of texts. Empty lists if nothing was kept.
Json kept_drafts(const std::string& policy_file);
Result<Json> keep_drafts(const std::string& policy_file, const Json& drafts);

}  // namespace querygate::console
