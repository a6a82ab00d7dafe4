#pragma once

#include <span>

#include "policy/catalog.hpp"

// The columns by which applications mark a row as deleted.
namespace querygate::draft {

/// A flag is compared with false or 0, so unlike a time it need not be nullable.
bool is_flag_type(Type type);
/// The field most likely to mark deletion, or null. If there is a flag and a time, the time often means archived.
const Field* find_deletion_mark(std::span<const Field* const> fields);
/// Whether `soft_delete` can tell live rows by this field. It cannot by a text flag such as `Y` or `N`.
bool can_mark_deletion(const Field& mark);

}  // namespace querygate::draft
