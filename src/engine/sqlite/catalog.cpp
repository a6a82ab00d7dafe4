#include "engine/sqlite/catalog.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>
#include "engine/catalog_rows.hpp"
#include "engine/sqlite/engine.hpp"
#include "value/number.hpp"
#include "value/text.hpp"

namespace querygate::sqlite {
namespace {

/// SQLite takes any words as a type. These follow its rules of affinity, after the names that people use for more.
std::pair<Type, Native> sqlite_type(const std::string& declared) {
  const std::string name = lower(declared);
  const auto has = [&](std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [&](std::string_view part) { return contains(name, part); });
  };
  if (has({"bool"}) || name == "bit") return {Type::boolean, Native::integer};
  if (has({"datetime", "timestamp"})) return {Type::datetime, Native::text};
  if (name == "date") return {Type::date, Native::text};
  if (name == "time" || name.starts_with("time(")) return {Type::time, Native::text};
  if (has({"uuid", "guid"})) return {Type::uuid, Native::text};
  if (has({"json"})) return {Type::json, Native::json};
  if (has({"interval", "point"})) return {Type::untyped, Native::untyped};
  if (has({"int"})) return {Type::integer, Native::integer};
  if (has({"char", "clob", "text"})) return {Type::string, Native::text};
  if (has({"blob", "binary"})) return {Type::binary, Native::binary};
  if (has({"real", "floa", "doub"})) return {Type::number, Native::real8};
  if (has({"dec", "numeric", "number", "money"})) return {Type::number, Native::decimal};
  return {Type::untyped, Native::untyped};
}

Status read_sqlite_columns(Connection& connection, CatalogTable& table, bool is_strict) {
  std::map<std::int64_t, std::string> key;
  Status status = for_each_row(
      connection,
      {R"(SELECT name, type, "notnull", pk FROM pragma_table_xinfo(?1) WHERE hidden <> 1)", {table.name.text()}},
      [&](TextRow& row) {
        const auto [type, native] = sqlite_type(row[1]);
        if (row[3] != "0") key[parse_integer(row[3]).value_or(0)] = row[0];
        table.fields.push_back({.name = Identifier::from_catalog(row[0]),
                                .type = type,
                                .native = native,
                                .nullable = row[2] == "0",
                                .loose = !is_strict || type == Type::untyped});
      });
  for (auto& [place, column] : key) table.primary_key.push_back(std::move(column));
  return status;
}

/// An application may declare a collation that only it has. SQLite then compares the column only under another.
void pin_missing_collations(Connection& connection, CatalogTable& table) {
  for (Field& field : table.fields) {
    const Statement comparison{fmt::format("SELECT 1 FROM {} AS t WHERE t.{} < '' LIMIT 0",
                                           quoted_name(table.name.text(), '"'), quoted_name(field.name.text(), '"'))};
    const Status compared = for_each_row(connection, comparison, [](TextRow&) {});
    if (!compared && contains(compared.error().detail, "no such collation"))
      field.pinned_collation = Identifier::from_catalog("BINARY");
  }
}

Status read_sqlite_keys(Connection& connection, CatalogTable& table, bool has_rowid) {
  std::string index;
  bool key_has_index = false;
  Status status =
      for_each_row(connection,
                   {R"(SELECT l.name, l.origin, i.name FROM pragma_index_list(?1) l, pragma_index_info(l.name) i
                                   WHERE l."unique" AND NOT l.partial ORDER BY l.seq, i.seqno)",
                    {table.name.text()}},
                   [&](TextRow& row) {
                     key_has_index = key_has_index || row[1] == "pk";
                     if (row[1] == "pk") return;
                     if (std::exchange(index, row[0]) != row[0]) table.unique_keys.emplace_back();
                     table.unique_keys.back().push_back(row[2]);
                   });
  if (!status) return status;

  const auto named = [&](std::string_view name) {
    return std::ranges::find_if(table.fields,
                                [&](const Field& field) { return same_ignoring_case(field.name.text(), name); });
  };
  // A primary key without an index of its own is the rowid. Any other may hold nulls, unless it says otherwise.
  if (table.primary_key.size() == 1 && !key_has_index) {
    named(table.primary_key[0])->nullable = false;
    named(table.primary_key[0])->digits = 19;
    named(table.primary_key[0])->loose = false;
  } else if (has_rowid && named("_rowid_") == table.fields.end()) {
    table.fields.push_back({.name = Identifier::from_catalog("_rowid_"),
                            .type = Type::integer,
                            .native = Native::integer,
                            .nullable = false,
                            .digits = 19,
                            .implicit = true});
    table.unique_keys.push_back({"_rowid_"});
  }

  return for_each_row(connection,
                      {R"(SELECT seq, "table", "from", "to" FROM pragma_foreign_key_list(?1) ORDER BY id DESC, seq)",
                       {table.name.text()}},
                      [&](TextRow& row) {
                        if (row[0] == "0") table.foreign_keys.push_back({.target_table = row[1]});
                        table.foreign_keys.back().columns.push_back(row[2]);
                        if (!row[3].empty()) table.foreign_keys.back().target_columns.push_back(row[3]);
                      });
}

}  // namespace

Native sqlite_native_of(Connection& connection, const Identifier& table, const Identifier& column) {
  Native native = Native::unknown;
  const Statement declaration{"SELECT type FROM pragma_table_xinfo(?1) WHERE name = ?2 COLLATE NOCASE",
                              {table.text(), column.text()}};
  const Status read = for_each_row(connection, declaration, [&](TextRow& row) { native = sqlite_type(row[0]).second; });
  return read ? native : Native::unknown;
}

Result<Catalog> read_sqlite_catalog(Connection& connection, const std::vector<std::string>& tables) {
  Catalog catalog{.engine = &engine.capabilities};
  std::vector<bool> has_rowid;
  std::vector<bool> is_strict;
  const Status listed =
      for_each_row(connection, {R"(SELECT name, type, wr, strict FROM pragma_table_list WHERE schema = 'main'
                                         AND type <> 'shadow' AND name NOT LIKE 'sqlite!_%' ESCAPE '!' ORDER BY name)"},
                   [&](TextRow& row) {
                     catalog.tables.push_back({.name = Identifier::from_catalog(row[0]), .is_view = row[1] == "view"});
                     has_rowid.push_back(row[1] == "table" && row[2] == "0");
                     is_strict.push_back(row[3] == "1");
                   });
  if (!listed) return listed.error();

  std::set<std::string> collating;
  const Status searched =
      for_each_row(connection, {"SELECT name FROM sqlite_schema WHERE type = 'table' AND sql LIKE '%collate%'"},
                   [&](TextRow& row) { collating.insert(row[0]); });
  if (!searched) return searched.error();

  std::set<std::string> wanted;
  for (const std::string& name : tables) wanted.insert(lower(name));
  std::set<std::string> broken;
  for (std::size_t i = 0; i < catalog.tables.size(); ++i) {
    CatalogTable& table = catalog.tables[i];
    if (!tables.empty() && !wanted.contains(lower(table.name.text()))) continue;
    Status read = read_sqlite_columns(connection, table, is_strict[i]);
    if (read && (table.is_view ? !collating.empty() : collating.contains(table.name.text())))
      pin_missing_collations(connection, table);
    if (read && !table.is_view) read = read_sqlite_keys(connection, table, has_rowid[i]);
    // A view of a dropped table, or a virtual table without its module, matters only to a policy that names it.
    if (read) continue;
    if (has_rowid[i] || (!tables.empty() && !contains(read.error().detail, "no such "))) return read.error();
    table.fields.clear();
    if (tables.empty()) broken.insert(table.name.text());
  }
  std::erase_if(catalog.tables, [&](const CatalogTable& table) { return broken.contains(table.name.text()); });
  drop_unreadable_keys(catalog);
  return catalog;
}

}  // namespace querygate::sqlite
