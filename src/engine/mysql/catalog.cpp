#include "engine/mysql/catalog.hpp"

#include <errmsg.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "engine/catalog_rows.hpp"
#include "value/number.hpp"
#include "value/text.hpp"

namespace querygate::mysql {
namespace {

struct MysqlType {
  std::string_view name;
  Type type;
  Native native;
  int digits = 309;
};

constexpr auto mysql_types = std::to_array<MysqlType>({
    {"tinyint", Type::integer, Native::integer, 3},
    {"smallint", Type::integer, Native::integer, 5},
    {"mediumint", Type::integer, Native::integer, 8},
    {"int", Type::integer, Native::integer, 10},
    {"bigint", Type::integer, Native::integer, 20},
    {"year", Type::integer, Native::bits, 4},
    {"bit", Type::integer, Native::bits, 20},
    {"decimal", Type::number, Native::decimal},
    {"float", Type::number, Native::real4},
    {"double", Type::number, Native::real8},
    {"char", Type::string, Native::text},
    {"varchar", Type::string, Native::text},
    {"enum", Type::string, Native::member},
    {"date", Type::date, Native::date},
    {"datetime", Type::datetime, Native::timestamp},
    {"timestamp", Type::datetime, Native::timestamptz},
    {"time", Type::time, Native::time},
    {"uuid", Type::uuid, Native::uuid},
    {"json", Type::json, Native::json},
    {"vector", Type::vector, Native::binary},
});

/// Reads `enum('a','it''s')`. The catalog shows a character beyond U+FFFF as `?`, so a list with one is not trusted.
std::vector<std::string> enum_members(std::string_view type) {
  if (contains(type, "?")) return {};
  std::vector<std::string> members;
  bool inside = false;
  for (std::size_t i = 0; i < type.size(); ++i) {
    const char next = i + 1 < type.size() ? type[i + 1] : '\0';
    if (inside && (type[i] == '\\' || (type[i] == '\'' && next == '\''))) {
      members.back() += next == 'n' ? '\n' : (next == 'r' ? '\r' : next);
      ++i;
    } else if (type[i] == '\'') {
      inside = !inside;
      if (inside) members.emplace_back();
    } else if (inside) {
      members.back() += type[i];
    }
  }
  return members;
}

Field mysql_field(const TextRow& row, bool of_view) {
  const std::string& name = row[3];
  const std::string& whole_type = row[4];
  MysqlType found{"", Type::string, name.ends_with("text") ? Native::text : Native::unknown};
  if (name.ends_with("blob") || name.ends_with("binary")) found = {"", Type::binary, Native::binary};
  if (const auto* known = std::ranges::find(mysql_types, name, &MysqlType::name); known != mysql_types.end())
    found = *known;
  if (whole_type == "tinyint(1)" || whole_type == "bit(1)") found.type = Type::boolean;
  if (found.native == Native::decimal)
    found.digits = static_cast<int>(std::max<std::int64_t>(1, parse_integer(row[6]).value_or(65)));
  // A zero date reads as null, even where the column refuses null.
  return {.name = Identifier::from_catalog(row[2]),
          .type = found.type,
          .native = found.native,
          .nullable = row[5] != "NO" || is_calendar(found.type),
          .digits = found.digits,
          .members = found.native == Native::member ? enum_members(whole_type) : std::vector<std::string>(),
          .collation = row[7],
          .comment = row[8],
          .spatial = name.starts_with("geom") || name.ends_with("point") || name.ends_with("linestring") ||
                     name.ends_with("polygon"),
          .has_voids = is_calendar(found.type),
          .width = parse_integer(row[9]).value_or(0),
          .notation = name.starts_with("inet") ? Notation::ip_address : Notation::none,
          .pinned_collation = Identifier::from_catalog(of_view && found.native == Native::text ? row[7] : "")};
}

/// Reads views of `information_schema` whose first two columns name a table.
class MysqlCatalogReader {
 public:
  MysqlCatalogReader(Connection& connection, const Capabilities& server, const std::string& schema)
      : catalog{.engine = &server}, connection_(&connection), of_one_schema_(!schema.empty()) {
    if (of_one_schema_) bindings_.emplace_back(schema);
  }

  void list_tables() {
    const Statement all{
        fmt::format(R"(SELECT table_schema, table_name, CAST(table_schema AS BINARY) = CAST(database() AS BINARY),
        table_type = 'VIEW', IF(table_type = 'VIEW', '', table_comment) FROM information_schema.tables
        WHERE {} AND table_type <> 'SEQUENCE' ORDER BY 1, 2)",
                    of_users("table_schema")),
        bindings_};
    status = for_each_row(*connection_, all, [&](TextRow& row) {
      by_name_[{row[0], row[1]}] = catalog.tables.size();
      catalog.tables.push_back(
          {Identifier::from_catalog(row[0]), Identifier::from_catalog(row[1]), row[2] == "1", row[3] == "1", row[4]});
    });
  }

  void want(const std::vector<std::string>& tables) {
    if (tables.size() > 30'000) return;
    bindings_.insert(bindings_.end(), tables.begin(), tables.end());
    wanted_ = tables.size();
  }

  void add(std::string_view schema, std::string_view columns_from, std::string_view rest,
           const std::function<void(CatalogTable&, TextRow&)>& to_table) {
    if (!status) return;
    const std::string named =
        fmt::format(" AND lower(table_name) IN ({})", join(std::vector<std::string_view>(wanted_, "lower(?)"), ", "));
    const Statement statement{fmt::format("SELECT {0}, table_name, {1} WHERE {2}{3} {4}", schema, columns_from,
                                          of_users(schema), wanted_ == 0 ? "" : named, rest),
                              bindings_};
    status = for_each_row(*connection_, statement, [&](TextRow& row) {
      if (const auto found = by_name_.find({row[0], row[1]}); found != by_name_.end())
        to_table(catalog.tables[found->second], row);
    });
  }

  Catalog catalog;
  Status status = Done{};

 private:
  [[nodiscard]] std::string of_users(std::string_view schema) const {
    return fmt::format("{} NOT IN ('information_schema', 'performance_schema', 'mysql', 'sys'){}", schema,
                       of_one_schema_ ? fmt::format(" AND {} = ?", schema) : "");
  }

  Connection* connection_;
  std::map<std::pair<std::string, std::string>, std::size_t> by_name_;
  bool of_one_schema_;
  /// The one schema, then the names of the tables that are wanted.
  std::vector<Binding> bindings_;
  std::size_t wanted_ = 0;
};

}  // namespace

Result<Catalog> read_mysql_catalog(Connection& connection, const Capabilities& server,
                                   const std::vector<std::string>& tables, const std::string& schema) {
  MysqlCatalogReader reader(connection, server, schema);
  // No name has a character beyond U+FFFF, and MySQL raises an error if one is compared with a name.
  if (std::ranges::any_of(schema, [](char c) { return static_cast<unsigned char>(c) >= 0xf0; })) return reader.catalog;
  reader.list_tables();
  if (reader.status && reader.catalog.tables.empty()) return reader.catalog;
  reader.want(tables);
  reader.add("table_schema",
             "column_name, data_type, column_type, is_nullable, numeric_precision - numeric_scale, collation_name, "
             "column_comment, character_maximum_length "
             "FROM information_schema.columns",
             "AND privileges LIKE '%select%' ORDER BY ordinal_position",
             [](CatalogTable& table, TextRow& row) { table.fields.push_back(mysql_field(row, table.is_view)); });
  reader.add("table_schema", "index_name, seq_in_index, column_name, non_unique FROM information_schema.statistics",
             "ORDER BY index_name, seq_in_index", [](CatalogTable& table, TextRow& row) {
               for (Field& field : table.fields) field.is_indexed = field.is_indexed || field.name.text() == row[4];
               if (row[5] != "0") return;
               if (row[2] != "PRIMARY" && row[3] == "1") table.unique_keys.emplace_back();
               if (row[2] == "PRIMARY" || !table.unique_keys.empty())
                 (row[2] == "PRIMARY" ? table.primary_key : table.unique_keys.back()).push_back(row[4]);
             });
  reader.add("table_schema",
             "ordinal_position, column_name, referenced_table_schema, referenced_table_name, referenced_column_name "
             "FROM information_schema.key_column_usage",
             "AND referenced_table_name IS NOT NULL ORDER BY constraint_name, ordinal_position",
             [](CatalogTable& table, TextRow& row) {
               if (row[2] == "1") table.foreign_keys.push_back({.target_schema = row[4], .target_table = row[5]});
               if (table.foreign_keys.empty()) return;
               table.foreign_keys.back().columns.push_back(row[3]);
               table.foreign_keys.back().target_columns.push_back(row[6]);
             });
  if (!reader.status) return reader.status.error();
  if (tables.empty())
    std::erase_if(reader.catalog.tables, [](const CatalogTable& table) { return table.fields.empty(); });
  drop_unreadable_keys(reader.catalog);
  return std::move(reader.catalog);
}

Status mark_mariadb_json(MysqlSession& session, Catalog& catalog, const Deadline& deadline) {
  const Watchdog::Watch watched = session.watch(deadline);
  for (CatalogTable& table : catalog.tables) {
    std::vector<Field*> texts;
    std::vector<std::string> names;
    for (Field& field : table.fields) {
      if (field.native != Native::text || !field.collation.ends_with("_bin")) continue;
      texts.push_back(&field);
      names.push_back(quoted_name(field.name.text(), '`'));
    }
    if (texts.empty()) continue;
    const MysqlStatement statement(mysql_stmt_init(session.handle()));
    if (!statement) throw std::bad_alloc();
    const std::string select = fmt::format("SELECT {} FROM {}.{}", join(names, ", "),
                                           quoted_name(table.schema.text(), '`'), quoted_name(table.name.text(), '`'));
    if (mysql_stmt_prepare(statement.get(), select.data(), select.size()) != 0) {
      // A view that the server refuses matters only to a plan that reads it.
      if (table.is_view && !IS_MYSQL_ERROR(mysql_stmt_errno(statement.get()))) continue;
      return source_failure(mysql_stmt_error(statement.get()));
    }
    const std::unique_ptr<MYSQL_RES, Closer<mysql_free_result>> metadata(mysql_stmt_result_metadata(statement.get()));
    for (Field* field : texts) {
      MARIADB_CONST_STRING format{};
      mariadb_field_attr(&format, mysql_fetch_field(metadata.get()), MARIADB_FIELD_ATTR_FORMAT_NAME);
      if (std::string_view(format.str, format.length) != "json") continue;
      field->type = Type::json;
      field->native = Native::json;
      field->pinned_collation = {};
    }
  }
  return Done{};
}

Result<WriteAccess> mysql_write_access(Connection& connection, const std::vector<const CatalogTable*>& tables) {
  WriteAccess access{.read_only_grants = "CREATE USER querygate_reader IDENTIFIED BY 'choose one';\n"};
  const Status asked = for_each_row(connection, {"SHOW GRANTS"}, [&](TextRow& row) {
    // A line without ON grants a role, whose privileges have lines of their own.
    if (!contains(row[0], " ON ")) return;
    const std::string_view granted = std::string_view(row[0]).substr(0, row[0].find(" ON "));
    for (const std::string_view writing : {"ALL PRIVILEGES", "INSERT", "UPDATE", "DELETE", "DROP", "ALTER"}) {
      access.can_write = access.can_write || contains(granted, writing);
    }
  });
  if (!asked) return asked.error();
  for (const CatalogTable* table : tables) {
    access.read_only_grants +=
        fmt::format("GRANT SELECT ON {}.{} TO querygate_reader;\n", quoted_name(table->schema.text(), '`'),
                    quoted_name(table->name.text(), '`'));
  }
  return access;
}

}  // namespace querygate::mysql
