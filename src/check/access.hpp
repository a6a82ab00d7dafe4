#pragma once

#include <set>

#include "check/finding.hpp"
#include "policy/view.hpp"

namespace querygate::check {

/// The roots, what their visible relations lead to within the policy's depth, and the link tables on the way.
std::set<const Resource*> reachable_resources(const View& view);

/// One caller's scopes and grants in plain words, a line each, with the risks that touch what it can reach.
std::vector<std::string> describe_access(const Policy& policy, const View& view, const Caller& caller,
                                         const std::vector<Finding>& risks);

}  // namespace querygate::check
