#pragma once

#include "policy/policy.hpp"

namespace querygate::check {

/// True only if whatever `rule` admits, `wider` admits too. It reasons from the form of the two, so it may miss a
/// true implication, and never claims a false one. The rules may come from two versions of a policy.
bool implies(const Rule& rule, const Rule& wider);

/// Whether the two relations pair the same columns of the same resources.
bool joins_alike(const Relation& one, const Relation& other);

}  // namespace querygate::check
