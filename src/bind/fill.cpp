#include <algorithm>

#include "bind/binder.hpp"

namespace querygate {
namespace {

Expr next_period(const Expr& period, Bucket bucket) {
  constexpr std::array<std::int64_t, 5> steps{1, 7, 1, 3, 12};
  const Expr step = make({.kind = Count{steps.at(static_cast<std::size_t>(bucket))}, .type = Type::integer});
  return call(builtin(bucket < Bucket::month ? "add_days" : "add_months", "Di"), {period, step});
}

/// The first and last period that the filters allow, where they say.
std::array<Expr, 2> filtered_range(const Place& place, const Query::Fill& fill) {
  std::array<Expr, 2> range;
  const auto narrow = [&](std::size_t end, Expr bound, std::int64_t nudge) {
    if (!place.query.frame.rows_in(bound).empty()) return;
    if (const auto* fixed = bound->as<Constant>(); fixed && nudge != 0) {
      const auto* date = std::get_if<Date>(&fixed->value);
      bound = date ? constant(clamp(date->plus_days(nudge)), Type::date)
                   : constant(clamp(Instant{std::get<Instant>(fixed->value).micros + nudge}), Type::datetime);
    } else if (nudge != 0) {
      const Function& add = bound->type == Type::date ? builtin("add_days", "Di") : builtin("add_seconds");
      bound = call(add, {bound, make({.kind = Count{nudge}, .type = Type::integer})});
    }
    const Expr period = with_bucket(place, {.expr = bound}, fill.bucket).expr;
    range.at(end) = range.at(end) ? call(builtin(end == 0 ? "greatest" : "least"), {range.at(end), period}) : period;
  };
  for (const Expr& part : conjuncts(place.query.select.where)) {
    const auto* comparison = part->as<Comparison>();
    if (!comparison || !(same(part->args[0], fill.source) || same(part->args[0], fill.key))) continue;
    const Operator op = comparison->op;
    const bool on_periods = !same(part->args[0], fill.source);
    if (on_periods && op == Operator::greater) {
      narrow(0, next_period(part->args[1], fill.bucket), 0);
      continue;
    }
    const bool both = op == Operator::between || op == Operator::equal;
    if (both || op == Operator::at_least || op == Operator::greater)
      narrow(0, part->args[1], op == Operator::greater ? 1 : 0);
    if (both || op == Operator::at_most || op == Operator::less)
      narrow(1, part->args.back(), op == Operator::less ? -1 : 0);
  }
  return range;
}

Select read_step(Binder& binder, std::size_t index, const Exprs& outputs) {
  Select select{.tables = {{{binder.scopes.next_id(), StepRef{index}}}}};
  for (const Expr& output : outputs)
    select.outputs.push_back(output_ref(select.tables[0].table.id, select.outputs.size(), output));
  return select;
}

std::size_t add_step(Binder& binder, Select select) {
  binder.steps.push_back({.index = binder.steps.size(), .plan = {.select = std::move(select)}});
  return binder.steps.size() - 1;
}

/// A recursive step with a row for each period: the period, and the last one.
std::size_t add_series(const Place& place, const Query::Fill& fill, std::size_t groups_step, const Exprs& outputs,
                       std::size_t key) {
  Binder& binder = place.binder;
  const std::array<Expr, 2> range = filtered_range(place, fill);
  Select seed;
  for (std::size_t end = 0; end < 2; ++end) {
    Select extreme = read_step(binder, groups_step, outputs);
    Node aggregate = *extreme.outputs[key];
    aggregate.kind = AggregateCall{&builtin(end == 0 ? "min" : "max"), -1};
    aggregate.args = {extreme.outputs[key]};
    extreme.outputs = {make(std::move(aggregate))};
    seed.outputs.push_back(range.at(end) ? range.at(end) : subquery(Subquery::Use::value, std::move(extreme)));
  }
  Select series = select_from(std::move(seed), binder.scopes.next_id());
  series.where = compare(Operator::at_most, series.outputs);
  if (!binder.engine->has_recursion) {
    series.periods = fill.bucket;
    return add_step(binder, std::move(series));
  }
  Select next = read_step(binder, binder.steps.size(), series.outputs);
  next.where = compare(Operator::less, next.outputs);
  next.outputs[0] = next_period(next.outputs[0], fill.bucket);
  series.combined = {std::make_shared<const Select>(std::move(next))};
  binder.recursive = true;
  return add_step(binder, std::move(series));
}

}  // namespace

std::optional<Select> fill_periods(const Place& place, Select groups, std::size_t keys) {
  Binder& binder = place.binder;
  if (!place.query.fill) return groups;
  const Query::Fill& fill = *place.query.fill;
  if (place.query.frame.correlated)
    return binder.fail(fill.at, "fill", "invalid_fill", "fill cannot be used in a plan that uses outer.");
  const std::size_t key = index_of(place.query.select.group_by, fill.key).value_or(0);
  const Exprs outputs = groups.outputs;
  const std::size_t groups_step = add_step(binder, std::move(groups));

  // Every period, for every combination of the other keys that occurs.
  Select grid = read_step(binder, add_series(place, fill, groups_step, outputs, key), {fill.key});
  const Expr period = grid.outputs[0];
  grid.outputs.clear();
  if (keys > 1) {
    Select others = read_step(binder, groups_step, outputs);
    others.outputs.resize(keys);
    others.outputs.erase(others.outputs.begin() + static_cast<std::ptrdiff_t>(key));
    others.distinct = true;
    Select derived = select_from(std::move(others), binder.scopes.next_id());
    grid.tables.push_back(derived.tables[0]);
    grid.outputs = derived.outputs;
  }
  grid.outputs.insert(grid.outputs.begin() + static_cast<std::ptrdiff_t>(key), period);
  for (std::size_t i = keys; i < outputs.size(); ++i) grid.outputs.push_back(constant({}, outputs[i]->type));
  Select stacked = read_step(binder, groups_step, outputs);
  stacked.combined = {std::make_shared<const Select>(std::move(grid))};
  return stacked;
}

}  // namespace querygate
