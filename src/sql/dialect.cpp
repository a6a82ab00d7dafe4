#include "sql/dialect.hpp"

namespace querygate {
namespace {

bool is_textual(Native native) {
  return native == Native::text || native == Native::padded_text || native == Native::untyped;
}

const Function& conversion_to(Type type) {
  switch (type) {
    case Type::integer:
      return builtin("to_integer", "s");
    case Type::number:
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

bool is_converted(const Field& field) {
  if (!field.json_path.empty() || field.stored_as != StoredAs::iso) return true;
  if (field.type == Type::uuid && field.native == Native::binary) return true;
  return is_textual(field.native) && is_comparable(field.type) && field.type != Type::string &&
         field.type != Type::untyped;
}

Sql Dialect::table_name(const Identifier& schema, const Identifier& table) const {
  Sql name = Sql::name(table, traits.quote);
  return schema.text().empty() ? name : sql("$0.$1", Sql::name(schema, traits.quote), name);
}

Sql Dialect::read(const Field& field, const Sql& stored) {
  if (field.spatial) return sql(traits.as_text, sql("ST_AsText($0)", stored));
  if (!field.json_path.empty()) return read_text(field, read_member(field, stored));
  if (field.stored_as != StoredAs::iso) return read_count(field, stored);
  if (field.type == Type::uuid && field.native == Native::binary) return sql(traits.uuid_from_bytes, stored);
  if (is_converted(field)) return read_text(field, read_native(field, stored));
  if (field.type == Type::string && field.native != Native::text) return sql(traits.as_text, stored);
  if (field.type == Type::boolean && field.native != Native::boolean) return sql(traits.as_boolean, stored);
  Sql value = read_native(field, stored);
  if (field.type == Type::date && field.native == Native::timestamp)
    return sql(builtin("date_of").on(traits.engine), value);
  return field.stored_zone.is_utc() ? value : shift(value, field.stored_zone, false);
}

Sql Dialect::read_text(const Field& field, const Sql& text) {
  Sql value = sql(conversion_to(field.type).on(traits.engine), text);
  if (field.stored_zone.is_utc()) return value;
  return sql("CASE WHEN $0 THEN $1 ELSE $2 END", sql(traits.has_offset, text), value,
             shift(value, field.stored_zone, false));
}

// The bounds are the years 1 and 9999.
Sql Dialect::read_count(const Field& field, const Sql& stored) const {
  const auto within = [&](Pattern range, Pattern micros) {
    return sql("CASE WHEN $0 THEN $1 END", sql(range, stored), sql(traits.instant_from_micros, sql(micros, stored)));
  };
  Sql instant;
  if (field.stored_as == StoredAs::unix_seconds) {
    instant = within("$0 BETWEEN -62135596800 AND 253402300799", "round($0 * 1000000.0)");
  } else if (field.stored_as == StoredAs::unix_milliseconds) {
    instant = within("$0 BETWEEN -62135596800000 AND 253402300799999", "round($0 * 1000.0)");
  } else {
    instant = within("$0 BETWEEN 1721425.5 AND 5373484.4999", "(round(($0 - 2440587.5) * 86400000) * 1000)");
  }
  return field.type == Type::date ? sql(builtin("date_of").on(traits.engine), instant) : instant;
}

Sql Dialect::stored_date(const Field& field, Date date) {
  switch (field.stored_as) {
    case StoredAs::unix_seconds:
      return value(date.days * 86'400, Type::integer);
    case StoredAs::unix_milliseconds:
      return value(date.days * 86'400'000, Type::integer);
    case StoredAs::julian_day:
      return value(date.days + 2'440'587, Type::integer);
    case StoredAs::iso:
      break;
  }
  return is_textual(field.native) ? value(spell(date), Type::string) : value(date, Type::date);
}

Sql Dialect::apply(const Function& function, const Node& /*node*/, std::span<const Sql> arguments) {
  return Sql::fill(function.on(traits.engine), arguments);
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

Sql Dialect::bind_json_path(const Field& field) {
  std::string path = "$";
  for (const std::string& key : field.json_path) path += ".\"" + key + '"';
  return parameters.add(std::move(path));
}

}  // namespace querygate
