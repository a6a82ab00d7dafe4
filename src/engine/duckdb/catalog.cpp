#include "engine/duckdb/catalog.hpp"

#include <algorithm>

#include "engine/catalog_rows.hpp"
#include "engine/duckdb/engine.hpp"
#include "value/number.hpp"
#include "value/text.hpp"

namespace querygate::duckdb {
namespace {

struct DuckdbType {
  std::string_view name;
  Type type;
  Native native;
  int digits = 309;
  int scale = 0;
};

/// A timestamp's scale is its digits of a second. Any other type is read as text, among them UHUGEINT and BIGNUM, which
/// DuckDB would compare with other numbers as doubles.
constexpr auto duckdb_types = std::to_array<DuckdbType>({
    {"BOOLEAN", Type::boolean, Native::boolean},
    {"TINYINT", Type::integer, Native::integer, 3},
    {"UTINYINT", Type::integer, Native::integer, 3},
    {"SMALLINT", Type::integer, Native::integer, 5},
    {"USMALLINT", Type::integer, Native::integer, 5},
    {"INTEGER", Type::integer, Native::integer, 10},
    {"UINTEGER", Type::integer, Native::integer, 10},
    {"BIGINT", Type::integer, Native::integer, 19},
    {"UBIGINT", Type::integer, Native::integer, 20},
    {"HUGEINT", Type::integer, Native::integer, 39},
    {"DECIMAL", Type::number, Native::decimal},
    {"FLOAT", Type::number, Native::real4},
    {"DOUBLE", Type::number, Native::real8},
    {"VARCHAR", Type::string, Native::text},
    {"ENUM", Type::string, Native::member},
    {"BLOB", Type::binary, Native::binary},
    {"JSON", Type::json, Native::json},
    {"STRUCT", Type::json, Native::array},
    {"MAP", Type::json, Native::array},
    {"UNION", Type::json, Native::array},
    {"DATE", Type::date, Native::date},
    {"TIME", Type::time, Native::time},
    {"TIMESTAMP", Type::datetime, Native::timestamp, 309, 6},
    {"TIMESTAMP_S", Type::datetime, Native::timestamp, 309, 0},
    {"TIMESTAMP_MS", Type::datetime, Native::timestamp, 309, 3},
    {"TIMESTAMP_NS", Type::datetime, Native::timestamp, 309, 9},
    {"TIMESTAMP WITH TIME ZONE", Type::datetime, Native::timestamptz},
    {"UUID", Type::uuid, Native::uuid},
    {"INTERVAL", Type::interval, Native::interval, 17, 6},
});

/// From `ENUM('a', 'it''s')`.
std::vector<std::string> members_of(std::string_view spelled) {
  std::vector<std::string> members;
  const std::vector<std::string_view> parts = split(spelled, '\'');
  for (std::size_t i = 1; i < parts.size(); i += 2) {
    if (parts[i - 1].empty()) {
      members.back().append("'").append(parts[i]);
    } else {
      members.emplace_back(parts[i]);
    }
  }
  return members;
}

void set_type(Field& field, std::string_view spelled);

/// From `a INTEGER, "b c" DECIMAL(4,2)`.
std::vector<Field> parts_of(std::string_view listed) {
  std::vector<Field> parts;
  std::size_t start = 0;
  std::size_t name_end = 0;
  int depth = 0;
  char open_quote = 0;
  for (std::size_t at = 0; at <= listed.size(); ++at) {
    const char c = at < listed.size() ? listed[at] : ',';
    if ((c == '"' || c == '\'') && (open_quote == 0 || open_quote == c)) open_quote = open_quote == 0 ? c : '\0';
    if (open_quote != 0) continue;
    depth += static_cast<int>(c == '(') - static_cast<int>(c == ')');
    if (c == ' ' && name_end <= start && at > start) name_end = at;
    if (c != ',' || depth > 0 || name_end <= start) continue;
    // No key of a path has a quote, so a name that has one is never looked up.
    std::string_view name = listed.substr(start, name_end - start);
    if (name.starts_with('"')) name = name.substr(1, name.size() - 2);
    parts.push_back({.name = Identifier::from_catalog(std::string(name))});
    set_type(parts.back(), listed.substr(name_end + 1, at - name_end - 1));
    start = at + 2;
  }
  return parts;
}

void set_type(Field& field, std::string_view spelled) {
  const std::string_view name = spelled.ends_with(']') ? "STRUCT" : spelled.substr(0, spelled.find('('));
  const auto* known = std::ranges::find(duckdb_types, name, &DuckdbType::name);
  field.native = known == duckdb_types.end() ? Native::unknown : known->native;
  if (known == duckdb_types.end()) return;
  field.type = known->type;
  field.digits = known->digits;
  field.scale = known->scale;
  field.has_voids = known->native == Native::real4 || known->native == Native::real8;
  if (known->native == Native::member) field.members = members_of(spelled);
  if (name == "STRUCT" && spelled.ends_with(')'))
    field.parts = parts_of(spelled.substr(name.size() + 1, spelled.size() - name.size() - 2));
  if (known->native != Native::decimal) return;
  const auto sizes = split(spelled.substr(name.size() + 1, spelled.size() - name.size() - 2), ',');
  field.scale = static_cast<int>(parse_integer(trim(sizes.back())).value_or(0));
  field.digits = static_cast<int>(parse_integer(sizes.front()).value_or(38)) - field.scale;
}

std::vector<std::string> names_in(const std::string& list) {
  std::vector<std::string> names;
  const auto parsed = Json::parse(list);
  for (const Json& name : parsed ? parsed->items() : Json::Array()) names.push_back(name.text());
  return names;
}

void add_constraint(CatalogTable& table, TextRow& row) {
  if (row[2] == "PRIMARY KEY") table.primary_key = names_in(row[3]);
  if (row[2] == "UNIQUE") table.unique_keys.push_back(names_in(row[3]));
  if (row[2] == "FOREIGN KEY") table.foreign_keys.push_back({names_in(row[3]), row[0], row[4], names_in(row[5])});
}

/// An index lists its terms as they were written. One that is no column makes no key.
void add_unique_index(CatalogTable& table, TextRow& row) {
  std::vector<std::string> key;
  for (const std::string& term : names_in(row[2])) {
    const auto field = std::ranges::find_if(table.fields, [&](const Field& each) {
      const std::string& name = each.name.text();
      return same_ignoring_case(term, quoted_name(name, '"')) ||
             (!contains(term, "(") && same_ignoring_case(term, name));
    });
    if (field == table.fields.end()) return;
    key.push_back(field->name.text());
  }
  if (!key.empty()) table.unique_keys.push_back(std::move(key));
}

}  // namespace

Result<Catalog> read_duckdb_catalog(Connection& connection, const std::map<std::string, std::string>& faults) {
  std::map<std::pair<std::string, std::string>, CatalogTable> found;
  const auto add_table = [&](const std::string& schema, const std::string& name) -> CatalogTable& {
    return found[{schema, name}] = {.schema = Identifier::from_catalog(schema),
                                    .name = Identifier::from_catalog(name),
                                    .in_default_schema = schema == "main"};
  };
  const auto read = [&](const char* select, auto take) {
    return for_each_row(connection, {select}, [&](TextRow& row) {
      if (const auto table = found.find({row[0], row[1]}); table != found.end()) take(table->second, row);
    });
  };
  // The view of a folder's files stands for a table.
  Status status = for_each_row(
      connection,
      {"SELECT schema_name, table_name, false, comment FROM duckdb_tables() WHERE database_name = current_database() "
       "UNION ALL SELECT schema_name, view_name, current_setting('access_mode') = 'read_only', comment FROM "
       "duckdb_views() "
       "WHERE database_name = current_database() AND NOT internal"},
      [&](TextRow& row) {
        CatalogTable& table = add_table(row[0], row[1]);
        table.is_view = row[2] == "1";
        table.comment = row[3];
      });
  if (status) {
    status = read(
        "SELECT schema_name, table_name, column_name, data_type, is_nullable, comment FROM duckdb_columns() "
        "WHERE database_name = current_database() ORDER BY column_index",
        [](CatalogTable& table, TextRow& row) {
          table.fields.push_back(
              {.name = Identifier::from_catalog(row[2]), .nullable = row[4] != "0", .comment = row[5]});
          set_type(table.fields.back(), row[3]);
        });
  }
  if (status) {
    status = read(
        "SELECT schema_name, table_name, constraint_type, to_json(constraint_column_names), referenced_table, "
        "to_json(referenced_column_names) FROM duckdb_constraints() WHERE database_name = current_database() "
        "ORDER BY constraint_index",
        add_constraint);
  }
  if (status) {
    status = read(
        "SELECT schema_name, table_name, to_json(TRY_CAST(expressions AS VARCHAR[])) FROM duckdb_indexes() "
        "WHERE database_name = current_database() AND is_unique ORDER BY index_name",
        add_unique_index);
  }
  if (!status) return status.error();
  for (const auto& [name, cause] : faults) add_table("main", name).fault = cause;
  Catalog catalog{.engine = &engine.capabilities};
  for (auto& [name, table] : found) catalog.tables.push_back(std::move(table));
  return catalog;
}

}  // namespace querygate::duckdb
