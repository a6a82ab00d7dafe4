#include <algorithm>

#include "bind/binder.hpp"

// `qualify` and `with_ties` keep rows by the value of a window. Only an outer select can test that, so both wrap the
// plan's select in another, and have the inner one give all that the outer one needs.
namespace querygate::binding {
namespace {

Expr lifted(Select& inner, int id, const Expr& expr) { return output_ref(id, intern(inner.outputs, expr), expr); }

/// Whether a node that is somewhere in `expr` belongs to one of its subplans.
bool is_in_subplan(const Expr& expr, const Expr& node) {
  return expr != node && std::ranges::all_of(expr->args, [&](const Expr& part) { return is_in_subplan(part, node); });
}

/// The select becomes the derived table `id`. Its order, its limit and what tells its rows apart move outside.
bool wrap(const BindContext& context, int id) {
  SelectBuilder& builder = context.builder;
  Select& inner = builder.select;
  Select outer{.limit = std::exchange(inner.limit, std::nullopt), .offset = std::exchange(inner.offset, 0)};
  for (Term& column : builder.columns) {
    const std::size_t place = outer.outputs.size();
    outer.outputs.push_back(column.expr = output_ref(id, place, inner.outputs[place]));
  }
  const Exprs shown(inner.outputs.begin(), inner.outputs.begin() + std::ssize(outer.outputs));
  const auto from_outside = [&](const Expr& expr) {
    // Under distinct, a key is made of what is selected, and must be seen to be.
    if (!builder.plan.distinct.node) return lifted(inner, id, expr);
    return rewrite(expr, [&](const Expr& node) {
      const auto place = index_of(shown, node);
      return place ? outer.outputs[*place] : nullptr;
    });
  };
  for (const Order& order : std::exchange(inner.order, {}))
    outer.order.push_back({from_outside(order.expr), order.direction});
  for (Term& column : builder.columns) {
    for (Expr& unit : column.units) {
      const auto place = unit ? index_of(shown, unit) : std::nullopt;
      unit = place ? outer.outputs[*place] : nullptr;
    }
  }
  builder.row_key = builder.plan.distinct.node ? shown : whole_visible_key(context.binder.view(), builder);
  for (Expr& part : builder.row_key ? std::span(*builder.row_key) : std::span<Expr>()) part = from_outside(part);
  if (!may_derive(context.binder, inner, builder.plan.at)) return false;
  outer.tables.push_back({{id, std::make_shared<Select>(std::move(inner))}});
  builder.select = std::move(outer);
  builder.wrapped = builder.windowed = true;
  return true;
}

}  // namespace

std::optional<Qualification> bind_qualify(const BindContext& context) {
  SelectBuilder& builder = context.builder;
  const MaybeTerm condition = bind_qualifying(context);
  if (!condition || known_truth(condition->expr) == true) return std::nullopt;
  if (!condition->windowed) {
    return context.binder.fail(builder.plan.at, "qualify", "misplaced_term",
                               "qualify tests a window function, or its alias. Use filters or having for other tests.");
  }
  builder.aggregated = builder.aggregated || condition->aggregated;
  builder.windowed = true;
  // Repeats are removed from the rows that qualify.
  builder.select.distinct = false;
  const int id = context.binder.scopes.next_id();
  const Expr outside = rewrite(condition->expr, [&](const Expr& node) -> Expr {
    const auto* aggregate = node->as<AggregateCall>();
    const auto table = aggregate ? aggregate->grain : table_of(node);
    const bool is_own_window = node->as<WindowCall>() && !is_in_subplan(condition->expr, node);
    const bool is_known =
        !node->as<Constant>() && (index_of(builder.select.outputs, node) || index_of(builder.select.group_by, node));
    return is_known || is_own_window || (table && builder.from.find(*table)) ? lifted(builder.select, id, node)
                                                                             : nullptr;
  });
  return Qualification{id, outside};
}

void apply_qualify(const BindContext& context, const Qualification& qualification) {
  if (context.binder.mistakes > 0 || !wrap(context, qualification.table)) return;
  context.builder.select.where = qualification.condition;
  context.builder.select.distinct = context.builder.plan.distinct.node != nullptr;
}

void apply_with_ties(const BindContext& context) {
  Binder& binder = context.binder;
  SelectBuilder& builder = context.builder;
  if (!builder.plan.limit.given || !builder.plan.sort.given) {
    binder.fail(builder.plan.at, "with_ties", "invalid_type", "with_ties needs limit and sort beside it.");
    return;
  }
  // The rows are finished first, since a window would be computed before distinct.
  if (binder.mistakes > 0 || !wrap(context, binder.scopes.next_id())) return;
  Select& select = builder.select;
  const std::int64_t last_rank = select.offset + std::exchange(select.limit, std::nullopt).value_or(0);
  WindowCall rank{&builtin("rank")};
  Exprs keys;
  for (const Order& order : select.order) {
    keys.push_back(order.expr);
    rank.order.push_back(order.direction);
  }
  const int id = binder.scopes.next_id();
  const Expr place = lifted(select, id, make({.kind = rank, .args = keys, .type = Type::integer, .digits = 19}));
  if (wrap(context, id)) builder.select.where = compare(Operator::at_most, {place, constant(last_rank, Type::integer)});
}

}  // namespace querygate::binding
