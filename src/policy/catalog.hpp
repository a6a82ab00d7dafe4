#pragma once

#include <string>
#include <vector>

#include "policy/capabilities.hpp"
#include "value/notation.hpp"
#include "value/zone.hpp"

namespace querygate {

/// A name as the database's own catalog spells it. It is the only run-time text that can become SQL.
class Identifier {
 public:
  Identifier() = default;
  static Identifier from_catalog(std::string text) { return Identifier(std::move(text)); }
  /// Stands for the schema of whichever tenant asks. Its text is for messages, and never becomes SQL.
  static Identifier callers_schema(std::string shown) { return Identifier(std::move(shown), true); }
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] bool is_callers() const { return is_callers_; }
  bool operator==(const Identifier&) const = default;

 private:
  explicit Identifier(std::string text, bool is_callers = false) : text_(std::move(text)), is_callers_(is_callers) {}
  std::string text_;
  bool is_callers_ = false;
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

enum class StoredAs : std::uint8_t {
  iso,
  unix_seconds,
  unix_milliseconds,
  unix_microseconds,
  unix_nanoseconds,
  core_data,
  julian_day
};
template <>
struct Spelling<StoredAs> {
  static constexpr auto words = std::to_array<std::string_view>(
      {"iso", "unix_seconds", "unix_milliseconds", "unix_microseconds", "unix_nanoseconds", "core_data", "julian_day"});
};

/// A column of a table, or one member of a JSON column, with the policy's overrides applied.
struct Field {
  Identifier name;
  Type type = Type::string;
  Native native = Native::text;
  bool nullable = true;
  /// The most digits before the decimal point, where the type bounds them.
  int digits = 309;
  /// The digits after the point of a decimal, on an engine with `has_fixed_decimals`.
  int scale = 0;
  StoredAs stored_as = StoredAs::iso;
  Zone stored_zone;
  /// The stored number counts units of so many decimal places, as cents do with 2.
  int minor_units = 0;
  /// The keys that lead to a member of a JSON column.
  std::vector<std::string> json_path;
  /// No key of `json_path` may be taken as a place in a list.
  bool keys_only = false;
  /// The members of a struct, which have types of their own.
  std::vector<Field> parts;
  /// `json_path` as the catalog spells it, if it leads to one of those. That is then read like a column.
  std::vector<Identifier> part_names;
  /// The labels of the database's own enum type.
  std::vector<std::string> members;
  /// Empty where collations mix, or where this is a default one that gives way. See `Collations`.
  std::string collation;
  std::string comment;
  /// The engine's own row number. It can be a key, and is never drafted.
  bool implicit = false;
  /// A geometry, which is read as well-known text.
  bool spatial = false;
  /// Part of a foreign key. Only the fields of a resource say so.
  bool refers = false;
  /// The database does not enforce the type, so a row may hold anything.
  bool loose = false;
  /// The database stores it as a parsed document or a list, so its text is always valid JSON.
  bool holds_parsed_json = false;
  /// The type itself has values that stand for none, such as a zero date or NaN.
  bool has_voids = false;
  /// The most characters of a text, or bytes of a binary value, where the catalog says.
  std::int64_t width = 0;
  Notation notation = Notation::none;
  /// A collation that the statement must name, because the column's own cannot be relied on.
  Identifier pinned_collation;
  /// The column's collation, if texts are equal under it only when their bytes are.
  Identifier exact_collation;
  /// Some index has it. Only an engine whose `far_end` needs this says so.
  bool is_indexed = false;
  /// An index can find the rows that hold a piece of text.
  bool has_trigram_index = false;
  /// The enum beneath a domain, which has no operators of its own.
  Identifier enum_schema;
  Identifier enum_name;
  /// The type is in a schema that this account may not use.
  bool lacks_operators = false;
  /// For the operator, if most of a sample of its values do not fit the policy's reading: the cause and the remedy.
  std::string misreading;
  /// The table gained it while the gate ran.
  bool is_new = false;
  /// It became another kind of type while the gate ran, so no condition that was written for it may be trusted.
  bool retyped = false;

  bool operator==(const Field&) const = default;
};

constexpr bool is_textual(Native native) {
  return native == Native::text || native == Native::padded_text || native == Native::untyped;
}
/// The member of a JSON column, or of one of its members, at these keys. It is read as text.
Field json_member(const Field& document, const std::vector<std::string>& keys);
/// The member of a struct at these keys, with its own type, if it is a single value.
std::optional<Field> struct_member(const Field& document, const std::vector<std::string>& keys);
inline bool is_json_member(const Field& field) { return !field.json_path.empty() && field.part_names.empty(); }
/// A key that every engine's JSON paths can hold.
bool is_plain_json_key(const std::string& key);
/// Whether the column holds its value as something else, so that reading it can fail and give null.
bool is_converted(const Field& field);
/// A column of numbers in which a row may hold text, which then reads as null.
bool is_loose_number(const Field& field);
/// Whether a row can hold something that the column's type has no value for, and that a plan so reads as null.
bool may_not_fit(const Field& field);
/// Both hold text, and the policy reads only one of them as another type. A relation then matches the stored texts.
bool share_stored_text(const Field& a, const Field& b);

struct ForeignKey {
  std::vector<std::string> columns;
  std::string target_schema;
  std::string target_table;
  /// Empty means the target's primary key.
  std::vector<std::string> target_columns;
  bool operator==(const ForeignKey&) const = default;
};

/// What the database's own row security does to this account's view of a table.
struct RowSecurity {
  /// It is turned on, though it may not bind this account.
  bool enabled = false;
  /// The table has rows, and its policies choose among them.
  bool filters = false;
  /// Why the policies cannot give this account its rows. Empty if they can.
  std::string obstacle;
  /// Its policies decide on every row that the account reads here. For a view, that holds of each table beneath it.
  bool binds = false;
  /// Why not, if there is more to say than that it is not enabled.
  std::string loophole;
  /// It binds, and has a policy that admits every row.
  bool is_open = false;
  bool operator==(const RowSecurity&) const = default;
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
  /// An extension of the database made it.
  bool of_extension = false;
  RowSecurity row_security;
  /// Why it has no fields, if the engine says.
  std::string fault;
  bool operator==(const CatalogTable&) const = default;
};

struct Catalog {
  /// The server says which engine it is, which its URL may not.
  const Capabilities* engine = &no_engine;
  std::vector<CatalogTable> tables;
  /// The database's encoding as `can_encode` names it, or empty for UTF-8.
  std::string encoding;
  /// What `Identifier::callers_schema` stands for in `tables`.
  Identifier tenant_schema;
};

}  // namespace querygate
