#include "lower/pass.hpp"

// Computes each leg of a select's groups as a select of its own. Every leg has the same groups, so the legs are stacked
// and regrouped, which also works where a key is null. The select's other clauses then read that as a derived table.
namespace querygate::lowering {
namespace {

const Function& function_of(const Expr& aggregate) { return *std::get<AggregateCall>(aggregate->kind).function; }

/// First reduces the joined rows to one for each row that the aggregates range over, and then aggregates those.
void count_rows_once(Work& work, Select& leg, const Exprs& identity, Exprs& aggregates) {
  const std::size_t keys = leg.outputs.size();
  for (const Expr& part : identity) intern(leg.group_by, part);
  for (const Expr& aggregate : aggregates) {
    Expr value = aggregate->args.empty() ? digits(1) : aggregate->args[0];
    if (function_of(aggregate).name == "count") value = cases({compare(Operator::is_not_null, {value}), digits(1)});
    leg.outputs.push_back(aggregate_like(value, builtin("max"), {value}));
  }
  leg = work.derive(std::move(leg));
  for (std::size_t i = 0; i < aggregates.size(); ++i) {
    const Function& function = function_of(aggregates[i]);
    Exprs args = aggregates[i]->args.empty() ? Exprs(1) : aggregates[i]->args;
    args[0] = leg.outputs[keys + i];
    aggregates[i] =
        aggregate_like(aggregates[i], function.name == "count" ? builtin("count", "x") : function, std::move(args));
  }
  leg.outputs.resize(keys);
  leg.group_by = leg.outputs;
}

/// Its outputs are the keys and then every aggregate, which is null where it belongs to another leg.
Select select_leg(Work& work, const Select& whole, const Leg& leg, const Exprs& aggregates) {
  Select select{.outputs = whole.group_by, .where = whole.where, .group_by = whole.group_by};
  for (const Join& join : whole.tables) {
    if (leg.tables.contains(join.table.id)) select.tables.push_back(join);
  }
  Exprs own;
  for (const std::size_t index : leg.aggregates) own.push_back(aggregates[index]);
  if (leg.identity) count_rows_once(work, select, *leg.identity, own);
  for (const Expr& aggregate : aggregates) select.outputs.push_back(constant({}, aggregate->type));
  for (std::size_t i = 0; i < own.size(); ++i) select.outputs[whole.group_by.size() + leg.aggregates[i]] = own[i];
  return select;
}

Select select_groups(Work& work, const Select& whole, const Grouping& grouping) {
  std::vector<Select> legs;
  legs.reserve(grouping.legs.size());
  for (const Leg& leg : grouping.legs) legs.push_back(select_leg(work, whole, leg, grouping.aggregates));
  if (legs.size() == 1) return std::move(legs[0]);
  for (Select& leg : legs) leg.use = Select::Use::leg;
  for (Select& leg : std::span(legs).subspan(1)) legs[0].combined.push_back(std::make_shared<Select>(std::move(leg)));
  return regroup(work, std::move(legs[0]), grouping.aggregates);
}

void read_from_groups(Work& work, Select& select, Select groups, const Exprs& aggregates) {
  Exprs parts = select.group_by;
  parts.insert(parts.end(), aggregates.begin(), aggregates.end());
  select.tables = work.derive(std::move(groups)).tables;
  Exprs columns;
  for (const Expr& part : parts) columns.push_back(output_ref(select.tables[0].table.id, columns.size(), part));
  const Replacer from_groups = [&](const Expr& node) -> Expr {
    const auto index = node->as<Constant>() ? std::nullopt : index_of(parts, node);
    return index ? columns[*index] : nullptr;
  };
  for (auto* ties : {&select.window_ties, &select.order_ties}) {
    if (*ties && (*ties)->key) (*ties)->key = Exprs(columns.begin(), columns.begin() + std::ssize(select.group_by));
  }
  select.where = rewrite(std::exchange(select.having, nullptr), from_groups);
  select.group_by.clear();
  const Exprs before = select.outputs;
  for (Expr& output : select.outputs) output = rewrite(output, from_groups);
  for (Order& order : select.order) {
    const auto output = index_of(before, order.expr);
    order.expr = output ? select.outputs[*output] : rewrite(order.expr, from_groups);
  }
}

}  // namespace

Select regroup(Work& work, Select stacked, const Exprs& aggregates) {
  Select select = work.derive(std::move(stacked));
  select.group_by.assign(select.outputs.begin(), select.outputs.end() - std::ssize(aggregates));
  for (std::size_t i = select.group_by.size(); const Expr& aggregate : aggregates) {
    Expr& output = select.outputs[i++];
    output = aggregate_like(aggregate, builtin("max"), {output});
  }
  return select;
}

void split_groups(Work& work) {
  work.each_select([&](Select& select) {
    const std::optional<Grouping> grouping = std::exchange(select.grouping, std::nullopt);
    if (!grouping) return;
    Select groups = select_groups(work, select, *grouping);
    if (grouping->fill) groups.grouping = grouping;
    read_from_groups(work, select, std::move(groups), grouping->aggregates);
  });
}

}  // namespace querygate::lowering
