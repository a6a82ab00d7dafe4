#include <algorithm>

#include "tree/expr.hpp"

namespace querygate {
namespace {

/// Calls `on_expr` and `on_select` for what a select holds directly. A scope is left out: it reads only its own tables.
template <typename AnySelect, typename OnExpr, typename OnSelect>
void for_each_part(AnySelect& select, OnExpr on_expr, OnSelect on_select) {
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

SelectPtr rewrite(Select select, const Replacer& replace) {
  for_each_part(
      select, [&](Expr& expr) { expr = rewrite(expr, replace); },
      [&](SelectPtr& inner) { inner = rewrite(*inner, replace); });
  return std::make_shared<const Select>(std::move(select));
}

}  // namespace

bool same(const Expr& a, const Expr& b) {
  return a == b || (a->kind == b->kind && a->type == b->type && std::ranges::equal(a->args, b->args, same));
}

std::optional<std::size_t> index_of(const Exprs& list, const Expr& expr) {
  const auto found = std::ranges::find_if(list, [&](const Expr& each) { return same(each, expr); });
  return found == list.end() ? std::nullopt : std::optional(static_cast<std::size_t>(found - list.begin()));
}

std::size_t intern(Exprs& list, const Expr& expr) {
  if (const auto index = index_of(list, expr)) return *index;
  list.push_back(expr);
  return list.size() - 1;
}

std::optional<int> table_of(const Expr& expr) {
  if (const auto* column = expr->as<ColumnRef>()) return column->table;
  if (const auto* output = expr->as<OutputRef>()) return output->table;
  return std::nullopt;
}

std::size_t weight_of(const Select& select) {
  std::size_t weight = 1;
  for_each_part(
      select, [&](const Expr& expr) { weight += expr ? expr->weight : 0; },
      [&](const SelectPtr& inner) { weight += weight_of(*inner); });
  return weight;
}

void walk(const Expr& expr, const std::function<bool(const Expr&)>& visit) {
  if (!expr || !visit(expr)) return;
  for (const Expr& argument : expr->args) walk(argument, visit);
  if (const auto* inner = expr->as<Subquery>()) walk(*inner->select, visit);
}

void walk(const Select& select, const std::function<bool(const Expr&)>& visit) {
  for_each_part(
      select, [&](const Expr& expr) { walk(expr, visit); }, [&](const SelectPtr& inner) { walk(*inner, visit); });
}

std::set<int> tables_in(const Expr& expr) {
  std::set<int> tables;
  walk(expr, [&](const Expr& node) {
    if (const auto table = table_of(node)) tables.insert(*table);
    return true;
  });
  return tables;
}

Expr rewrite(const Expr& expr, const Replacer& replace) {
  if (!expr) return expr;
  if (Expr replacement = replace(expr)) return replacement;
  if (expr->args.empty() && !expr->as<Subquery>()) return expr;
  Node node = *expr;
  for (Expr& argument : node.args) argument = rewrite(argument, replace);
  if (auto* inner = std::get_if<Subquery>(&node.kind)) inner->select = rewrite(*inner->select, replace);
  return std::make_shared<const Node>(std::move(node));
}

}  // namespace querygate
