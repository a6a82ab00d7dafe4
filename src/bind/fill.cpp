#include <algorithm>

#include "bind/binder.hpp"

namespace querygate::binding {
namespace {

/// The first and last period that the filters allow, where they say.
std::array<Expr, 2> filtered_range(const BindContext& context, const SelectBuilder::Fill& fill) {
  std::array<Expr, 2> range;
  const auto narrow = [&](std::size_t end, Expr bound, std::int64_t nudge) {
    if (!context.builder.from.read_by(bound).empty()) return;
    if (const auto* fixed = bound->as<Constant>(); fixed && nudge != 0) {
      const auto* date = std::get_if<Date>(&fixed->value());
      bound = date ? constant(clamp(date->plus_days(nudge)), Type::date)
                   : constant(clamp(Instant{std::get<Instant>(fixed->value()).micros + nudge}), Type::datetime);
    } else if (nudge != 0) {
      const Function& add = bound->type == Type::date ? builtin("add_days", "Di") : builtin("add_seconds");
      bound = call(add, {bound, digits(nudge)});
    }
    const Expr period = with_bucket(context, {.expr = bound}, fill.bucket).expr;
    range.at(end) = range.at(end) ? call(builtin(end == 0 ? "greatest" : "least"), {range.at(end), period}) : period;
  };
  for (const Expr& part : conjuncts(context.builder.select.where)) {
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

}  // namespace

std::optional<Fill> plan_fill(const BindContext& context, const SelectBuilder::Fill& fill) {
  Binder& binder = context.binder;
  if (context.builder.from.correlated)
    return binder.fail(fill.at, "fill", "invalid_fill", "fill cannot be used in a plan that uses outer.");
  Fill planned{index_of(context.builder.select.group_by, fill.key).value_or(0), fill.bucket,
               filtered_range(context, fill), binder.steps.size()};
  // A step can read only earlier ones, so these two get their places now.
  binder.steps.resize(binder.steps.size() + 2);
  return planned;
}

}  // namespace querygate::binding
