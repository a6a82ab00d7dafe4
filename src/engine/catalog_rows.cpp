#include "engine/catalog_rows.hpp"

#include <algorithm>

#include "value/number.hpp"

namespace querygate {

Status for_each_row(Connection& connection, const Statement& statement, const Deadline& deadline,
                    const std::function<void(TextRow&)>& take) {
  const Overloaded as_text{
      [](std::monostate) { return std::string(); },      [](std::int64_t number) { return std::to_string(number); },
      [](double number) { return spell_real(number); },  [](std::string_view text) { return std::string(text); },
      [](Blob blob) { return std::string(blob.bytes); },
  };
  TextRow row;
  return connection.query(statement, deadline, [&](std::span<const Cell> cells) {
    row.clear();
    for (const Cell& cell : cells) row.push_back(std::visit(as_text, cell));
    take(row);
    return true;
  });
}

Status for_each_row(Connection& connection, const Statement& statement, const std::function<void(TextRow&)>& take) {
  if (connection.catalog_deadline) return for_each_row(connection, statement, *connection.catalog_deadline, take);
  Status status = for_each_row(connection, statement, Deadline::in(time_to_read_catalog), take);
  if (!status && status.error().failure == Failure::timeout)
    return source_failure("Reading the catalog took over a minute.");
  return status;
}

Result<std::optional<Indexes>> read_indexes(Connection& connection, const Statement& size, const Statement& columns) {
  std::optional<Indexes> indexes;
  std::string last;
  Status status = for_each_row(connection, size, [&](TextRow&) { indexes.emplace(); });
  if (status && indexes) {
    status = for_each_row(connection, columns, [&](TextRow& row) {
      if (indexes->empty() || row[0] != last) indexes->emplace_back();
      last = row[0];
      indexes->back().push_back(row[1]);
    });
  }
  if (!status) return status.error();
  return indexes;
}

void drop_unreadable_keys(Catalog& catalog) {
  for (CatalogTable& table : catalog.tables) {
    const auto unreadable = [&](const std::vector<std::string>& columns) {
      return std::ranges::any_of(columns, [&](const std::string& column) {
        return std::ranges::none_of(table.fields, [&](const Field& field) { return field.name.text() == column; });
      });
    };
    if (unreadable(table.primary_key)) table.primary_key.clear();
    std::erase_if(table.unique_keys, unreadable);
    std::erase_if(table.foreign_keys, [&](const ForeignKey& key) { return unreadable(key.columns); });
  }
}

std::string quoted_name(std::string_view name, char quote) {
  std::string out(1, quote);
  for (const char c : name) out.append(c == quote ? 2 : 1, c);
  return out + quote;
}

}  // namespace querygate
