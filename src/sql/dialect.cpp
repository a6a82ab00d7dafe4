#include "sql/dialect.hpp"

#include <algorithm>
#include <limits>

namespace querygate {
namespace {

/// A way to store an instant as a number.
struct TimeCount {
  StoredAs stored_as;
  /// The years 1 to 9999, or what 64 bits hold of them.
  Pattern in_range;
  Pattern to_micros;
  std::int64_t per_day;
  /// The count's zero, in days since 1970.
  std::int64_t first_day = 0;
};

constexpr auto time_counts = std::to_array<TimeCount>({
    {StoredAs::unix_seconds, "$0 BETWEEN -62135596800 AND 253402300799", "round($0 * 1000000.0)", 86'400},
    {StoredAs::unix_milliseconds, "$0 BETWEEN -62135596800000 AND 253402300799999", "round($0 * 1000.0)", 86'400'000},
    {StoredAs::unix_microseconds, "$0 BETWEEN -62135596800000000 AND 253402300799999999", "floor($0)", micros_per_day},
    {StoredAs::unix_nanoseconds, "$0 BETWEEN -9000000000000000000 AND 9000000000000000000", "floor($0 / 1000)",
     micros_per_day * 1000},
    {StoredAs::core_data, "$0 BETWEEN -63113904000 AND 252423993599", "(round($0 * 1000000.0) + 978307200000000)",
     86'400, 11'323},
    {StoredAs::julian_day, "$0 BETWEEN 1721425.5 AND 5373484.4999", "(round(($0 - 2440587.5) * 86400000) * 1000)", 1,
     -2'440'587},
});

const TimeCount& time_count_of(const Field& field) {
  return *std::ranges::find(time_counts, field.stored_as, &TimeCount::stored_as);
}

const Function& conversion_to(Type type) {
  switch (type) {
    case Type::integer:
      return builtin("to_integer", "s");
    case Type::number:
    case Type::interval:
      return builtin("to_number", "s");
    case Type::boolean:
      return builtin("text_to_boolean");
    case Type::date:
      return builtin("to_date", "s");
    case Type::datetime:
      return builtin("to_datetime", "s");
    case Type::time:
      return builtin("text_to_time");
    case Type::uuid:
      return builtin("text_to_uuid");
    default:
      return builtin("to_string", "s");
  }
}

}  // namespace

Sql Dialect::table_name(const Identifier& schema, const Identifier& table) const {
  Sql name = Sql::name(table, traits.quote);
  return schema.text().empty() ? name : sql("$0.$1", Sql::name(actual(schema), traits.quote), name);
}

Sql Dialect::row_security_guard(const Resource& /*resource*/) {
  throw std::logic_error("a scope relies on row security, and the engine has none");
}

Sql Dialect::constant(const Value& value, Type type) {
  return type == Type::binary ? sql(traits.from_hex, this->value(value, Type::string)) : this->value(value, type);
}

Sql Dialect::read(const Field& field, const Sql& stored) {
  if (field.spatial) return sql(traits.as_text, sql("ST_AsText($0)", stored));
  if (is_json_member(field)) return read_text(field, read_member(field, stored));
  if (field.minor_units > 0) return read_minor_units(field, stored);
  if (field.stored_as != StoredAs::iso) return read_count(field, stored);
  if (field.type == Type::uuid && field.native == Native::binary) return sql(traits.uuid_from_bytes, stored);
  if (is_converted(field)) return read_text(field, read_native(field, stored));
  if (field.type == Type::string && field.native != Native::text) return read_as_text(field, stored);
  Sql value = read_native(field, stored);
  if (field.type == Type::boolean && field.native != Native::boolean) return sql(traits.as_boolean, value);
  if (field.type == Type::date && field.native == Native::timestamp)
    return sql(engine.sql_for(builtin("date_of")), value);
  return field.stored_zone.is_utc() ? value : shift(value, field.stored_zone, false);
}

Sql Dialect::read_text(const Field& field, const Sql& text) {
  Sql value = sql(engine.sql_for(conversion_to(field.type)), text);
  if (field.stored_zone.is_utc()) return value;
  return sql("CASE WHEN $0 THEN $1 ELSE $2 END", sql(traits.has_offset, text), value,
             shift(value, field.stored_zone, false));
}

// Where the column can hold text, a count may stand beside an ISO date, as when a SQL default wrote some rows.
Sql Dialect::read_count(const Field& field, const Sql& stored) {
  const TimeCount& unit = time_count_of(field);
  const Sql count = is_textual(field.native) ? sql(engine.sql_for(conversion_to(Type::number)), stored) : stored;
  Sql value = sql("CASE WHEN $0 THEN $1 END", sql(unit.in_range, count),
                  sql(traits.instant_from_micros, sql(unit.to_micros, count)));
  if (field.type == Type::date) value = sql(engine.sql_for(builtin("date_of")), value);
  return field.loose || is_textual(field.native) ? sql("coalesce($0, $1)", value, read_text(field, stored)) : value;
}

// Where decimals are doubles, only a division gives the double nearest to the amount.
Sql Dialect::read_minor_units(const Field& field, const Sql& stored) const {
  Sql zeros;
  for (int place = 1; place < field.minor_units; ++place) zeros.add("0");
  if (!engine.has_loose_types) return sql("($0 * 0.$1$2)", stored, zeros, Sql::digits(1));
  return sql("($0 / 10$1.0)", sql(engine.sql_for(builtin("stored_number")), stored), zeros);
}

Sql Dialect::stored_date(const Field& field, Date date) {
  if (field.stored_as == StoredAs::iso)
    return is_textual(field.native) ? value(spell(date), Type::string) : value(date, Type::date);
  const TimeCount& unit = time_count_of(field);
  const std::int64_t most_days = std::numeric_limits<std::int64_t>::max() / unit.per_day;
  return value(std::clamp(date.days - unit.first_day, -most_days, most_days) * unit.per_day, Type::integer);
}

Sql Dialect::is_document(const Field& field, const Sql& stored) const {
  return field.native == Native::json && traits.validates_json ? sql("1 = 1") : sql(traits.is_json, stored);
}

Sql Dialect::is_absent(const Field& field, const Sql& stored) {
  if (!is_json_member(field)) return is_null(field, stored);
  return sql("($0 IS NULL OR $1 AND ($2) IS NULL)", stored, is_document(field, stored), read_member(field, stored));
}

Sql Dialect::is_misfit(const Field& field, const Sql& stored) {
  return sql("NOT ($0) AND $1", is_absent(field, stored), is_unreadable(field, stored));
}

Sql Dialect::is_unreadable(const Field& field, const Sql& stored) {
  // Where a boolean is a number, a plan gets any other number as it is.
  return sql(traits.has_numeric_booleans && field.type == Type::boolean ? Pattern("coalesce($0, 2) NOT IN (0, 1)")
                                                                        : Pattern("($0) IS NULL"),
             read(field, stored));
}

Sql Dialect::same_stored(const Field& /*field*/, const Field& /*other*/, const Sql& left, const Sql& right) const {
  return sql("$0 = $1", left, right);
}

Sql Dialect::apply(const Function& function, const Node& /*node*/, std::span<const Sql> arguments) {
  return Sql::fill(engine.sql_for(function), arguments);
}

Sql Dialect::test(Operator op, const Node& /*node*/, std::span<const Sql> operands) { return test_of(op, operands); }

bool Dialect::coerces(const Field& field) const {
  return field.native == Native::date || field.native == Native::timestamp || field.native == Native::timestamptz;
}

void Dialect::finish(const Select& select, Sql& text) {
  if (select.limit || select.offset > 0)
    text.add(" LIMIT $0", parameters.add(select.limit.value_or(std::int64_t{1} << 62U)));
  if (select.offset > 0) text.add(" OFFSET $0", parameters.add(select.offset));
}

Sql Dialect::bind(const Value& value) {
  return parameters.add(std::visit(Overloaded{
                                       [](const Decimal& number) -> Binding { return number.digits; },
                                       [](Date date) -> Binding { return spell(date); },
                                       [](Instant instant) -> Binding { return spell_wall(clamp(instant)); },
                                       [](TimeOfDay time) -> Binding { return spell(time); },
                                       [](const Uuid& uuid) -> Binding { return uuid.text; },
                                       [](const auto& plain) -> Binding { return plain; },
                                   },
                                   value));
}

}  // namespace querygate
