#pragma once

#include "check/finding.hpp"
#include "policy/view.hpp"

namespace querygate::check {

/// One caller's scopes and grants in plain words, a line each, with the risks that touch what it can reach.
std::vector<std::string> describe_access(const Policy& policy, const View& view, const Caller& caller,
                                         const std::vector<Finding>& risks);

}  // namespace querygate::check
