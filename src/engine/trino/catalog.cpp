#include "engine/trino/catalog.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "engine/catalog_rows.hpp"
#include "engine/trino/engine.hpp"
#include "value/number.hpp"
#include "value/text.hpp"

namespace querygate::trino {
namespace {

/// Each table takes three statements, so a large policy is sampled.
constexpr std::size_t most_tables_to_probe = 20;

struct TrinoType {
  std::string_view name;
  Type type;
  Native native;
  int digits = 309;
};

constexpr auto trino_types = std::to_array<TrinoType>({
    {"boolean", Type::boolean, Native::boolean},
    {"tinyint", Type::integer, Native::integer, 3},
    {"smallint", Type::integer, Native::integer, 5},
    {"integer", Type::integer, Native::integer, 10},
    {"bigint", Type::integer, Native::integer, 19},
    {"decimal", Type::number, Native::decimal},
    {"real", Type::number, Native::real4},
    {"double", Type::number, Native::real8},
    {"varchar", Type::string, Native::text},
    {"char", Type::string, Native::padded_text},
    {"varbinary", Type::binary, Native::binary},
    {"json", Type::json, Native::json},
    {"array", Type::json, Native::array},
    {"map", Type::json, Native::array},
    {"row", Type::json, Native::array},
    {"date", Type::date, Native::date},
    {"time", Type::time, Native::time},
    {"timestamp", Type::datetime, Native::timestamp},
    {"uuid", Type::uuid, Native::uuid},
    {"interval", Type::interval, Native::interval, 19},
});

/// An empty `schema` means all.
Statement about_schema(std::string_view select, std::size_t width, const std::string& schema) {
  Statement statement{.sql = fmt::format("{} WHERE table_schema <> 'information_schema'", select), .width = width};
  if (schema.empty()) return statement;
  statement.sql += " AND table_schema = ?1";
  statement.bindings.emplace_back(schema);
  return statement;
}

Statement columns_statement(const std::vector<std::string>& tables, const std::string& schema) {
  Statement statement = about_schema(
      "SELECT table_schema, table_name, column_name, data_type, is_nullable, comment FROM information_schema.columns",
      6, schema);
  std::set<std::string> names;
  for (const std::string& table : tables) names.insert(lower(table));
  for (const std::string& name : names) {
    statement.bindings.emplace_back(name);
    statement.sql +=
        fmt::format("{}?{}", name == *names.begin() ? " AND table_name IN (" : ", ", statement.bindings.size());
  }
  statement.sql += names.empty() ? " ORDER BY ordinal_position" : ") ORDER BY ordinal_position";
  return statement;
}

/// False if Trino refuses the statement for want of a right, or because the connector cannot do it.
Result<bool> would_accept(Connection& connection, const std::string& write) {
  const Status status = for_each_row(connection, {.sql = "EXPLAIN (TYPE VALIDATE) " + write}, [](TextRow&) {});
  if (status) return true;
  const std::string& cause = status.error().detail;
  if (cause.starts_with("PERMISSION_DENIED:") || cause.starts_with("NOT_SUPPORTED:")) return false;
  return status.error();
}

}  // namespace

void set_trino_type(Field& field, std::string_view spelled) {
  const std::string_view name = spelled.substr(0, spelled.find_first_of("( "));
  const bool zoned = spelled.ends_with(" with time zone");
  const auto* known = std::ranges::find(trino_types, name, &TrinoType::name);
  if (known == trino_types.end() || (zoned && name == "time") || spelled == "interval year to month") {
    field.native = Native::unknown;
    return;
  }
  field.type = known->type;
  field.native = zoned ? Native::timestamptz : known->native;
  field.digits = known->digits;
  field.has_voids = known->native == Native::real4 || known->native == Native::real8;
  if (name == "interval") field.scale = 3;
  if (name != "decimal" && name != "timestamp") return;
  const auto sizes = split(spelled.substr(0, spelled.find(')')).substr(std::min(name.size() + 1, spelled.size())), ',');
  field.scale = static_cast<int>(parse_integer(trim(sizes.back())).value_or(0));
  if (name == "decimal") field.digits = static_cast<int>(parse_integer(sizes.front()).value_or(38)) - field.scale;
}

Result<Catalog> read_trino_catalog(Connection& connection, const TrinoAddress& address,
                                   const std::vector<std::string>& tables, const std::string& schema) {
  std::map<std::pair<std::string, std::string>, CatalogTable> found;
  const auto with_table = [&](auto fill) {
    return [&found, fill](TextRow& row) {
      if (const auto table = found.find({row[0], row[1]}); table != found.end()) fill(table->second, row);
    };
  };
  Status status = for_each_row(
      connection, about_schema("SELECT table_schema, table_name, table_type FROM information_schema.tables", 3, schema),
      [&](TextRow& row) {
        found[{row[0], row[1]}] = {.schema = Identifier::from_catalog(row[0]),
                                   .name = Identifier::from_catalog(row[1]),
                                   .in_default_schema = row[0] == address.schema,
                                   .is_view = row[2] == "VIEW"};
      });
  if (status) {
    status = for_each_row(
        connection, columns_statement(tables, schema), with_table([](CatalogTable& table, TextRow& row) {
          Field field{.name = Identifier::from_catalog(row[2]), .nullable = row[4] != "NO", .comment = row[5]};
          set_trino_type(field, row[3]);
          table.fields.push_back(std::move(field));
        }));
  }
  // Only a draft uses a table's comment, and some connectors open every table to give them.
  if (status && tables.empty()) {
    status = for_each_row(connection,
                          {.sql = "SELECT schema_name, table_name, comment FROM system.metadata.table_comments "
                                  "WHERE catalog_name = ?1",
                           .bindings = {address.catalog},
                           .width = 3},
                          with_table([](CatalogTable& table, TextRow& row) { table.comment = row[2]; }));
  }
  if (!status) return status.error();
  Catalog catalog{.engine = &engine.capabilities};
  for (auto& [name, table] : found) catalog.tables.push_back(std::move(table));
  return catalog;
}

Result<WriteAccess> trino_write_access(Connection& connection, const TrinoAddress& address,
                                       const std::vector<const CatalogTable*>& tables) {
  WriteAccess access{
      .read_only_grants = fmt::format(
          "On the coordinator, set access-control.name=read-only, or put this first among the file-based rules:\n"
          R"("catalogs": [{{"user": {}, "allow": "read-only"}}])",
          Json("\\Q" + address.user + "\\E").dump())};
  const std::size_t stride = 1 + ((tables.size() - (tables.empty() ? 0 : 1)) / most_tables_to_probe);
  for (std::size_t i = 0; i < tables.size() && !access.can_write; i += stride) {
    const std::string name =
        quoted_name(tables[i]->schema.text(), '"') + '.' + quoted_name(tables[i]->name.text(), '"');
    const std::string column = quoted_name(tables[i]->fields.at(0).name.text(), '"');
    for (const std::string& write :
         {fmt::format("INSERT INTO {} ({}) VALUES (NULL)", name, column), fmt::format("DELETE FROM {}", name),
          fmt::format("UPDATE {} SET {} = NULL", name, column)}) {
      const auto accepted = would_accept(connection, write);
      if (!accepted) return accepted.error();
      access.can_write = *accepted;
      if (access.can_write) break;
    }
  }
  return access;
}

}  // namespace querygate::trino
