#include <algorithm>

#include "engine/catalog_rows.hpp"
#include "engine/postgres/engine.hpp"
#include "engine/postgres/loophole.hpp"
#include "value/letters.hpp"
#include "value/text.hpp"

// Instants are timestamptz in a session set to UTC. Every number is computed as numeric, because arithmetic on floats
// raises errors at their limits.
namespace querygate::postgres {
namespace {

constexpr Dialect::Traits postgres_traits{
    .quote = '"',
    .placeholder = Placeholder::dollar_number,
    .places_nulls = true,
    .no_table = "",
    .as_text = "CAST($0 AS text)",
    .as_bytes = "CAST($0 AS text) COLLATE \"C\"",
    .as_boolean = "CASE $0 WHEN 0 THEN false WHEN 1 THEN true END",
    .instant_from_micros = "(TIMESTAMPTZ 'epoch' + $0 * INTERVAL '1 microsecond')",
    .has_offset = "$0 COLLATE \"C\" ~ '(Z|:.*[+-][0-9:]+)$'",
    .uuid_from_bytes = "CASE WHEN length($0) = 16 THEN CAST(encode($0, 'hex') AS uuid) END",
    .from_hex = "decode($0, 'hex')",
    .is_json = "pg_input_is_valid($0, 'jsonb')",
    .matches = "CAST($0 AS text) COLLATE \"C\" ~ $1",
    .without_matches = "regexp_replace($0, $1, '', 'g')",
    .spelled_interval = "CAST($0 AS text)",
    .uuid_as_text = "CAST($0 AS text)",
};

Pattern postgres_cast(const Value& value, Type type) {
  if (std::holds_alternative<std::int64_t>(value)) return "$0::bigint";
  switch (type) {
    case Type::integer:
    case Type::number:
    case Type::interval:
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

/// A pattern that matches at least as much, however a locale folds the letters beyond ASCII. Some become two.
std::string for_any_locale(std::string_view pattern) {
  std::string wider;
  bool is_escaped = false;
  for (const std::string_view character : characters_of(pattern)) {
    const bool is_uncertain = is_ascii(character) ? character == "_" && !is_escaped : cases_of(character).size() > 1;
    wider += is_uncertain ? "%" : character;
    is_escaped = !is_escaped && character == "\\";
  }
  return wider;
}

/// In a path, it would also be a place in a list.
bool may_be_number(const std::string& key) { return is_digit(key.back()); }

class PostgresDialect final : public Dialect {
 public:
  explicit PostgresDialect(std::string encoding)
      : Dialect(postgres::engine.capabilities, postgres_traits), encoding_(std::move(encoding)) {}

  [[nodiscard]] Sql column(const Field& field, Sql name) const override {
    return field.enum_name.text().empty() ? name
                                          : sql("CAST($0 AS $1)", name, table_name(field.enum_schema, field.enum_name));
  }

  Sql row_security_guard(const Resource& resource) override {
    const Sql table = value(
        quoted_name(actual(resource.schema).text(), '"') + '.' + quoted_name(resource.table.text(), '"'), Type::string);
    const Sql loophole = resource.is_view ? sql(loophole_in, sql("CAST($0 AS regclass)", table))
                                          : sql("CASE WHEN NOT row_security_active($0) THEN $0 END", table);
    return sql("CAST(coalesce('Row security is not in force: ' || $0, 'true') AS boolean)", loophole);
  }

  Sql value(const Value& value, Type type) override {
    return sql(postgres_cast(value, type), value.index() == 0 ? sql("NULL") : bind(value));
  }

  [[nodiscard]] Fit fit(const Field& field, Operator op, const Value& value) const override {
    if (is_converted(field) || field.lacks_operators) return Fit::none;
    const bool equality = op == Operator::equal || op == Operator::in;
    if (field.notation == Notation::ip_address || field.notation == Notation::ip_network)
      return equality && usual_spelling(field.notation, std::get<std::string>(value)) ? Fit::exact : Fit::none;
    if (field.notation == Notation::mac_address) {
      const auto usual = usual_spelling(field.notation, std::get<std::string>(value));
      return equality && usual && usual->size() == std::string_view("08:00:2b:01:02:03").size() ? Fit::superset
                                                                                                : Fit::none;
    }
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

  // It names the type and the collation, so it stays exact if the column gets others.
  [[nodiscard]] Sql indexed_bytes(const Field& field, const Sql& stored) const override {
    if (field.exact_collation.text().empty()) return {};
    return sql("CAST($0 AS text) COLLATE pg_catalog.$1", stored, Sql::name(field.exact_collation, traits.quote));
  }

  // An index serves only its own collation. In a Turkish one, I and i are different letters.
  Sql like_narrowing(const Field& field, const Sql& stored, const std::string& pattern, bool bytewise) override {
    const Sql text = field.has_trigram_index ? indexed_bytes(field, stored) : Sql();
    if (text.empty()) return {};
    if (bytewise) return sql("$0 LIKE $1", text, value(pattern, Type::string));
    return sql("($0 ILIKE $1 OR lower($2) <> 'i')", text, value(for_any_locale(pattern), Type::string),
               indexed_bytes(field, sql("'I'")));
  }

  Sql apply(const Function& function, const Node& node, std::span<const Sql> arguments) override {
    if (function.parameters.starts_with('j')) {
      // Other JSON may hold what jsonb refuses, such as a NUL or an enormous number.
      const auto* column = node.args[0]->as<ColumnRef>();
      std::vector<Sql> parsed(arguments.begin(), arguments.end());
      parsed[0] = sql(column && column->field->holds_parsed_json
                          ? Pattern("CAST($0 AS jsonb)")
                          : Pattern("CASE WHEN pg_input_is_valid($0, 'jsonb') THEN CAST($0 AS jsonb) END"),
                      arguments[0]);
      return Dialect::apply(function, node, parsed);
    }
    return function.name == "concat" ? short_concat(arguments) : Dialect::apply(function, node, arguments);
  }

  // Without its own operators, citext would be compared as text, which minds case.
  Sql test(Operator op, const Node& node, std::span<const Sql> operands) override {
    const auto is_bare_citext = [](const Expr& side) {
      const auto* column = side->as<ColumnRef>();
      return column && column->field->lacks_operators && column->field->native == Native::text;
    };
    if (node.args[0]->type != Type::string || std::ranges::none_of(node.args, is_bare_citext))
      return test_of(op, operands);
    std::vector<Sql> lowered;
    for (const Sql& operand : operands) lowered.push_back(sql("lower($0)", operand));
    return test_of(op, lowered);
  }

  Sql shift(const Sql& time, const Zone& zone, bool to_wall) override {
    const Sql named = value(zone.name(), Type::string);
    const Sql utc = sql("'UTC'");
    return sql(
        "CASE WHEN $0 BETWEEN '0001-01-01' AND '9999-12-31 23:59:59.999999' THEN "
        "least(greatest($0 AT TIME ZONE $1 AT TIME ZONE $2, '0001-01-01'), '9999-12-31 23:59:59.999999') END",
        time, to_wall ? named : utc, to_wall ? utc : named);
  }

  [[nodiscard]] Sql cut(const Node& output, Sql value, std::int64_t length) const override {
    // Without an encoding, PostgreSQL would cut inside a character.
    if (encoding_ == "SQL_ASCII") return value;
    if (output.type != Type::binary) value = sql("CAST($0 AS text)", value);
    // PostgreSQL computes outputs before it sorts. It knows a stored value's size without unpacking the value.
    const bool is_stored = output.type != Type::json && (output.as<ColumnRef>() || output.as<OutputRef>());
    return sql(is_stored ? Pattern("CASE WHEN octet_length($0) > $1 THEN substr($0, 1, $1) ELSE $0 END")
                         : Pattern("substr($0, 1, $1)"),
               value, Sql::digits(length));
  }

  // The server takes an unknown limit for a tenth of the rows, and would then keep no plan for a prepared statement.
  void finish(const Select& select, Sql& text) override {
    if (select.limit) text.add(" LIMIT $0", Sql::digits(*select.limit));
    if (select.offset > 0) text.add(" OFFSET $0", parameters.add(select.offset));
  }

 private:
  Sql read_native(const Field& field, const Sql& stored) override {
    switch (field.native) {
      case Native::real4:
      case Native::real8:
        return sql("CAST(CAST($0 AS text) AS numeric)", stored);
      case Native::interval:
        return sql("CAST(extract(epoch FROM $0) AS numeric)", stored);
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

  // A cast would add a mask to a single address, which PostgreSQL otherwise shows without one.
  Sql read_as_text(const Field& field, const Sql& stored) override {
    return sql(field.notation == Notation::ip_address ? Pattern("abbrev($0)") : traits.as_text, stored);
  }

  Sql is_unreadable(const Field& field, const Sql& stored) override {
    return field.has_voids && !is_converted(field) ? sql("$0 = 'NaN'", stored) : Dialect::is_unreadable(field, stored);
  }

  /// json, unlike jsonb, can hold escapes that stand for no character here, and its operators then refuse the whole
  /// document. Escaped backslashes are respelled first, so that what follows one is not taken for an escape.
  Sql without_bad_escapes(const Sql& document) {
    std::string bad = R"(\\u0000|\\ud[89ab]..(?!\\ud[c-f])|(?<!\\ud[89ab]..)\\ud[c-f]..)";
    if (encoding_ == "LATIN1") bad = R"(\\u0000|\\u(?!00)....)";
    if (encoding_ == "SQL_ASCII") bad = R"(\\u0000|\\u(?!00[0-7])....)";
    const auto text = [&](const std::string& plain) { return value(plain, Type::string); };
    return sql("CAST(regexp_replace(replace(CAST($0 AS text), $1, $2), $3, $4, 'gi') AS json)", document, text(R"(\\)"),
               text(R"(\u005c)"), text(bad), text(encoding_.empty() ? R"(\\ufffd)" : "?"));
  }

  Sql read_member(const Field& field, const Sql& stored) override {
    std::vector<Sql> keys;
    keys.reserve(field.json_path.size());
    for (const std::string& key : field.json_path) keys.push_back(value(key, Type::string));
    const auto member_of = [&](const Sql& document) {
      // This is how an index on a member is usually written.
      if (field.keys_only || (field.type != Type::json && std::ranges::none_of(field.json_path, may_be_number))) {
        Sql member = document;
        for (const Sql& key : keys) member.add(&key == &keys.back() ? Pattern(" ->> $0") : Pattern(" -> $0"), key);
        return sql("($0)", member);
      }
      return sql(field.type == Type::json ? Pattern("nullif(CAST($0 #> ARRAY[$1] AS text), 'null')")
                                          : Pattern("$0 #>> ARRAY[$1]"),
                 document, Sql::joined(keys, ", "));
    };
    if (field.holds_parsed_json) return member_of(stored);
    if (field.native != Native::json)
      return sql("CASE WHEN $0 THEN $1 END", sql(traits.is_json, stored), member_of(sql("CAST($0 AS jsonb)", stored)));
    return sql("CASE WHEN strpos(CAST($0 AS text), chr(92) || 'u') = 0 THEN $1 ELSE $2 END", stored, member_of(stored),
               member_of(without_bad_escapes(stored)));
  }

  std::string encoding_;
};

}  // namespace

std::unique_ptr<Dialect> make_dialect(const std::string& encoding) {
  return std::make_unique<PostgresDialect>(encoding);
}

}  // namespace querygate::postgres
