#include <fmt/core.h>

#include <algorithm>

#include <functional>
#include "engine/duckdb/engine.hpp"
#include "engine/duckdb/numbers.hpp"
#include "tree/expr.hpp"
#include "value/text.hpp"

// Instants are TIMESTAMP in UTC, and uuids are text.
namespace querygate::duckdb {
namespace {

constexpr Dialect::Traits duckdb_traits{
    .quote = '"',
    .placeholder = Placeholder::dollar_number,
    .places_nulls = true,
    .no_table = "",
    .as_text = "CAST($0 AS VARCHAR)",
    .as_bytes = "$0",
    .as_boolean = "CASE $0 WHEN 0 THEN false WHEN 1 THEN true END",
    .instant_from_micros = "make_timestamp(TRY_CAST($0 AS BIGINT))",
    .has_offset = "regexp_matches($0, '(Z|:.*[+-][0-9:]+)\\z')",
    .uuid_from_bytes = "CASE WHEN octet_length($0) = 16 THEN CAST(TRY_CAST(hex($0) AS UUID) AS VARCHAR) END",
    .from_hex = "from_hex($0)",
    .is_json = "json_valid($0)",
    .matches = "regexp_matches($0, $1)",
    .without_matches = "regexp_replace($0, $1, '', 'g')",
    .correlates_in_left_joins = false,
    .validates_json = false,
    .driver_knows_types = true,
    .spelled_interval = "$0",
    .texts_compare_as_bytes = true,
};

Pattern duckdb_cast(Type type) {
  switch (type) {
    case Type::integer:
    case Type::number:
    case Type::interval:
      return "CAST($0 AS TINYINT)";
    case Type::boolean:
      return "CAST($0 AS BOOLEAN)";
    case Type::date:
      return "CAST($0 AS DATE)";
    case Type::datetime:
      return "CAST($0 AS TIMESTAMP)";
    case Type::time:
      return "CAST($0 AS TIME)";
    default:
      return "CAST($0 AS VARCHAR)";
  }
}

/// DuckDB's LIKE backtracks, which no timeout interrupts, and its ILIKE folds more than ASCII.
std::string expression_for_like(std::string_view pattern, bool bytewise) {
  std::string expression = "^";
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    const bool is_escaped = pattern[i] == '\\' && i + 1 < pattern.size();
    const char c = pattern[is_escaped ? ++i : i];
    if (!is_escaped && (c == '%' || c == '_')) {
      expression += c == '%' ? ".*" : ".";
    } else if (is_letter(c) && !bytewise) {
      expression += {'[', lower(c), static_cast<char>(lower(c) - 'a' + 'A'), ']'};
    } else {
      expression +=
          is_letter(c) || is_digit(c) || !is_ascii({&c, 1}) ? std::string(1, c) : fmt::format("\\x{:02x}", int{c});
    }
  }
  if (expression.starts_with("^.*")) expression.erase(0, 3);
  return "(?s)" + (expression.ends_with(".*") ? expression.substr(0, expression.size() - 2) : expression + "\\z");
}

/// RFC 6901. A JSONPath would read the key `*` as every key.
std::string json_pointer(std::span<const std::string> keys) {
  std::string pointer;
  for (const std::string& key : keys) {
    pointer += '/';
    for (const char c : key) pointer += c == '~' ? "~0" : (c == '/' ? "~1" : std::string(1, c));
  }
  return pointer.empty() ? "$" : pointer;
}

/// DuckDB's planner takes seconds over a term that nesting has copied many times, and no timeout interrupts it. So a
/// long argument is written once, and passed in through a lambda.
constexpr std::size_t longest_repeated_argument = 1000;

Sql with_arguments_once(std::span<const Sql> arguments, const std::function<Sql(std::span<const Sql>)>& write) {
  std::vector<Sql> members;
  while (members.size() < arguments.size()) members.push_back(sql("a[$0]", Sql::digits(std::ssize(members) + 1)));
  return sql("list_transform([row($0)], lambda a: $1)[1]", Sql::joined(arguments, ", "), write(members));
}

class DuckdbDialect final : public Dialect {
 public:
  DuckdbDialect() : Dialect(duckdb::engine.capabilities, duckdb_traits) {}

  // The catalog does not say what collation a column has, and DuckDB refuses to mix two. So none is used.
  [[nodiscard]] Sql column(const Field& field, Sql name) const override {
    for (const Identifier& part : field.part_names) name = sql("($0).$1", name, Sql::name(part, traits.quote));
    if (field.native == Native::text) return sql("($0 COLLATE C)", name);
    if (field.native == Native::decimal && field.scale == field.minor_units) return sql("CAST($0 AS HUGEINT)", name);
    const bool is_micros = field.native != Native::timestamp || field.scale == 6;
    return is_micros ? name : sql("TRY_CAST($0 AS TIMESTAMP)", name);
  }

  Sql value(const Value& value, Type type) override {
    if (value.index() == 0) return sql(duckdb_cast(type), sql("NULL"));
    if (const auto* exact = std::get_if<Decimal>(&value)) return exact_constant(*exact, bind(value));
    if (std::holds_alternative<std::int64_t>(value)) return sql("CAST($0 AS BIGINT)", bind(value));
    return sql(std::holds_alternative<double>(value) ? Pattern("CAST($0 AS DOUBLE)") : duckdb_cast(type), bind(value));
  }

  // A test of the stored column skips row groups and partitions.
  [[nodiscard]] Fit fit(const Field& field, Operator op, const Value& /*value*/) const override {
    if (is_converted(field)) return Fit::none;
    if (field.native == Native::uuid && field.type == Type::uuid)
      return op == Operator::equal || op == Operator::in ? Fit::exact : Fit::none;
    const bool is_instant = field.native == Native::timestamp || field.native == Native::timestamptz;
    const bool fits = field.native == Native::real8
                          ? field.type == Type::number
                          : is_instant && field.type == Type::datetime && field.stored_zone.is_utc();
    return fits ? Fit::exact : Fit::none;
  }

  Sql stored_value(const Field& field, const Value& stored) override {
    if (field.native == Native::uuid) return sql("CAST($0 AS UUID)", bind(stored));
    if (field.native == Native::real8) return sql("CAST($0 AS DOUBLE)", bind(stored));
    return sql(field.native == Native::timestamptz ? Pattern("make_timestamptz(epoch_us($0))") : Pattern("$0"),
               value(stored, field.type));
  }

  [[nodiscard]] bool sorts_as_stored(const Field& /*field*/, Direction /*direction*/, bool /*pages*/) const override {
    return false;
  }

  /// It casts a text to whatever that is compared with.
  [[nodiscard]] bool coerces(const Field& /*field*/) const override { return true; }

  Sql like(const Sql& text, const std::string& pattern, bool bytewise) override {
    return sql(traits.matches, text, value(expression_for_like(pattern, bytewise), Type::string));
  }

  Sql shift(const Sql& time, const Zone& zone, bool to_wall) override {
    if (time.size() > longest_repeated_argument)
      return with_arguments_once({&time, 1}, [&](std::span<const Sql> once) { return shift(once[0], zone, to_wall); });
    const Pattern shifted = to_wall ? Pattern("timezone($1, make_timestamptz(epoch_us($0)))")
                                    : Pattern("make_timestamp(epoch_us(timezone($1, $0)))");
    return sql(
        "CASE WHEN year($0) BETWEEN 1 AND 9999 THEN "
        "least(greatest($1, TIMESTAMP '0001-01-01'), TIMESTAMP '9999-12-31 23:59:59.999999') END",
        time, sql(shifted, time, value(zone.name(), Type::string)));
  }

  Sql apply(const Function& function, const Node& node, std::span<const Sql> arguments) override {
    // The functions of time repeat their arguments most, and need none as a constant.
    const bool may_be_copied =
        node.as<Call>() && (is_calendar(node.type) || (!node.args.empty() && is_calendar(node.args[0]->type)));
    for (std::size_t i = 0; may_be_copied && i < arguments.size(); ++i) {
      if (function.repeats_of(i) > 1 && arguments[i].size() > longest_repeated_argument)
        return with_arguments_once(arguments, [&](std::span<const Sql> once) { return apply(function, node, once); });
    }
    if (function.name != "concat") return apply_over(function, node, arguments, {});
    // As on the other engines, a text of over 16 MiB is null. So is the sum of the lengths if any text is.
    Sql bytes = sql("0");
    for (const Sql& text : arguments) bytes.add(" + strlen($0)", text);
    return sql("CASE WHEN $0 <= 16777216 THEN concat($1) END", bytes, Sql::joined(arguments, ", "));
  }

  Sql apply_over(const Function& function, const Node& node, std::span<const Sql> arguments, const Sql& over) override {
    const Pattern pattern = engine.sql_for(function);
    // For a text with a collation these two copy their argument, and a subquery cannot be copied.
    if ((function.name == "min" || function.name == "max") && node.type == Type::string)
      return sql("decode($0$1)", sql(pattern, sql("encode($0)", arguments[0])), over);
    auto typed = apply_to_numbers(pattern, function, node, arguments, over);
    return typed ? *std::move(typed) : Sql::fill(pattern, arguments).add("$0", over);
  }

  Sql test(Operator op, const Node& node, std::span<const Sql> operands) override {
    return outgrow_one_decimal(node.args) ? test_far_apart(op, node, operands) : test_of(op, operands);
  }

  // In a subquery that reads the outer row, DuckDB takes no parameter here.
  void finish(const Select& select, Sql& text) override {
    if (select.limit) text.add(" LIMIT $0", Sql::digits(*select.limit));
    if (select.offset > 0) text.add(" OFFSET $0", Sql::digits(select.offset));
  }

 private:
  Sql read_native(const Field& field, const Sql& stored) override {
    switch (field.native) {
      case Native::real4:
        return sql("CAST(CAST($0 AS VARCHAR) AS DOUBLE)", stored);
      case Native::timestamptz:
        // The cast is slow, and only the infinities need it.
        return sql("coalesce(make_timestamp(epoch_us($0)), TRY_CAST($0 AS TIMESTAMP))", stored);
      case Native::interval:
        return sql(
            "(CAST(year($0) * 31557600 + month($0) * 2592000 + day($0) * 86400 + hour($0) * 3600 + minute($0) * 60 "
            "AS DECIMAL(23, 6)) + CAST(microsecond($0) AS INTEGER) * 0.000001)",
            stored);
      case Native::uuid:
      case Native::json:
        return sql(traits.as_text, stored);
      case Native::array:
        return field.type == Type::vector ? stored : sql("CAST(to_json($0) AS VARCHAR)", stored);
      default:
        return stored;
    }
  }

  Sql read_as_text(const Field& field, const Sql& stored) override {
    return field.native == Native::array ? read_native(field, stored) : sql(traits.as_text, stored);
  }

  // A division would make a double of the nanoseconds, and a narrow decimal would overflow.
  Sql read_count(const Field& field, const Sql& stored) override {
    if (field.native == Native::integer && field.stored_as == StoredAs::unix_nanoseconds) {
      Field in_micros = field;
      in_micros.stored_as = StoredAs::unix_microseconds;
      return Dialect::read_count(in_micros, sql("($0 // 1000)", stored));
    }
    return Dialect::read_count(
        field, field.native == Native::decimal ? sql("TRY_CAST($0 AS DECIMAL(28, 9))", stored) : stored);
  }

  Sql is_unreadable(const Field& field, const Sql& stored) override {
    return field.has_voids && !is_converted(field) ? sql("isnan($0)", stored) : Dialect::is_unreadable(field, stored);
  }

  [[nodiscard]] Sql is_document(const Field& field, const Sql& stored) const override {
    return field.native == Native::array ? sql("1 = 1") : sql(traits.is_json, stored);
  }

  Sql read_member(const Field& field, const Sql& stored) override {
    const Sql document = field.native == Native::array ? sql("to_json($0)", stored) : stored;
    const auto pointer = [&](std::size_t steps) {
      return value(json_pointer(std::span(field.json_path).first(steps)), Type::string);
    };
    const Sql path = pointer(field.json_path.size());
    Sql member = sql("nullif(CAST(json_extract($0, $1) AS VARCHAR), 'null')", document, path);
    if (field.type != Type::json) {
      // DuckDB would read a long number as a double. Put in quotes, the numbers keep their digits.
      const Sql marked = sql(R"(regexp_replace(CAST($0 AS VARCHAR), '("(?:[^"\\]|\\.)*")|(-?[0-9][0-9.eE+-]*)', )"
                             R"('\1' || chr(1) || '\2' || chr(1), 'g'))",
                             document);
      member =
          sql("json_extract_string(CASE WHEN json_type($0, $1) = 'DOUBLE' THEN "
              "replace(replace($2, chr(1) || chr(1), ''), chr(1), '\"') ELSE CAST($0 AS VARCHAR) END, $1)",
              document, path, marked);
    }
    for (std::size_t step = 0; field.keys_only && step < field.json_path.size(); ++step)
      member = sql("CASE WHEN json_type($0, $1) = 'OBJECT' THEN $2 END", document, pointer(step), member);
    return sql("try($0)", member);
  }
};

}  // namespace

std::unique_ptr<Dialect> make_dialect(const std::string& /*encoding*/) { return std::make_unique<DuckdbDialect>(); }

}  // namespace querygate::duckdb
