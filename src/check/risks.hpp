#pragma once

#include "check/finding.hpp"

namespace querygate::check {

/// Where the policy may allow more than it seems to, or give wrong answers. In the order of the file.
std::vector<Finding> find_risks(const Policy& policy);

}  // namespace querygate::check
