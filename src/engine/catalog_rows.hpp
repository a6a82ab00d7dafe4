#pragma once

#include "engine/connection.hpp"

// What every engine needs to turn the rows of its system tables into a catalog.
namespace querygate {

inline constexpr std::chrono::seconds time_to_read_catalog{60};

/// Null is the empty text.
using TextRow = std::vector<std::string>;
Status for_each_row(Connection& connection, const Statement& statement, const std::function<void(TextRow&)>& take);
Status for_each_row(Connection& connection, const Statement& statement, const Deadline& deadline,
                    const std::function<void(TextRow&)>& take);

/// `size` gives a row if the table is large. `columns` gives an index and one of its columns in each row, in order.
Result<std::optional<Indexes>> read_indexes(Connection& connection, const Statement& size, const Statement& columns);

/// Removes the keys that name a column which the account cannot read, or an expression.
void drop_unreadable_keys(Catalog& catalog);

/// A name in the engine's quotes, for a statement that is printed for an administrator, or a value that names a table.
std::string quoted_name(std::string_view name, char quote);

}  // namespace querygate
