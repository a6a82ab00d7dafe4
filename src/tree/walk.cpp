#include "tree/walk.hpp"

#include <algorithm>
#include <map>

namespace querygate {
namespace {

/// Subqueries are equal only if they are one object, so one that occurs twice is rewritten once.
class Rewriter {
 public:
  explicit Rewriter(const Replacer& replace) : replace_(&replace) {}

  Expr rewritten(const Expr& expr) {
    if (!expr) return expr;
    if (Expr replacement = (*replace_)(expr)) return replacement;
    if (expr->args.empty() && !expr->as<Subquery>()) return expr;
    Node node = *expr;
    for (Expr& argument : node.args) argument = rewritten(argument);
    if (auto* inner = std::get_if<Subquery>(&node.kind)) inner->select = rewritten(inner->select);
    return std::make_shared<const Node>(std::move(node));
  }

 private:
  SelectPtr rewritten(const SelectPtr& select) {
    SelectPtr& copy = copies_[select.get()];
    if (copy) return copy;
    copy = std::make_shared<Select>(*select);
    for_each_part(
        *copy, [&](Expr& expr) { expr = rewritten(expr); }, [&](SelectPtr& inner) { inner = rewritten(inner); });
    return copy;
  }

  const Replacer* replace_;
  std::map<const Select*, SelectPtr> copies_;
};

void add_own_tables(const Select& select, std::set<int>& own) {
  for (const Join& join : select.tables) own.insert(join.table.id);
  for_each_clause(select, [](const Expr&) {}, [&](const SelectPtr& inner) { add_own_tables(*inner, own); });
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
  if (!select.grouping) return weight;
  // Each leg repeats the joins, the filters and the keys, which it both selects and groups by.
  std::size_t shared = select.where ? select.where->weight : 0;
  for (const Join& join : select.tables) shared += join.on ? join.on->weight : 0;
  for (const Expr& key : select.group_by) shared += 2 * key->weight;
  return weight + ((select.grouping->legs.size() - 1) * (shared + select.grouping->aggregates.size()));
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

std::set<int> outer_tables(const Select& select) {
  std::set<int> own;
  std::set<int> read;
  add_own_tables(select, own);
  walk(select, [&](const Expr& node) {
    if (const auto* inner = node->as<Subquery>()) add_own_tables(*inner->select, own);
    if (const auto table = table_of(node)) read.insert(*table);
    return true;
  });
  std::erase_if(read, [&](int table) { return own.contains(table); });
  return read;
}

Exprs unselected_outer_keys(const Select& select) {
  // Each leg selects its own keys.
  Exprs keys = select.grouping ? Exprs() : select.group_by;
  for (const Order& order : select.order) keys.push_back(order.expr);
  std::erase_if(keys, [&](const Expr& key) { return index_of(select.outputs, key).has_value(); });
  const std::set<int> outer = keys.empty() ? std::set<int>() : outer_tables(select);
  std::erase_if(keys, [&](const Expr& key) {
    return std::ranges::none_of(tables_in(key), [&](int table) { return outer.contains(table); });
  });
  return keys;
}

bool is_percentile(const Expr& expr) {
  const auto* aggregate = expr->as<AggregateCall>();
  return aggregate && (aggregate->function->name == "median" || aggregate->function->name == "percentile");
}

std::size_t count_windows(const Select& select) {
  Exprs windows;
  const auto note = [&](const Expr& node) {
    if (node->as<WindowCall>()) intern(windows, node);
    return !node->as<Subquery>();
  };
  for (const Expr& output : select.outputs) walk(output, note);
  for (const Order& order : select.order) walk(order.expr, note);
  return windows.size();
}

Expr rewrite(const Expr& expr, const Replacer& replace) { return Rewriter(replace).rewritten(expr); }

bool has_subquery(const Expr& expr) {
  return expr && (expr->as<Subquery>() || std::ranges::any_of(expr->args, has_subquery));
}

}  // namespace querygate
