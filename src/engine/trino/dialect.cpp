#include "engine/trino/engine.hpp"
#include "tree/expr.hpp"
#include "value/text.hpp"

// Instants are timestamp(6) in a session set to UTC, and uuids are text. Parameters stay `?N` here: the engine's
// literal encoder fills them in, which is why one may follow a type's name.
namespace querygate::trino {
namespace {

constexpr Dialect::Traits trino_traits{
    .quote = '"',
    .placeholder = Placeholder::question_number,
    .places_nulls = true,
    .no_table = "",
    // A char keeps its padding in a cast.
    .as_text = "trim(TRAILING ' ' FROM CAST($0 AS varchar))",
    .as_bytes = "$0",
    .as_boolean = "CASE $0 WHEN 0 THEN false WHEN 1 THEN true END",
    .instant_from_micros = "CAST(from_unixtime_nanos(try_cast($0 AS decimal(19, 0)) * 1000) AS timestamp(6))",
    .has_offset = "regexp_like($0, '(Z|:.*[+-][0-9:]+)\\z')",
    .uuid_from_bytes = "CAST(try_cast($0 AS uuid) AS varchar)",
    .from_hex = "from_hex($0)",
    .is_json = "try(json_parse($0)) IS NOT NULL",
    .matches = "regexp_like($0, $1)",
    .without_matches = "regexp_replace($0, $1)",
    .correlates_in_left_joins = false,
};

constexpr int decimal_digits = 38;
constexpr int bigint_digits = 18;
/// A product with more decimals would leave too few of the 38 digits for its whole part, so it is a double.
constexpr int most_exact_decimals = 18;

Pattern trino_null(Type type) {
  switch (type) {
    case Type::integer:
    case Type::number:
    case Type::interval:
      return "CAST(NULL AS tinyint)";
    case Type::boolean:
      return "CAST(NULL AS boolean)";
    case Type::date:
      return "CAST(NULL AS date)";
    case Type::datetime:
      return "CAST(NULL AS timestamp(6))";
    case Type::time:
      return "CAST(NULL AS time(6))";
    default:
      return "CAST(NULL AS varchar)";
  }
}

std::vector<Sql> each_as(Pattern pattern, std::span<const Sql> operands) {
  std::vector<Sql> converted;
  converted.reserve(operands.size());
  for (const Sql& operand : operands) converted.push_back(sql(pattern, operand));
  return converted;
}

/// Computes in the narrowest type that cannot overflow, since wide decimals and `try` are slow.
Sql arithmetic(Pattern pattern, const Node& node, std::span<const Sql> operands) {
  if (node.inexact || node.scale > most_exact_decimals)
    return Sql::fill(pattern, each_as("CAST($0 AS double)", operands));
  if (node.scale == 0 && node.digits <= bigint_digits)
    return Sql::fill(pattern, each_as("CAST($0 AS bigint)", operands));
  const Sql exact = node.scale == 0 ? Sql::fill(pattern, each_as("CAST($0 AS decimal(38, 0))", operands))
                                    : Sql::fill(pattern, operands);
  return node.digits + node.scale <= decimal_digits ? exact : sql("try($0)", exact);
}

/// Whether a pattern would write a large argument twice. Nested, such patterns grow faster than Trino can plan them.
bool repeats_much(Pattern pattern, const Node& node) {
  constexpr std::size_t small_weight = 6;
  for (std::size_t i = 0; i < node.args.size(); ++i) {
    const std::string name = '$' + std::to_string(i);
    if (node.args[i]->weight > small_weight && pattern.text().find(name) != pattern.text().rfind(name)) return true;
  }
  return false;
}

/// Fills a pattern through a lambda, so that each argument is written and computed once.
Sql fill_once(Pattern pattern, std::span<const Sql> arguments) {
  std::vector<Sql> fields;
  while (fields.size() < arguments.size()) fields.push_back(sql("r[$0]", Sql::digits(std::ssize(fields) + 1)));
  return sql("transform(ARRAY[ROW($0)], r -> $1)[1]", Sql::joined(arguments, ", "), Sql::fill(pattern, fields));
}

class TrinoDialect final : public Dialect {
 public:
  TrinoDialect() : Dialect(trino::engine.capabilities, trino_traits) {}

  Sql value(const Value& value, Type type) override {
    if (value.index() == 0) return sql(trino_null(type));
    const Pattern typed = std::visit(Overloaded{
                                         // Bare digits would be a column's number in GROUP BY.
                                         [](std::int64_t) { return Pattern("CAST($0 AS bigint)"); },
                                         [](const Decimal& number) {
                                           const bool fits =
                                               number.whole_digits() + number.fraction_digits() <= decimal_digits;
                                           return fits ? Pattern("DECIMAL $0") : Pattern("DOUBLE $0");
                                         },
                                         [](Date) { return Pattern("DATE $0"); },
                                         [](Instant) { return Pattern("CAST($0 AS timestamp(6))"); },
                                         [](TimeOfDay) { return Pattern("CAST($0 AS time(6))"); },
                                         [](const auto&) { return Pattern("$0"); },
                                     },
                                     value);
    return sql(typed, bind(value));
  }

  // A test of the stored column reaches the connector, which prunes partitions and files by it.
  [[nodiscard]] Fit fit(const Field& field, Operator op, const Value& /*value*/) const override {
    if (is_converted(field)) return Fit::none;
    const bool equality = op == Operator::equal || op == Operator::in;
    if (field.type == Type::string) return field.native == Native::padded_text && equality ? Fit::superset : Fit::none;
    if (field.type == Type::uuid) return equality ? Fit::exact : Fit::none;
    // Reading rounds what is finer than a microsecond. A coarser timestamp is better served by a range of days.
    const bool instant =
        field.native == Native::timestamptz ? field.scale <= 6 : field.native == Native::timestamp && field.scale == 6;
    return instant && field.type == Type::datetime && field.stored_zone.is_utc() ? Fit::exact : Fit::none;
  }

  Sql stored_value(const Field& field, const Value& stored) override {
    if (field.type == Type::uuid) return sql("UUID $0", bind(stored));
    return sql(field.native == Native::timestamptz ? Pattern("with_timezone($0, 'UTC')") : Pattern("$0"),
               value(stored, field.type));
  }

  [[nodiscard]] bool sorts_as_stored(const Field& /*field*/, Direction /*direction*/, bool /*pages*/) const override {
    return false;
  }

  Sql like(const Sql& text, const std::string& pattern, bool bytewise) override {
    const auto matches = [&](const Sql& subject, std::string like) {
      return sql("$0 LIKE $1 ESCAPE '\\'", subject, parameters.add(std::move(like)));
    };
    if (bytewise) return matches(text, pattern);
    // `lower` folds more than ASCII, and is much faster than `translate`. So the exact test is for other text only.
    const Sql folded = sql("translate($0, 'ABCDEFGHIJKLMNOPQRSTUVWXYZ', 'abcdefghijklmnopqrstuvwxyz')", text);
    return matches(sql("if(length($0) = length(to_utf8($0)), lower($0), $1)", text, folded), lower(pattern));
  }

  Sql shift(const Sql& time, const Zone& zone, bool to_wall) override {
    return sql("least(greatest($0, TIMESTAMP '0001-01-01 00:00:00.000000'), TIMESTAMP '9999-12-31 23:59:59.999999')",
               shift_freely(time, zone, to_wall));
  }

  Sql shift_freely(const Sql& time, const Zone& zone, bool to_wall) {
    const Sql named = value(zone.name(), Type::string);
    const Sql bounded = sql("transform(ARRAY[$0], v -> if(year(v) BETWEEN 1 AND 9999, v))[1]", time);
    if (to_wall) return sql("CAST(at_timezone(with_timezone($0, 'UTC'), $1) AS timestamp(6))", bounded, named);
    // `with_timezone` fails on a reading that the clocks skipped. The offset of the next day serves if it gives the
    // reading back, and otherwise that of the day before.
    const auto by_offset_at = [&](Pattern instant) {
      const Sql there = sql("at_timezone(with_timezone($0, 'UTC'), $1)", sql(instant), named);
      return sql("date_add('second', date_diff('second', CAST($0 AS timestamp(6)), $1), w)", there, sql(instant));
    };
    return sql(
        "transform(ARRAY[$0], w -> if(CAST(at_timezone(with_timezone($1, 'UTC'), $3) AS timestamp(6)) = w, $1, $2))[1]",
        bounded, by_offset_at("date_add('day', 1, w)"), by_offset_at("date_add('day', -1, w)"), named);
  }

  Sql apply(const Function& function, const Node& node, std::span<const Sql> arguments) override {
    const std::string_view name = function.name;
    const Pattern pattern = engine.sql_for(function);
    if (name == "add" || name == "subtract" || name == "multiply" || name == "modulo" || name == "abs") {
      return arithmetic(pattern, node, arguments);
    }
    // A sum of bigint overflows at 64 bits.
    if (name == "sum" && !node.inexact && node.scale == 0 && node.args[0]->digits > 10) {
      return Sql::fill(pattern, each_as("CAST($0 AS decimal(38, 0))", arguments));
    }
    return node.as<Call>() && repeats_much(pattern, node) ? fill_once(pattern, arguments)
                                                          : Sql::fill(pattern, arguments);
  }

  // Numbers that fit no common decimal are so far apart that doubles tell their order.
  Sql test(Operator op, const Node& node, std::span<const Sql> operands) override {
    Sql exact = test_of(op, operands);
    const auto* column = node.args[0]->as<ColumnRef>();
    const bool real = column && (column->field->native == Native::real8 || column->field->native == Native::real4);
    if (real || !outgrow_one_decimal(node.args)) return exact;
    return sql("coalesce(try($0), $1)", exact, test_of(op, each_as("CAST($0 AS double)", operands)));
  }

  void finish(const Select& select, Sql& text) override {
    if (select.periods) text = each_period(text, *select.periods);
    if (select.offset > 0) text.add(" OFFSET $0", parameters.add(select.offset));
    if (select.limit) text.add(" LIMIT $0", parameters.add(*select.limit));
  }

 private:
  /// One `sequence` holds 10,000 numbers at most, so the periods are counted in thousands.
  static Sql each_period(const Sql& ends, Bucket bucket) {
    constexpr std::array<Pattern, Spelling<Bucket>::words.size()> units{"'day'",  "'week'", "'month'",   "'quarter'",
                                                                        "'year'", "'hour'", "'quarter'", "'year'"};
    return sql(
        "SELECT date_add($1, k + n, c0) AS c0 FROM (SELECT c0, greatest(date_diff($1, c0, c1), 0) AS steps FROM ($0)) "
        "CROSS JOIN UNNEST(sequence(0, steps, 1000)) AS thousands (k) "
        "CROSS JOIN UNNEST(sequence(0, least(steps - k, 999))) AS ones (n)",
        ends, sql(units.at(static_cast<std::size_t>(bucket))));
  }

  Sql read_native(const Field& field, const Sql& stored) override {
    switch (field.native) {
      case Native::real4:
        return sql("CAST(CAST($0 AS varchar) AS double)", stored);
      case Native::timestamp:
        return sql("CAST($0 AS timestamp(6))", stored);
      case Native::timestamptz:
        return sql("CAST(at_timezone($0, 'UTC') AS timestamp(6))", stored);
      case Native::interval:
        return sql("(to_milliseconds($0) * 0.001)", stored);
      case Native::time:
        return sql("CAST($0 AS time(6))", stored);
      case Native::uuid:
        return sql("CAST($0 AS varchar)", stored);
      case Native::padded_text:
        return sql(traits.as_text, stored);
      case Native::json:
        return sql("json_format($0)", stored);
      case Native::array:
        return sql("json_format(try_cast($0 AS json))", stored);
      default:
        return stored;
    }
  }

  Sql is_unreadable(const Field& field, const Sql& stored) override {
    return field.has_voids && !is_converted(field) ? sql("is_nan($0)", stored) : Dialect::is_unreadable(field, stored);
  }

  Sql read_member(const Field& field, const Sql& stored) override {
    std::string path = "$";
    for (const std::string& key : field.json_path) path += "[\"" + key + "\"]";
    const Sql document = field.native == Native::json ? stored : sql("try(json_parse($0))", stored);
    const Sql member = sql("json_extract($0, $1)", document, parameters.add(std::move(path)));
    if (field.type == Type::json) return sql("nullif(json_format($0), 'null')", member);
    return sql("coalesce(json_extract_scalar($0, '$'), nullif(json_format($0), 'null'))", member);
  }
};

}  // namespace

std::unique_ptr<Dialect> make_dialect(const std::string& /*encoding*/) { return std::make_unique<TrinoDialect>(); }

}  // namespace querygate::trino
