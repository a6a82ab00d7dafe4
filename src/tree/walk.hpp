#pragma once

#include <functional>

#include "tree/tree.hpp"

// Comparing, visiting and rewriting expressions and selects.
namespace querygate {

/// Calls `on_expr` and `on_select` for what a select holds directly. A scope is left out: it reads only its own tables.
template <typename AnySelect, typename OnExpr, typename OnSelect>
void for_each_clause(AnySelect& select, OnExpr on_expr, OnSelect on_select) {
  for (auto& output : select.outputs) on_expr(output);
  for (auto& join : select.tables) {
    if (auto* derived = std::get_if<SelectPtr>(&join.table.source)) on_select(*derived);
    on_expr(join.on);
  }
  on_expr(select.where);
  for (auto& key : select.group_by) on_expr(key);
  on_expr(select.having);
  for (auto& other : select.combined) on_select(other);
  for (auto& order : select.order) on_expr(order.expr);
}

/// The same, and also for the expressions that wait for a lowering pass.
template <typename AnySelect, typename OnExpr, typename OnSelect>
void for_each_part(AnySelect& select, OnExpr on_expr, OnSelect on_select) {
  for_each_clause(select, on_expr, on_select);
  for (auto* ties : {&select.window_ties, &select.order_ties}) {
    if (!*ties || !(*ties)->key) continue;
    for (auto& key : *(*ties)->key) on_expr(key);
  }
  if (!select.grouping) return;
  for (auto& aggregate : select.grouping->aggregates) on_expr(aggregate);
  if (!select.grouping->fill) return;
  for (auto& end : select.grouping->fill->range) on_expr(end);
}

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
/// The tables that a select reads from the plans around it.
std::set<int> outer_tables(const Select& select);
/// The keys of its groups and order that read such tables, and are not among its outputs.
Exprs unselected_outer_keys(const Select& select);
bool is_percentile(const Expr& expr);
/// The different windows that a select computes.
std::size_t count_windows(const Select& select);

/// Rebuilds from the top down, inside subqueries too. Where `replace` gives an expression, that ends the descent.
using Replacer = std::function<Expr(const Expr&)>;
Expr rewrite(const Expr& expr, const Replacer& replace);

bool has_subquery(const Expr& expr);

}  // namespace querygate
