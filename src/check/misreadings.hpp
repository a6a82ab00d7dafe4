#pragma once

#include "check/finding.hpp"

namespace querygate::check {

/// The columns that the policy needs, and reads otherwise than most of their sample is stored.
std::vector<Finding> find_misreadings(const Policy& policy);

}  // namespace querygate::check
