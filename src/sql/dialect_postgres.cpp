#include <algorithm>

#include "sql/dialect.hpp"

// Instants are timestamptz in a session set to UTC. Every number is computed as numeric, because arithmetic on floats
// raises errors at their limits.
namespace querygate {
namespace {

constexpr Dialect::Traits postgres_traits{
    .engine = EngineKind::postgres,
    .quote = '"',
    .placeholder = Placeholder::dollar_number,
    .places_nulls = true,
    .no_table = "",
    .as_text = "CAST($0 AS text)",
    .as_bytes = "CAST($0 AS text) COLLATE \"C\"",
    .as_boolean = "($0 <> 0)",
    .instant_from_micros = "(TIMESTAMPTZ 'epoch' + $0 * INTERVAL '1 microsecond')",
    .has_offset = "$0 ~ '(Z|:.*[+-][0-9:]+)$'",
    .uuid_from_bytes = "CASE WHEN length($0) = 16 THEN CAST(encode($0, 'hex') AS uuid) END",
    .uuid_to_bytes = "decode($0, 'hex')",
};

Pattern postgres_cast(const Value& value, Type type) {
  if (std::holds_alternative<std::int64_t>(value)) return "$0::bigint";
  switch (type) {
    case Type::integer:
    case Type::number:
      return "$0::numeric";
    case Type::boolean:
      return "$0::boolean";
    case Type::date:
      return "$0::date";
    case Type::datetime:
      return "$0::timestamptz";
    case Type::time:
      return "$0::time";
    case Type::uuid:
      return "$0::uuid";
    default:
      return "$0::text";
  }
}

bool is_utc_timestamp(const Field& field) {
  return field.native == Native::timestamp && field.type == Type::datetime && field.stored_zone.is_utc();
}

/// A text past a gigabyte raises an error, so this stops where SQLite's does. The sum is also null if any text is.
Sql short_concat(std::span<const Sql> texts) {
  Sql bytes = sql("0::bigint");
  for (const Sql& text : texts) bytes.add(" + octet_length($0)", text);
  return sql("CASE WHEN $0 <= 16777216 THEN concat($1) END", bytes, Sql::joined(texts, ", "));
}

class PostgresDialect final : public Dialect {
 public:
  PostgresDialect() : Dialect(postgres_traits) {}

  Sql value(const Value& value, Type type) override {
    return sql(postgres_cast(value, type), value.index() == 0 ? sql("NULL") : bind(value));
  }

  [[nodiscard]] Fit fit(const Field& field, Operator op, const Value& value) const override {
    if (is_converted(field)) return Fit::none;
    const bool equality = op == Operator::equal || op == Operator::in;
    if (field.native == Native::member) {
      const auto* label = std::get_if<std::string>(&value);
      return equality && label && std::ranges::count(field.members, *label) > 0 ? Fit::exact : Fit::none;
    }
    if (field.native == Native::padded_text) return equality ? Fit::superset : Fit::none;
    const bool real = field.native == Native::real8 && field.type == Type::number;
    return real || field.native == Native::text || is_utc_timestamp(field) ? Fit::exact : Fit::none;
  }

  // Without a cast, the server gives a parameter the column's own type, be it an enum or citext.
  Sql stored_value(const Field& field, const Value& stored) override {
    return field.native == Native::real8 ? value(stored, field.type) : bind(stored);
  }

  [[nodiscard]] bool sorts_as_stored(const Field& field, Direction /*direction*/, bool /*pages*/) const override {
    return is_utc_timestamp(field) || (field.type == Type::number && !is_converted(field));
  }

  Sql like(const Sql& text, const std::string& pattern, bool bytewise) override {
    // Under the C collation, ILIKE folds ASCII letters only.
    return sql(bytewise ? Pattern("$0 LIKE $1") : Pattern("$0 ILIKE $1"), sql(traits.as_bytes, text),
               value(pattern, Type::string));
  }

  Sql apply(const Function& function, const Node& node, std::span<const Sql> arguments) override {
    return function.name == "concat" ? short_concat(arguments) : Dialect::apply(function, node, arguments);
  }

  Sql shift(const Sql& time, const Zone& zone, bool to_wall) override {
    const Sql named = value(zone.name(), Type::string);
    const Sql utc = sql("'UTC'");
    return sql("CASE WHEN $0 BETWEEN '1000-01-01 BC' AND '200000-01-01' THEN $0 AT TIME ZONE $1 AT TIME ZONE $2 END",
               time, to_wall ? named : utc, to_wall ? utc : named);
  }

 private:
  Sql read_native(const Field& field, const Sql& stored) override {
    switch (field.native) {
      case Native::real4:
      case Native::real8:
        return sql("CAST(CAST($0 AS text) AS numeric)", stored);
      case Native::money:
        return sql("CAST($0 AS numeric)", stored);
      case Native::timestamp:
        return sql("($0 AT TIME ZONE 'UTC')", stored);
      case Native::array:
        return sql("CAST(to_jsonb($0) AS text)", stored);
      case Native::json:
      case Native::padded_text:
        return sql(traits.as_text, stored);
      default:
        return stored;
    }
  }

  Sql read_member(const Field& field, const Sql& stored) override {
    std::vector<Sql> keys;
    keys.reserve(field.json_path.size());
    for (const std::string& key : field.json_path) keys.push_back(value(key, Type::string));
    const Sql document = field.native == Native::json ? stored : sql("CAST($0 AS jsonb)", stored);
    const Sql member = sql(field.type == Type::json ? Pattern("nullif(CAST($0 #> ARRAY[$1] AS text), 'null')")
                                                    : Pattern("$0 #>> ARRAY[$1]"),
                           document, Sql::joined(keys, ", "));
    if (field.native != Native::json)
      return sql("CASE WHEN pg_input_is_valid($0, 'jsonb') THEN $1 END", stored, member);
    // json, unlike jsonb, can hold an escaped NUL, which its operators then refuse.
    return sql(
        "CASE WHEN pg_typeof($0) = 'jsonb'::regtype OR strpos(CAST($0 AS text), chr(92) || 'u0000') = 0 THEN $1 END",
        stored, member);
  }
};

}  // namespace

std::unique_ptr<Dialect> postgres_dialect() { return std::make_unique<PostgresDialect>(); }

}  // namespace querygate
