#pragma once

#include "tree/walk.hpp"
#include "value/operand.hpp"

// Making expressions.
namespace querygate {

/// Works out the weight, then freezes the node.
Expr make(Node node);

Expr column_ref(int table, const Field& field, bool row_may_be_missing = false);
/// The `index`th output of a step or a derived table, which computes it as `computed`.
Expr output_ref(int table, std::size_t index, const Expr& computed);
Expr constant(Value value, Type type);
Expr compare(Operator op, Exprs operands, bool bytewise = false);
Expr call(const Function& function, Exprs args);
/// Calls a function of the table that the code names, such as a conversion.
Expr call(std::string_view name, Expr argument);
Expr cases(Exprs args);
Expr subquery(Subquery::Use use, Select select, Exprs args = {});
Expr shift(Expr instant_or_wall, const Zone& zone, bool to_wall);

/// These fold constants and flatten. A null part is skipped.
Expr all_of(const Exprs& parts);
Expr any_of(const Exprs& parts);
Expr negate(const Expr& condition);
Expr truth(bool value);
/// Whether giving these numbers one decimal type of 38 digits could overflow.
bool outgrow_one_decimal(std::span<const Expr> numbers);
std::optional<bool> known_truth(const Expr& condition);
/// True where the condition is false or unknown.
Expr not_true(const Expr& condition);
/// The parts of a top-level `and`.
Exprs conjuncts(const Expr& condition);

/// `left` against checked values, with each range standing for all that it covers.
Expr test_ranges(const Expr& left, Operator op, const Operand& values, bool bytewise = false);

/// The start of the period after the one that starts on this date.
Expr next_period(const Expr& period, Bucket bucket);
/// A small integer that is written as digits.
Expr digits(std::int64_t value);
/// An aggregate with the type and size of `model`, over rows that need no further planning.
Expr aggregate_like(const Expr& model, const Function& function, Exprs args);

/// `SELECT * FROM (inner)`, with `id` naming the derived table.
Select select_from(Select inner, int id);

}  // namespace querygate
