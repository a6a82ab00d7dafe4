#pragma once

#include "check/finding.hpp"

namespace querygate::check {

/// The columns that the policy uses, but whose declared type or encoding does not fit most of their sampled values.
std::vector<Finding> find_misreadings(const Policy& policy);

}  // namespace querygate::check
