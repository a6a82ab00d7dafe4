#pragma once

#include <functional>
#include <set>

#include "tree/tree.hpp"
#include "value/operand.hpp"

// Making and walking bound expressions.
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

/// `left` against checked values, with each span standing for all that it covers.
Expr test_spans(const Expr& left, Operator op, const std::vector<Span>& spans, bool bytewise = false);

bool same(const Expr& a, const Expr& b);
std::optional<std::size_t> index_of(const Exprs& list, const Expr& expr);
/// Adds the expression unless an equal one is there, and gives its place.
std::size_t intern(Exprs& list, const Expr& expr);
/// The table that a column or output belongs to.
std::optional<int> table_of(const Expr& expr);
std::size_t weight_of(const Select& select);

/// Visits the nodes from the top down, inside subqueries too. Returning false skips what lies below a node.
void walk(const Expr& expr, const std::function<bool(const Expr&)>& visit);
void walk(const Select& select, const std::function<bool(const Expr&)>& visit);
std::set<int> tables_in(const Expr& expr);

/// Rebuilds from the top down, inside subqueries too. Where `replace` gives an expression, that ends the descent.
using Replacer = std::function<Expr(const Expr&)>;
Expr rewrite(const Expr& expr, const Replacer& replace);

/// `SELECT * FROM (inner)`, with `id` naming the derived table.
Select select_from(Select inner, int id);

}  // namespace querygate
