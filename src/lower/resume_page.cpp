#include <algorithm>

#include "lower/pass.hpp"

// Starts the statement where its cursor says, and selects what the next cursor needs.
namespace querygate::lowering {
namespace {

/// Whether a value that is read from a result selects exactly the same rows when it is sent back.
bool round_trips(const Order& order) {
  const auto* column = order.expr->as<ColumnRef>();
  if (!column) return false;
  const Field& field = *column->field;
  return field.json_path.empty() && field.type != Type::untyped && field.native != Native::unknown &&
         field.native != Native::padded_text;
}

/// The rows after the one whose keys the cursor holds. Null if it holds none that fit.
Expr after(const std::vector<Order>& order, const Recorder& inputs) {
  if (inputs.decide([](const Inputs& each) { return each.page->keys.size(); }) != order.size()) return nullptr;
  Expr rest = truth(false);
  Expr leading;
  for (std::size_t i = order.size(); i-- > 0;) {
    const Expr& key = order[i].expr;
    const Direction direction = order[i].direction;
    const Expr is_null = compare(Operator::is_null, {key});
    leading = nullptr;
    if (inputs.decide([i](const Inputs& each) { return each.page->keys[i].is_null(); })) {
      rest = any_of({direction.nulls_first ? negate(is_null) : nullptr, all_of({is_null, rest})});
      continue;
    }
    const auto ranges = inputs.read([i, type = key->type](const Inputs& each) {
      return read_operand({type}, Operator::equal, each.page->keys[i], {});
    });
    if (!ranges) return nullptr;
    const Expr beyond = test_ranges(key, direction.descending ? Operator::less : Operator::greater, *ranges);
    const bool nulls_follow = key->nullable && !direction.nulls_first;
    rest =
        any_of({beyond, nulls_follow ? is_null : nullptr, all_of({test_ranges(key, Operator::equal, *ranges), rest})});
    if (!nulls_follow)
      leading = test_ranges(key, direction.descending ? Operator::at_most : Operator::at_least, *ranges);
  }
  // The bound on the first key adds nothing but lets an index find the start.
  return all_of({leading, rest});
}

}  // namespace

void resume_page(Work& work) {
  PlanTree& plan = work.plan;
  if (!plan.paging) return;
  Select& select = plan.select;
  const bool by_keys =
      plan.paging->may_hold_keys && !select.order.empty() && std::ranges::all_of(select.order, round_trips);
  for (const Order& order : by_keys ? std::span(select.order) : std::span<Order>()) {
    select.outputs.push_back(order.expr);
    plan.keys.push_back({.type = order.expr->type, .inexact = order.expr->inexact || plan.engine->has_loose_types});
  }
  plan.offset = select.offset;
  const Recorder& inputs = plan.paging->inputs;
  if (!inputs.has_page()) return;
  if (const Expr resume = by_keys ? after(select.order, inputs) : nullptr) {
    select.where = all_of({select.where, resume});
    select.offset = 0;
    return;
  }
  select.offset = inputs.decide([](const Inputs& each) { return each.page->position; });
  if (select.offset > plan.paging->max_offset)
    work.refusal = {"cursor", "offset_out_of_range", "Paging cannot go further. Narrow the plan with filters."};
}

}  // namespace querygate::lowering
