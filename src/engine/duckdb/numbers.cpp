#include "engine/duckdb/numbers.hpp"

#include <algorithm>

#include "tree/expr.hpp"
#include "value/number.hpp"

namespace querygate::duckdb {
namespace {

constexpr int widest_decimal = 38;
/// What 64 bits hold.
constexpr int narrow_digits = 18;
/// A result with more decimals would leave too few digits for its whole part, so it is a double.
constexpr int most_exact_decimals = 18;
/// A sum wraps round at 128 bits. Narrower values get there only if ten million of them are as large as can be.
constexpr int digits_that_may_wrap = 32;

bool is_double(const Node& node) { return node.inexact || node.scale > most_exact_decimals; }
int width_of(const Node& node) { return node.digits + node.scale; }

/// A whole number is never a DECIMAL, which cannot meet a HUGEINT safely.
Sql as_exact(const Sql& number, int width, int scale) {
  if (scale == 0)
    return sql(width <= narrow_digits ? Pattern("TRY_CAST($0 AS BIGINT)") : Pattern("TRY_CAST($0 AS HUGEINT)"), number);
  return sql("TRY_CAST($0 AS DECIMAL($1, $2))", number, Sql::digits(std::clamp(width, scale, widest_decimal)),
             Sql::digits(scale));
}

Sql as_double(const Sql& number) { return sql("CAST($0 AS DOUBLE)", number); }

std::vector<Sql> each_as_double(std::span<const Sql> numbers) {
  std::vector<Sql> converted(numbers.size());
  std::ranges::transform(numbers, converted.begin(), as_double);
  return converted;
}

/// Null where it overflows. `try` takes no subquery, so one is passed in through a lambda.
Sql fill_or_null(Pattern pattern, const Node& node, std::span<const Sql> operands) {
  if (std::ranges::none_of(node.args, has_subquery)) return sql("try($0)", Sql::fill(pattern, operands));
  return sql("list_transform([row($0)], lambda r: try($1))[1]", Sql::joined(operands, ", "),
             Sql::fill(pattern, std::array{sql("r[1]"), sql("r[2]")}));
}

Sql arithmetic(Pattern pattern, const Node& node, std::span<const Sql> operands, bool multiplies) {
  if (is_double(node)) return Sql::fill(pattern, each_as_double(operands));
  std::vector<Sql> typed;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const Node& own = *node.args[i];
    if (!multiplies || node.scale == 0) {
      typed.push_back(as_exact(operands[i], width_of(node), node.scale));
    } else {
      // A product has the sum of the widths, but goes beyond 64 bits only if a factor does.
      const int width =
          width_of(node) > narrow_digits && i == 0 ? std::max(width_of(own), narrow_digits + 1) : width_of(own);
      typed.push_back(sql("TRY_CAST($0 AS DECIMAL($1, $2))", operands[i],
                          Sql::digits(std::clamp(width, 1, widest_decimal)), Sql::digits(own.scale)));
    }
  }
  return width_of(node) <= widest_decimal ? Sql::fill(pattern, typed) : fill_or_null(pattern, node, typed);
}

/// `floor` and `ceil` would make a double of an integer.
Sql to_whole(Pattern pattern, const Node& node, const Sql& number) {
  const Node& argument = *node.args[0];
  if (argument.type == Type::integer || (!argument.inexact && argument.scale == 0)) return number;
  return as_exact(sql(pattern, number), argument.digits + 1, 0);
}

Sql guarded_sum(const Node& node, const Sql& number, const Sql& over) {
  return sql("CASE WHEN abs(sum($0)$2) < 1e$3 THEN sum($1)$2 END", as_double(number), number, over,
             Sql::digits(widest_decimal - node.scale));
}

// It raises an error if a square is too large for a double.
Sql guarded_deviation(const Sql& number, const Sql& over) {
  return sql("CASE WHEN max(abs($0))$1 < 1e140 THEN stddev_samp(CASE WHEN abs($0) < 1e140 THEN $0 END)$1 END",
             as_double(number), over);
}

}  // namespace

Sql exact_constant(const Decimal& number, const Sql& parameter) {
  const auto scale = static_cast<int>(number.fraction_digits());
  const int width = static_cast<int>(number.whole_digits()) + scale;
  // The largest HUGEINT has one digit more than the widest decimal.
  const bool fits = width <= widest_decimal ||
                    (scale == 0 && std::abs(parse_real(number.digits).value_or(1e39)) <= 1.7014118346046923e38);
  return fits ? as_exact(parameter, width, scale) : as_double(parameter);
}

std::optional<Sql> apply_to_numbers(Pattern pattern, const Function& function, const Node& node,
                                    std::span<const Sql> arguments, const Sql& over) {
  const std::string_view name = function.name;
  if (name == "add" || name == "subtract" || name == "multiply" || name == "modulo" || name == "abs")
    return arithmetic(pattern, node, arguments, name == "multiply");
  if (function.parameters == "n" && function.result == 'i') return to_whole(pattern, node, arguments[0]);
  if (name == "stddev") return guarded_deviation(arguments[0], over);
  // Where decimals meet, DuckDB keeps the whole digits that their types declare, and rounds off the fraction for them.
  if (name == "wide_number" && !is_double(node) && !node.args[0]->as<ColumnRef>() && !node.args[0]->as<Constant>())
    return as_exact(arguments[0], width_of(node), node.scale);
  const bool may_wrap =
      (name == "sum" || name == "avg") && !is_double(*node.args[0]) && width_of(*node.args[0]) >= digits_that_may_wrap;
  if (!may_wrap) return std::nullopt;
  return name == "sum" ? guarded_sum(node, arguments[0], over) : sql("avg($0)$1", as_double(arguments[0]), over);
}

// A number that does not fit the finest scale is so much larger than the rest that doubles tell their order.
Sql test_far_apart(Operator op, const Node& node, std::span<const Sql> operands) {
  Sql roughly = test_of(op, each_as_double(operands));
  const int scale = std::ranges::max(node.args, {}, [](const Expr& each) { return each->scale; })->scale;
  if (scale > widest_decimal || std::ranges::any_of(node.args, [](const Expr& each) { return each->inexact; }))
    return roughly;
  std::vector<Sql> exact;
  for (const Sql& operand : operands) exact.push_back(as_exact(operand, widest_decimal, scale));
  return sql("coalesce($0, $1)", test_of(op, exact), roughly);
}

}  // namespace querygate::duckdb
