#pragma once

#include "check/finding.hpp"

// A snapshot records every column of each resource's table, whether or not the policy lists it.
namespace querygate::check {

/// `{"version": 1, "columns": {RESOURCE: [COLUMN, ...]}}`.
Json take_snapshot(const Policy& policy);
Result<Json> read_snapshot(const std::string& file);
/// Replaces the file in one step, so that a failure leaves the earlier snapshot whole.
Status write_snapshot(const std::string& file, const Json& snapshot);

/// The columns that have appeared in or left the database since the snapshot.
std::vector<Finding> find_drift(const Policy& policy, const Json& snapshot);

}  // namespace querygate::check
