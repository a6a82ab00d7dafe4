#pragma once

#include "check/finding.hpp"

namespace querygate::check {

/// A loaded policy, with the document that it came from.
struct PolicyVersion {
  const Policy& policy;
  const Json& document;
};

/// What `edited` allows that `earlier` did not. A change that cannot be shown to narrow counts as widening.
std::vector<Finding> find_widenings(const PolicyVersion& earlier, const PolicyVersion& edited);

}  // namespace querygate::check
