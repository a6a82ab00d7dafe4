#pragma once

#include <map>

#include "check/finding.hpp"
#include "engine/connection.hpp"

namespace querygate::check {

/// A smaller table is read quickly enough without an index.
inline constexpr std::int64_t rows_that_need_an_index = 5000;

/// The scopes and relations that no index serves. `large` has the resources whose tables need indexes.
std::vector<Finding> find_unindexed(const Policy& policy, const std::map<const Resource*, Indexes>& large);

}  // namespace querygate::check
