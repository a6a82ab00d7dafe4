#include "lower/pass.hpp"

// Stacks a row for every period onto the groups, and regroups them.
namespace querygate::lowering {
namespace {

Select read_step(Work& work, std::size_t index, const Exprs& outputs) {
  Select select{.tables = {{{work.plan.next_id++, StepRef{index}}}}};
  for (const Expr& output : outputs)
    select.outputs.push_back(output_ref(select.tables[0].table.id, select.outputs.size(), output));
  return select;
}

/// A row for each period, with the period and the last one. `groups` are the outputs of the step before.
Select select_periods(Work& work, const Fill& fill, const Exprs& groups) {
  Select ends;
  for (const Expr& end : fill.range) {
    Select extreme = read_step(work, fill.step, groups);
    const Expr period = extreme.outputs[fill.key];
    extreme.outputs = {aggregate_like(period, builtin(ends.outputs.empty() ? "min" : "max"), {period})};
    const Expr of_data = subquery(Subquery::Use::value, std::move(extreme));
    ends.outputs.push_back(end ? end : of_data);
  }
  Select series = work.derive(std::move(ends));
  series.where = compare(Operator::at_most, series.outputs);
  if (!work.plan.engine->has_recursion) {
    series.periods = fill.bucket;
    return series;
  }
  Select next = read_step(work, fill.step + 1, series.outputs);
  next.where = compare(Operator::less, next.outputs);
  next.outputs[0] = next_period(next.outputs[0], fill.bucket);
  series.combined = {std::make_shared<Select>(std::move(next))};
  work.plan.recursive = true;
  return series;
}

/// Every period, for every combination of the other keys that occurs, with a null for each aggregate.
Select select_grid(Work& work, const Fill& fill, const Exprs& groups, std::size_t keys) {
  const auto place = static_cast<std::ptrdiff_t>(fill.key);
  Select grid = read_step(work, fill.step + 1, {groups[fill.key]});
  const Expr period = std::exchange(grid.outputs, {})[0];
  if (keys > 1) {
    Select others = read_step(work, fill.step, groups);
    others.outputs.resize(keys);
    others.outputs.erase(others.outputs.begin() + place);
    others.distinct = true;
    const Select derived = work.derive(std::move(others));
    grid.tables.push_back(derived.tables[0]);
    grid.outputs = derived.outputs;
  }
  grid.outputs.insert(grid.outputs.begin() + place, period);
  for (const Expr& aggregate : std::span(groups).subspan(keys)) grid.outputs.push_back(constant({}, aggregate->type));
  return grid;
}

}  // namespace

void fill_periods(Work& work) {
  work.each_select([&](Select& select) {
    const std::optional<Grouping> grouping = std::exchange(select.grouping, std::nullopt);
    if (!grouping || !grouping->fill) return;
    const Fill& fill = *grouping->fill;
    const Exprs groups = select.outputs;
    const std::size_t keys = groups.size() - grouping->aggregates.size();
    *work.plan.steps[fill.step] = std::move(select);
    *work.plan.steps[fill.step + 1] = select_periods(work, fill, groups);
    Select stacked = read_step(work, fill.step, groups);
    stacked.combined = {std::make_shared<Select>(select_grid(work, fill, groups, keys))};
    select = regroup(work, std::move(stacked), grouping->aggregates);
    for (std::size_t i = keys; const Expr& aggregate : grouping->aggregates) {
      Expr& output = select.outputs[i++];
      if (aggregate->as<AggregateCall>()->function->name.starts_with("count"))
        output = call(builtin("coalesce"), {output, constant(std::int64_t{0}, Type::integer)});
    }
  });
}

}  // namespace querygate::lowering
