#pragma once

#include "check/finding.hpp"
#include "policy/load.hpp"

// The parts of `querygate check` that need a connection to the databases.
namespace querygate::check {

struct Inspection {
  /// One for each source whose account can write, with the SQL that would make a read-only account.
  std::vector<Finding> warnings;
  /// A line for each table with columns that the policy does not list, and for each table that no resource reads.
  std::vector<std::string> unlisted;
};

Result<Inspection> inspect_sources(const Policy& policy);

/// Checks a policy against its databases without opening a gate, so no audit file is touched.
Result<std::shared_ptr<const Policy>> load_for_review(const Document& document);

}  // namespace querygate::check
