#pragma once

#include "sql/dialect.hpp"

// DuckDB gives a result the type of its operands, and raises an error if it does not fit that. So the operands are
// first cast to a type that the result is known to fit, by its node's digits and scale.
namespace querygate::duckdb {

Sql exact_constant(const Decimal& number, const Sql& parameter);
/// Empty unless the function needs its numbers typed. `over` is empty, or a window's whole clause.
std::optional<Sql> apply_to_numbers(Pattern pattern, const Function& function, const Node& node,
                                    std::span<const Sql> arguments, const Sql& over);
/// For numbers that fit no common decimal.
Sql test_far_apart(Operator op, const Node& node, std::span<const Sql> operands);

}  // namespace querygate::duckdb
