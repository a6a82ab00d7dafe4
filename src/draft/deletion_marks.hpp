#pragma once

#include <span>

#include "policy/catalog.hpp"

// The columns by which applications mark a row as deleted.
namespace querygate::draft {

/// It is compared with false or 0, so it need not be nullable.
bool is_flag_type(Type type);
/// The likeliest of a table's fields, or null. A flag wins over a time, which beside it often means archived.
const Field* find_deletion_mark(std::span<const Field* const> fields);
/// Whether `soft_delete` would show its live rows. It would not for a flag that holds `N`.
bool can_mark_deletion(const Field& mark);

}  // namespace querygate::draft
