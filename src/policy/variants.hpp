#pragma once

#include <functional>

#include "policy/policy.hpp"

// Which callers get which of a column's variants, as rules.
namespace querygate {

/// Whether a caller with this form of a column reads its whole value.
inline bool is_whole(const Column& form) { return form.grants.selectable && !form.conceals(); }

using FormTest = std::function<bool(const Column&)>;

Rule visibility_as_rule(const Policy& policy, const Visibility& visibility);

/// Holds for the callers whose form of the column passes the test. A `when` that cannot be decided ends the search,
/// so that a missing attribute never leads on to a variant that grants more.
Rule callers_given(const Policy& policy, const Column& column, const FormTest& passes);

}  // namespace querygate
