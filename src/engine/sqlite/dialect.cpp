#include "engine/sqlite/engine.hpp"
#include "value/letters.hpp"
#include "value/text.hpp"

// Dates are ISO text, and instants are microseconds since 1970. extension.hpp lists the `qg_` functions.
namespace querygate::sqlite {
namespace {

constexpr Dialect::Traits sqlite_traits{
    .quote = '"',
    .placeholder = Placeholder::question_number,
    .places_nulls = true,
    .no_table = "",
    .as_text = "CAST($0 AS TEXT)",
    .as_bytes = "CAST($0 AS TEXT) COLLATE BINARY",
    .as_boolean = "qg_boolean($0)",
    .instant_from_micros = "CAST($0 AS INTEGER)",
    .has_offset = "($0 GLOB '*[ZzC]' OR $0 GLOB '*:*[+-]*')",
    .uuid_from_bytes = "qg_uuid($0)",
    .from_hex = "qg_unhex($0)",
    .is_json = "json_valid($0)",
    .validates_json = false,
    .has_numeric_booleans = true,
    .like_folds_case = true,
    .driver_knows_types = true,
};

/// GLOB is the only pattern match that minds case.
std::string glob_of(std::string_view like) {
  std::string glob;
  for (std::size_t i = 0; i < like.size(); ++i) {
    const bool escaped = like[i] == '\\' && i + 1 < like.size();
    const char c = like[escaped ? ++i : i];
    if (!escaped && (c == '%' || c == '_')) {
      glob += c == '%' ? '*' : '?';
    } else if (c == '*' || c == '?' || c == '[') {
      glob += {'[', c, ']'};
    } else {
      glob += c;
    }
  }
  return glob;
}

/// The start that SQLite's own LIKE, which knows the case of ASCII letters only, matches as ours does.
std::string_view plain_start(std::string_view like) {
  std::size_t end = 0;
  while (end < like.size() && like[end] != '%' && like[end] != '_' && is_ascii(like.substr(end, 1)))
    end += like[end] == '\\' ? 2 : 1;
  return like.substr(0, end);
}

class SqliteDialect final : public Dialect {
 public:
  SqliteDialect() : Dialect(sqlite::engine.capabilities, sqlite_traits) {}

  [[nodiscard]] Sql column(const Field& field, Sql name) const override {
    if (!field.pinned_collation.text().empty())
      name.add(" COLLATE $0", Sql::name(field.pinned_collation, traits.quote));
    return name;
  }

  Sql value(const Value& value, Type /*type*/) override {
    if (value.index() == 0) return sql("NULL");
    if (const auto* instant = std::get_if<Instant>(&value)) return parameters.add(instant->micros);
    if (const auto* exact = std::get_if<Decimal>(&value)) return parameters.add(parse_real(exact->digits).value_or(0));
    return bind(value);
  }

  [[nodiscard]] Fit fit(const Field& /*field*/, Operator /*op*/, const Value& /*value*/) const override {
    return Fit::none;
  }
  Sql stored_value(const Field& field, const Value& stored) override { return value(stored, field.type); }

  [[nodiscard]] bool sorts_as_stored(const Field& /*field*/, Direction /*direction*/, bool /*pages*/) const override {
    return false;
  }

  // A column that no longer converts digits to numbers would fail to match rows that a scope must find.
  [[nodiscard]] bool coerces(const Field& field) const override {
    return is_numeric(field.type) && !is_converted(field) && !field.implicit;
  }

  Sql like(const Sql& text, const std::string& pattern, bool bytewise) override {
    return bytewise ? sql("$0 GLOB $1", text, parameters.add(glob_of(pattern)))
                    : sql("qg_like(CAST($0 AS TEXT), $1)", text, parameters.add(fold_beyond_ascii(pattern)));
  }

  /// Only SQLite's own LIKE can search an index. It gets the part of the pattern that takes no time to match.
  Sql like_narrowing(const Field& /*field*/, const Sql& stored, const std::string& pattern, bool bytewise) override {
    return bytewise ? Sql()
                    : sql("$0 LIKE $1 ESCAPE '\\'", stored, parameters.add(std::string(plain_start(pattern)) + "%"));
  }

  Sql search(const Sql& text, const std::string& plain, const std::string& /*encoding*/) override {
    return sql("qg_position(qg_without_accents(CAST($0 AS TEXT)), $1) > 0", text, parameters.add(plain));
  }

  Sql shift(const Sql& time, const Zone& zone, bool to_wall) override {
    return sql(to_wall ? Pattern("qg_to_wall($0, $1)") : Pattern("qg_from_wall($0, $1)"), time,
               parameters.add(zone.name()));
  }

 private:
  Sql read_native(const Field& field, const Sql& stored) override {
    return is_loose_number(field) ? sql(engine.sql_for(builtin("stored_number")), stored) : stored;
  }

  Sql is_unreadable(const Field& field, const Sql& stored) override {
    if (is_converted(field) || field.type == Type::boolean) return Dialect::is_unreadable(field, stored);
    if (field.type == Type::integer) return sql("typeof($0) <> 'integer'", stored);
    if (is_quantity(field.type)) return sql("typeof($0) IN ('text', 'blob')", stored);
    if (field.type == Type::binary) return sql("typeof($0) <> 'blob'", stored);
    const bool as_stored = field.type == Type::string && field.native == Native::text;
    return sql(as_stored ? Pattern("typeof($0) <> 'text'") : Pattern("typeof($0) = 'blob'"), stored);
  }

  Sql read_member(const Field& field, const Sql& stored) override {
    const Sql path = bind_json_path(field);
    const Sql document = with_plain_keys(field, stored);
    if (field.type == Type::json)
      return sql("CASE WHEN json_valid($0) THEN nullif($0 -> $1, 'null') END", document, path);
    return sql(
        "CASE WHEN json_valid($0) THEN CASE WHEN json_type($0, $1) = 'text' THEN $0 ->> $1 ELSE nullif($0 -> $1, "
        "'null') END END",
        document, path);
  }
};

}  // namespace

std::unique_ptr<Dialect> make_dialect(const std::string& /*encoding*/) { return std::make_unique<SqliteDialect>(); }

}  // namespace querygate::sqlite
