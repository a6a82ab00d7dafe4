#pragma once

#include <functional>

#include "policy/policy.hpp"

// Which callers get which of a column's variants, as rules.
namespace querygate {

using FormTest = std::function<bool(const Column&)>;

Rule visibility_as_rule(const Policy& policy, const Visibility& visibility);

/// Holds for the callers whose form of the column passes the test. A `when` that cannot be decided ends the search,
/// so that a missing attribute never leads on to a variant that grants more.
Rule callers_given(const Policy& policy, const Column& column, const FormTest& passes);

}  // namespace querygate
