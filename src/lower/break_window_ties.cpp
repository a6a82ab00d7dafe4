#include <algorithm>

#include "lower/pass.hpp"

// Adds sort keys to each window whose result depends on the order of rows that tie.
namespace querygate::lowering {
namespace {

bool depends_on_ties(const WindowCall& window) {
  const bool ranks = window.function->name.ends_with("rank");
  return window.preceding || (window.function->kind == FunctionKind::window && !ranks);
}

bool holds_window(const Expr& expr) { return expr->as<WindowCall>() || std::ranges::any_of(expr->args, holds_window); }

/// All that a term takes from its row. Rows that agree in these cannot be told apart in the result.
void collect_row_values(const Expr& expr, Exprs& values) {
  if (holds_window(expr)) {
    for (const Expr& argument : expr->args) collect_row_values(argument, values);
  } else if (!tables_in(expr).empty()) {
    intern(values, expr);
  }
}

Expr with_tie_breakers(const Expr& expr, const Exprs& keys) {
  if (!holds_window(expr)) return expr;
  Node node = *expr;
  auto* window = std::get_if<WindowCall>(&node.kind);
  if (!window) {
    for (Expr& argument : node.args) argument = with_tie_breakers(argument, keys);
  } else if (depends_on_ties(*window)) {
    const Exprs sorted(node.args.end() - std::ssize(window->order), node.args.end());
    for (const Expr& key : keys) {
      if (key->as<Constant>() || index_of(sorted, key)) continue;
      node.args.push_back(key);
      window->order.emplace_back();
    }
  }
  return std::make_shared<const Node>(std::move(node));
}

}  // namespace

void break_window_ties(Work& work) {
  work.each_select([](Select& select) {
    const std::optional<TieBreak> ties = std::exchange(select.window_ties, std::nullopt);
    if (!ties) return;
    Exprs keys = ties->key.value_or(Exprs());
    if (!ties->key) {
      for (const Expr& output : select.outputs) collect_row_values(output, keys);
      for (const Order& order : select.order) collect_row_values(order.expr, keys);
    }
    for (Expr& output : select.outputs) output = with_tie_breakers(output, keys);
    for (Order& order : select.order) order.expr = with_tie_breakers(order.expr, keys);
  });
}

}  // namespace querygate::lowering
