#pragma once

#include <string>
#include <vector>

#include "value/zone.hpp"

namespace querygate {

/// `mysql://` URLs reach both MySQL and MariaDB; the server says which it is.
enum class EngineKind : std::uint8_t { sqlite, postgres, mysql, mariadb, trino };

template <>
struct Spelling<EngineKind> {
  static constexpr auto words = std::to_array<std::string_view>({"SQLite", "PostgreSQL", "MySQL", "MariaDB", "Trino"});
};

/// A name as the database's own catalog spells it. It is the only run-time text that can become SQL.
class Identifier {
 public:
  Identifier() = default;
  static Identifier from_catalog(std::string text) { return Identifier(std::move(text)); }
  [[nodiscard]] const std::string& text() const { return text_; }
  bool operator==(const Identifier&) const = default;

 private:
  explicit Identifier(std::string text) : text_(std::move(text)) {}
  std::string text_;
};

/// How the database holds a column, which decides how its dialect reads it as its `Type`.
enum class Native : std::uint8_t {
  text,
  padded_text,
  member,
  integer,
  decimal,
  real4,
  real8,
  boolean,
  bits,
  date,
  timestamp,
  timestamptz,
  time,
  uuid,
  json,
  array,
  binary,
  interval,
  money,
  vector,
  untyped,
  unknown,
};

enum class StoredAs : std::uint8_t { iso, unix_seconds, unix_milliseconds, julian_day };

template <>
struct Spelling<StoredAs> {
  static constexpr auto words =
      std::to_array<std::string_view>({"iso", "unix_seconds", "unix_milliseconds", "julian_day"});
};

/// A column of a table, or one member of a JSON column, with the policy's overrides applied.
struct Field {
  Identifier name;
  Type type = Type::string;
  Native native = Native::text;
  bool nullable = true;
  /// The most digits before the decimal point, where the type bounds them.
  int digits = 309;
  /// Trino only: the digits after the point of a decimal. It keeps 38 digits in all, and raises an error past them.
  int scale = 0;
  StoredAs stored_as = StoredAs::iso;
  Zone stored_zone;
  /// The keys that lead to a member of a JSON column.
  std::vector<std::string> json_path;
  /// The labels of the database's own enum type.
  std::vector<std::string> members;
  /// MySQL only.
  std::string collation;
  std::string comment;
  /// SQLite's rowid: it can be a key, and is never drafted.
  bool implicit = false;
  /// A MySQL geometry, which is read as well-known text.
  bool spatial = false;
  /// Part of a foreign key. Only the fields of a resource say so.
  bool refers = false;
};

struct ForeignKey {
  std::vector<std::string> columns;
  std::string target_schema;
  std::string target_table;
  /// Empty means the target's primary key.
  std::vector<std::string> target_columns;
};

struct CatalogTable {
  Identifier schema;
  Identifier name;
  /// Found without naming its schema.
  bool in_default_schema = true;
  bool is_view = false;
  std::string comment;
  std::vector<Field> fields;
  std::vector<std::string> primary_key;
  std::vector<std::vector<std::string>> unique_keys;
  std::vector<ForeignKey> foreign_keys;
};

struct Catalog {
  EngineKind engine = EngineKind::sqlite;
  std::vector<CatalogTable> tables;
};

}  // namespace querygate
