#pragma once

#include "check/finding.hpp"
#include "policy/load.hpp"

// What `check` asks the databases themselves.
namespace querygate::check {

struct Inspection {
  /// One for each source whose account can write, with the grants for one that cannot.
  std::vector<Finding> warnings;
  /// A line for each table that has unlisted columns, and for each table beside them that no resource reads.
  std::vector<std::string> unlisted;
};

Result<Inspection> inspect_sources(const Policy& policy);

/// Checks a policy against its databases without opening a gate, so no audit file is touched.
Result<std::shared_ptr<const Policy>> load_for_review(const Document& document);

}  // namespace querygate::check
