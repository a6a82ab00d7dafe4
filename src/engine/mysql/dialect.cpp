#include <algorithm>

#include "engine/mysql/engine.hpp"
#include "value/text.hpp"

// MySQL and MariaDB. Instants are DATETIME(6) in a session set to UTC.
namespace querygate::mysql {
namespace {

constexpr Dialect::Traits mysql_traits{
    .quote = '`',
    .placeholder = Placeholder::question,
    .places_nulls = false,
    .no_table = " FROM DUAL",
    .as_text = "CAST($0 AS CHAR)",
    .as_bytes = "CAST(CONVERT($0 USING utf8mb4) AS BINARY)",
    .as_boolean = "$0",
    .instant_from_micros = "(TIMESTAMP '1970-01-01 00:00:00.000000' + INTERVAL $0 MICROSECOND)",
    .has_offset = "$0 REGEXP '(Z|:.*[+-][0-9:]+)$'",
    .uuid_from_bytes =
        "CASE WHEN length($0) = 16 THEN lower(insert(insert(insert(insert(hex($0), 21, 0, '-'), 17, 0, '-'), 13, 0, "
        "'-'), 9, 0, '-')) END",
    .from_hex = "unhex($0)",
    .is_json = "json_valid($0)",
    .matches = "$0 REGEXP $1",
    .without_matches = "regexp_replace($0, $1, '')",
    .validates_json = false,
    .has_numeric_booleans = true,
};

constexpr Dialect::Traits mariadb_traits = [] {
  Dialect::Traits traits = mysql_traits;
  // Inside an aggregate, MariaDB takes the aggregates of a named step for nested ones.
  traits.names_steps_in_aggregates = false;
  // Among two or more windows, MariaDB can pick a shared sort that does not fit. It shares none between windows that
  // start with a key that it cannot see to be constant. One made with `rand()` is not enough.
  traits.window_separator = "(length(uuid()) = 0)";
  return traits;
}();

/// MariaDB's own JSON tests compare texts as they are escaped, and look into nested lists.
constexpr Pattern mariadb_holds =
    "CASE WHEN NOT json_valid($0) THEN NULL WHEN json_type($0) = 'ARRAY' THEN EXISTS (SELECT 1 FROM "
    "JSON_TABLE($0, '$[*]' COLUMNS (e JSON PATH '$')) AS l WHERE CASE WHEN json_type(l.e) IN ('INTEGER', 'DOUBLE') "
    "THEN "
    "json_type($1) IN ('INTEGER', 'DOUBLE') AND CAST(l.e AS DECIMAL(65, 30)) = CAST($1 AS DECIMAL(65, 30)) ELSE "
    "json_type(l.e) = json_type($1) AND CAST(json_unquote(l.e) AS BINARY) = CAST(json_unquote($1) AS BINARY) END) END";

/// Comparing such a column with a character that it cannot hold is an error.
bool has_narrow_charset(const Field& field) {
  return field.native == Native::text && !field.collation.starts_with("utf8mb4");
}

/// A view's column can have the collation of a literal, which a parameter's clashes with, or none at all.
bool is_pinned(const Field& field) { return !field.pinned_collation.text().empty(); }

/// The catalog gives a column that has no collation its character set's binary one.
bool may_lack_collation(const Field& field) { return is_pinned(field) && field.collation.ends_with("_bin"); }

Sql in_own_collation(const Field& field, const Sql& text) {
  return sql("(CONVERT($0 USING utf8mb4) COLLATE $1)", text, Sql::name(field.pinned_collation, '`'));
}

/// The shortest decimal that the FLOAT stands for. The server's own text has six digits, and it can take nine.
Sql shortest_decimal(const Sql& single) {
  const auto with_digits = [&](std::int64_t digits) {
    return sql("round(CAST($0 AS DOUBLE), $1 - floor(log10(abs($0))))", single, Sql::digits(digits - 1));
  };
  return sql(
      "CASE WHEN CAST($1 AS FLOAT) = $0 THEN $1 WHEN abs($0) NOT BETWEEN 1e-14 AND 1e22 THEN CAST($0 AS DOUBLE) "
      "WHEN CAST($2 AS FLOAT) = $0 THEN $2 WHEN CAST($3 AS FLOAT) = $0 THEN $3 ELSE $4 END",
      single, sql("CAST(CAST($0 AS CHAR) AS DOUBLE)", single), with_digits(7), with_digits(8), with_digits(9));
}

bool is_stored_in_utc(const Field& field) {
  if (field.type == Type::date) return field.native == Native::date;
  return field.type == Type::datetime && field.stored_zone.is_utc() && !is_converted(field);
}

class MysqlDialect final : public Dialect {
 public:
  explicit MysqlDialect(const Engine& server)
      : Dialect(server.capabilities, &server == &mariadb ? mariadb_traits : mysql_traits) {}

  Sql value(const Value& value, Type /*type*/) override {
    const Pattern typed = std::visit(Overloaded{
                                         [](std::monostate) { return Pattern("NULL"); },
                                         [](bool) { return Pattern("CAST($0 AS SIGNED)"); },
                                         [](std::int64_t) { return Pattern("CAST($0 AS SIGNED)"); },
                                         [](const Decimal&) { return Pattern("CAST($0 AS DECIMAL(65, 30))"); },
                                         [](double) { return Pattern("CAST($0 AS DOUBLE)"); },
                                         // MySQL types a bare parameter by its place, and may take it for a number.
                                         [](const std::string&) { return Pattern("concat($0)"); },
                                         [](Date) { return Pattern("CAST($0 AS DATE)"); },
                                         [](Instant) { return Pattern("CAST($0 AS DATETIME(6))"); },
                                         // MySQL would first read a bare parameter as a date.
                                         [](TimeOfDay) { return Pattern("CAST(concat($0) AS TIME(6))"); },
                                         [](const Uuid&) { return Pattern("$0"); },
                                     },
                                     value);
    return sql(typed, bind(value));
  }

  [[nodiscard]] Fit fit(const Field& field, Operator op, const Value& value) const override {
    if (is_converted(field)) return Fit::none;
    // A zero date passes the stored test, and reads as null.
    if (is_stored_in_utc(field)) return Fit::superset;
    if (is_pinned(field) && !has_narrow_charset(field)) return Fit::exact;
    if ((op != Operator::equal && op != Operator::in) || may_lack_collation(field)) return Fit::none;
    const auto* text = std::get_if<std::string>(&value);
    if (field.native == Native::member)
      return text && std::ranges::count(field.members, *text) > 0 ? Fit::exact : Fit::none;
    const bool ascii = text && is_ascii(*text);
    return (has_narrow_charset(field) && ascii) || (field.native == Native::uuid && !text) ? Fit::exact : Fit::none;
  }

  // Only a bare parameter takes on a column's character set.
  Sql stored_value(const Field& field, const Value& stored) override {
    if (is_pinned(field) && !has_narrow_charset(field)) return in_own_collation(field, bind(stored));
    return std::holds_alternative<std::string>(stored) ? bind(stored) : value(stored, field.type);
  }

  [[nodiscard]] bool sorts_as_stored(const Field& field, Direction direction, bool pages) const override {
    return !pages && is_stored_in_utc(field) && direction.descending != direction.nulls_first;
  }

  [[nodiscard]] Sql far_end(const Field& field, Direction direction) const override {
    if (is_mariadb() || !field.is_indexed || !is_stored_in_utc(field) || direction.nulls_first) return {};
    return sql(direction.descending ? Pattern("CAST('0000-00-00' AS DATETIME(6))")
                                    : Pattern("CAST('9999-12-31 23:59:59.999999' AS DATETIME(6))"));
  }

  [[nodiscard]] Sql same_stored(const Field& field, const Field& other, const Sql& left,
                                const Sql& right) const override {
    const Field& unsure = may_lack_collation(field) ? field : other;
    if (!may_lack_collation(unsure)) return Dialect::same_stored(field, other, left, right);
    return sql("$0 = $1 COLLATE $2", left, right, Sql::name(unsure.pinned_collation, traits.quote));
  }

  // Text is compared as bytes, whatever the column has become.
  [[nodiscard]] bool coerces(const Field& field) const override {
    return field.native != Native::text && field.native != Native::member && field.native != Native::json;
  }

  [[nodiscard]] Sql exact_text(const Sql& text) const override {
    return sql("CONVERT($0 USING utf8mb4) COLLATE utf8mb4_bin", text);
  }

  Sql like(const Sql& text, const std::string& pattern, bool bytewise) override {
    const Sql exact = exact_text(text);
    if (bytewise) return sql("$0 LIKE $1", exact, parameters.add(pattern));
    // lower() folds more than ASCII, so it only spares most rows the exact test.
    Sql folded = exact;
    for (std::int64_t capital = 'A'; capital <= 'Z'; ++capital) {
      folded = sql("replace($0, char($1 USING utf8mb4), char($2 USING utf8mb4))", folded, Sql::digits(capital),
                   Sql::digits(capital + 32));
    }
    return sql("(lower($0) LIKE lower($2) AND $1 LIKE $2)", exact, folded, parameters.add(lower(pattern)));
  }

  Sql apply(const Function& function, const Node& node, std::span<const Sql> arguments) override {
    if (function.name == "holds" && is_mariadb()) return Sql::fill(mariadb_holds, arguments);
    // Where a square could overflow, MySQL would fail the statement and MariaDB give the largest double.
    constexpr int most_digits = 140;
    if (function.name != "stddev" || node.args[0]->digits <= most_digits)
      return Dialect::apply(function, node, arguments);
    return sql("CASE WHEN max(abs($0)) < 1e140 THEN stddev_samp(CASE WHEN abs($0) < 1e140 THEN $0 END) END",
               sql("CAST($0 AS DOUBLE)", arguments[0]));
  }

  // Many servers have no time-zone tables, so the statement carries the zone's offsets.
  Sql shift(const Sql& time, const Zone& zone, bool to_wall) override {
    constexpr std::int64_t seconds_before_1970 = 62'167'219'200;
    const Instant from = Instant::midnight(Date::of({1800, 1, 1}));
    std::vector<Sql> starts{Sql::digits(0)};
    std::vector<Sql> offsets{Sql::digits(zone.offset_at(from))};
    for (const auto& [at, offset] : zone.transitions(from, Instant::midnight(Date::of({2200, 1, 1})))) {
      starts.push_back(Sql::digits(seconds_before_1970 + at + (to_wall ? 0 : offset)));
      offsets.push_back(Sql::digits(offset));
    }
    const Sql offset = sql("CAST(elt(interval(to_seconds($0), $1), $2) AS SIGNED)", time, Sql::joined(starts, ","),
                           Sql::joined(offsets, ","));
    // Outside the calendar the sum is null, or on MySQL in the year 0.
    return sql(
        "greatest(coalesce($1, CASE year($0) WHEN 9999 THEN TIMESTAMP '9999-12-31 23:59:59.999999' WHEN 1 THEN $2 "
        "END), $2)",
        time, sql(to_wall ? Pattern("$0 + INTERVAL $1 SECOND") : Pattern("$0 - INTERVAL $1 SECOND"), time, offset),
        sql("TIMESTAMP '0001-01-01 00:00:00.000000'"));
  }

  // MySQL 9 takes each null TIME for a new value. As a number, a time keeps its order.
  [[nodiscard]] std::optional<Sql> stand_in(const Node& key, const Sql& text) const override {
    if (is_mariadb() || key.type != Type::time) return std::nullopt;
    return sql("($0 + 0)", text);
  }

  // MariaDB sorts, and then groups, by the first 4,096 bytes. Texts that its collation calls equal have one digest.
  [[nodiscard]] std::optional<Sql> digest(const Node& key, const Sql& text) const override {
    if (!is_mariadb() || !key.long_text) return std::nullopt;
    return sql("sha2(weight_string(CASE WHEN $0 = rtrim($0) THEN rtrim($0) ELSE $0 END), 256)", text);
  }

  [[nodiscard]] Sql cut(const Node& /*output*/, Sql value, std::int64_t length) const override {
    return sql("substr($0, 1, $1)", value, Sql::digits(length));
  }

 private:
  [[nodiscard]] bool is_mariadb() const { return &engine == &mariadb.capabilities; }

  Sql read_native(const Field& field, const Sql& stored) override {
    // The connector does not know the VECTOR type.
    if (field.type == Type::vector && field.native == Native::binary) return sql("CAST($0 AS BINARY)", stored);
    switch (field.native) {
      case Native::real4:
        return shortest_decimal(stored);
      case Native::bits:
        return sql("($0 + 0)", stored);
      case Native::date:
      case Native::timestamp:
      case Native::timestamptz:
        return sql("CASE WHEN month($0) > 0 AND dayofmonth($0) > 0 THEN $0 END", stored);
      case Native::uuid:
      case Native::json:
        return sql(traits.as_text, stored);
      default:
        if (!has_narrow_charset(field)) return is_pinned(field) ? in_own_collation(field, stored) : stored;
        return field.collation.ends_with("_ci") ? sql(traits.as_text, stored)
                                                : sql("(CONVERT($0 USING utf8mb4) COLLATE utf8mb4_bin)", stored);
    }
  }

  // In a column that refuses null, IS NULL finds the zero dates.
  [[nodiscard]] Sql is_null(const Field& field, const Sql& stored) const override {
    return field.has_voids ? sql("$0 <=> NULL", stored) : Dialect::is_null(field, stored);
  }

  Sql read_member(const Field& field, const Sql& stored) override {
    const Sql member = sql("json_extract($0, $1)", with_plain_keys(field, stored), bind_json_path(field));
    return sql(
        "(CONVERT(CASE WHEN NOT json_valid($0) THEN NULL WHEN json_type($1) <> _binary'NULL' THEN $2 END USING "
        "utf8mb4) "
        "COLLATE utf8mb4_bin)",
        stored, member, field.type == Type::json ? member : sql("json_unquote($0)", member));
  }
};

}  // namespace

std::unique_ptr<Dialect> make_dialect(const std::string& /*encoding*/) {
  return std::make_unique<MysqlDialect>(engine);
}

std::unique_ptr<Dialect> make_mariadb_dialect(const std::string& /*encoding*/) {
  return std::make_unique<MysqlDialect>(mariadb);
}

}  // namespace querygate::mysql
