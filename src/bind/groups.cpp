#include <algorithm>

#include "bind/binder.hpp"

// Joining two to-many relations multiplies their rows. So aggregates are computed in legs: each leg joins only what
// its aggregates, the filters and the groups need, and counts each row of its grain once. Every leg has the same
// groups, so the legs are stacked and regrouped, which also works where a key is null.
namespace querygate {
namespace {

using Rows = std::set<const Row*>;

struct Leg {
  Rows rows;
  /// Set where the joins repeat the grain's rows: what tells them apart.
  std::optional<Exprs> identity;
  std::vector<std::size_t> aggregates;
};

Rows to_many(Rows rows) {
  std::erase_if(rows, [](const Row* row) { return !row->multiplies(); });
  return rows;
}

bool multiplies_root(const Row* row) { return !row->name.empty() && !(row->step && row->step->plan.single_row); }

/// Whether each row here is reached from one root row only. Without any key to go by, a has-many is taken at its word.
bool reached_once(const Frame& frame, const Row& row) {
  if (!row.parent) return std::ranges::none_of(frame.rows(), multiplies_root);
  const Resource& from = *row.parent->resource;
  return (from.is_unique(sources_of(*row.hop)) || (row.many && from.unique_keys.empty())) &&
         reached_once(frame, *row.parent);
}

std::optional<Exprs> identity_of(const Frame& frame, const Row& grain, const Rows& matches) {
  const auto own = [](const Row& row) { return row.key_backstop() ? Exprs{row.key_backstop()} : row.key(); };
  Exprs identity;
  for (const Row* row : frame.rows()) {
    const bool counts = (grain.parent ? row == &grain : !row->parent) || matches.contains(row);
    const auto key = counts ? own(*row) : Exprs();
    if (!key) return std::nullopt;
    identity.insert(identity.end(), key->begin(), key->end());
  }
  return identity;
}

bool is_sensitive(const Expr& aggregate) { return repeats_matter(*aggregate->as<AggregateCall>()->function); }

/// The value that an aggregate takes from a row, without the filter that `restrict_rows` put round it.
Expr value_of(const Expr& aggregate) {
  if (aggregate->args.empty()) return nullptr;
  const Expr& argument = aggregate->args[0];
  return argument->as<Cases>() && argument->args.size() == 2 ? argument->args[1] : argument;
}

class Planner {
 public:
  Planner(const Place& place, const Exprs& aggregates)
      : place_(place), frame_(place.query.frame), aggregates_(aggregates) {
    for (const Row* row : frame_.rows()) {
      if (row->parent) continue;
      shared_.insert(row);
      frame_.add_with_parents(shared_, row->join.on);
    }
    frame_.add_with_parents(shared_, place.query.select.where);
    for (const Expr& key : place.query.select.group_by) frame_.add_with_parents(shared_, key);
  }

  std::optional<std::vector<Leg>> plan() {
    for (const bool sensitive : {true, false}) {
      for (std::size_t i = 0; i < aggregates_.size(); ++i) {
        if (is_sensitive(aggregates_[i]) == sensitive && !assign(i)) return std::nullopt;
      }
    }
    if (legs_.empty()) legs_.push_back({shared_});
    return std::move(legs_);
  }

 private:
  bool assign(std::size_t index) {
    const Expr& aggregate = aggregates_[index];
    const Row& grain = *frame_.find(aggregate->as<AggregateCall>()->grain);
    Leg wanted{shared_};
    frame_.add_with_parents(wanted.rows, aggregate);
    const Rows many = to_many(wanted.rows);
    const bool sensitive = is_sensitive(aggregate);
    const bool once = !grain.parent || reached_once(frame_, grain);
    // Where a to-one relation that the value reads has several matches after all, each of them counts.
    Rows matches;
    frame_.add_with_parents(matches, value_of(aggregate));
    std::erase_if(matches,
                  [&](const Row* row) { return row->many || !row->multiplies() || grain.descends_from(*row); });
    const auto repeats_grain = [&](const Row* row) { return !grain.descends_from(*row) && !matches.contains(row); };
    if (sensitive && (!once || std::ranges::any_of(many, repeats_grain))) {
      wanted.identity = identity_of(frame_, grain, matches);
      const auto above = [&](const Row* row) { return !row->descends_from(grain); };
      if (!wanted.identity)
        return refuse(aggregate,
                      "its rows have no key to tell them apart. Test the other relation with any, or use a separate "
                      "plan. The policy can give a resource its key.");
      if (!once && std::ranges::any_of(frame_.rows_in(value_of(aggregate)), above)) {
        return refuse(aggregate, "each of its rows is reached from several others, whose columns it also reads.");
      }
    }
    const auto serves = [&](const Leg& leg) {
      if (!sensitive) return !leg.identity && std::ranges::includes(to_many(leg.rows), many);
      const bool same_identity = leg.identity && wanted.identity
                                     ? std::ranges::equal(*leg.identity, *wanted.identity, same)
                                     : !leg.identity && !wanted.identity;
      return same_identity && to_many(leg.rows) == many;
    };
    const auto found = std::ranges::find_if(legs_, serves);
    Leg& leg = found == legs_.end() ? legs_.emplace_back(wanted) : *found;
    leg.rows.merge(wanted.rows);
    leg.aggregates.push_back(index);
    return true;
  }

  [[nodiscard]] bool refuse(const Expr& aggregate, std::string_view reason) const {
    const auto& known = place_.query.aggregates;
    const auto entry = std::ranges::find_if(known, [&](const auto& each) { return same(each.second, aggregate); });
    place_.binder.fail(entry == known.end() ? place_.query.plan.at : entry->first, "column", "fan_out_aggregate",
                       fmt::format("The relations in this plan repeat the rows of this aggregate, and {}", reason));
    return false;
  }

  const Place& place_;
  const Frame& frame_;
  const Exprs& aggregates_;
  Rows shared_;
  std::vector<Leg> legs_;
};

/// The same aggregate, or another function, over other arguments.
Expr reaggregate(const Expr& aggregate, const Function& function, Exprs args) {
  Node node = *aggregate;
  node.kind = AggregateCall{&function, -1};
  node.args = std::move(args);
  node.weight = 1;
  return make(std::move(node));
}

Expr greatest(const Expr& value) { return reaggregate(value, builtin("max"), {value}); }

/// A select whose outputs are the group keys, then every aggregate, null where it belongs to another leg.
std::optional<Select> build_leg(const Place& place, const Leg& leg, const Exprs& aggregates) {
  const Select& whole = place.query.select;
  Select select{.outputs = whole.group_by, .where = whole.where, .group_by = whole.group_by};
  for (const Row* row : place.query.frame.rows()) {
    if (leg.rows.contains(row)) select.tables.push_back(row->join);
  }
  Exprs computed;
  for (const std::size_t index : leg.aggregates) computed.push_back(aggregates[index]);
  const std::size_t keys = whole.group_by.size();
  if (leg.identity) {
    const Expr one = make({.kind = Count{1}, .type = Type::integer});
    for (const Expr& part : *leg.identity) intern(select.group_by, part);
    for (const Expr& aggregate : computed) {
      Expr value = aggregate->args.empty() ? one : aggregate->args[0];
      if (aggregate->as<AggregateCall>()->function->name == "count")
        value = cases({compare(Operator::is_not_null, {value}), one});
      select.outputs.push_back(greatest(value));
    }
    auto outer = derive(place.binder, std::move(select), place.query.plan.at);
    if (!outer) return std::nullopt;
    select = *std::move(outer);
    for (std::size_t i = 0; i < computed.size(); ++i) {
      const Function& function = *computed[i]->as<AggregateCall>()->function;
      Exprs args = computed[i]->args.empty() ? Exprs(1) : computed[i]->args;
      args[0] = select.outputs[keys + i];
      computed[i] =
          reaggregate(computed[i], function.name == "count" ? builtin("count", "x") : function, std::move(args));
    }
    select.outputs.resize(keys);
    select.group_by = select.outputs;
  }
  for (const Expr& aggregate : aggregates) select.outputs.push_back(constant({}, aggregate->type));
  for (std::size_t i = 0; i < computed.size(); ++i) select.outputs[keys + leg.aggregates[i]] = computed[i];
  return select;
}

/// Whether a leg reads all of one table and joins one other to it, by equal integers alone.
bool joins_whole_tables(const Select& leg) {
  if (leg.tables.size() != 2 || known_truth(leg.where) != true) return false;
  const auto* root = std::get_if<ScopedResource>(&leg.tables[0].table.source);
  const auto is_link = [](const Expr& part) {
    const auto* comparison = part->as<Comparison>();
    const auto is_key = [](const Expr& side) { return side->as<ColumnRef>() && side->type == Type::integer; };
    return comparison && comparison->op == Operator::equal && std::ranges::all_of(part->args, is_key) &&
           table_of(part->args[0]) != table_of(part->args[1]);
  };
  const Exprs links = conjuncts(leg.tables[1].on);
  return root && known_truth(root->scope()) == true && !links.empty() && std::ranges::all_of(links, is_link);
}

/// MySQL and MariaDB look up each parent's children, which takes up to three times as long as one pass over them all.
/// So where every parent is read, the children are summed before the join.
void sum_children_first(Binder& binder, Select& leg) {
  if (binder.engine->scheme != "mysql" || !joins_whole_tables(leg)) return;
  Join& join = leg.tables[1];
  const int child = join.table.id;
  const auto sums_child = [&](const Expr& output) {
    const auto* aggregate = output->as<AggregateCall>();
    return aggregate && aggregate->function->name == "sum" && table_of(output->args[0]) == child;
  };
  const auto fits = [&](const Expr& output) {
    return sums_child(output) || (!output->as<AggregateCall>() && !tables_in(output).contains(child));
  };
  if (std::ranges::none_of(leg.outputs, sums_child) || !std::ranges::all_of(leg.outputs, fits)) return;

  Select sums{.tables = {{join.table}}};
  const int id = binder.scopes.next_id();
  const auto from_sums = [&](const Expr& part) { return output_ref(id, intern(sums.outputs, part), part); };
  join.on = rewrite(join.on, [&](const Expr& node) { return table_of(node) == child ? from_sums(node) : nullptr; });
  sums.group_by = sums.outputs;
  for (Expr& output : leg.outputs) {
    if (sums_child(output)) output = reaggregate(output, *output->as<AggregateCall>()->function, {from_sums(output)});
  }
  join.table = {id, std::make_shared<const Select>(std::move(sums))};
}

/// Turns stacked legs into one row for each group.
std::optional<Select> regroup(const Place& place, Select stacked, std::size_t keys, const Exprs& aggregates,
                              bool filled) {
  auto select = derive(place.binder, std::move(stacked), place.query.plan.at);
  if (!select) return std::nullopt;
  select->group_by.assign(select->outputs.begin(), select->outputs.begin() + static_cast<std::ptrdiff_t>(keys));
  for (std::size_t i = 0; i < aggregates.size(); ++i) {
    Expr& output = select->outputs[keys + i];
    output = reaggregate(aggregates[i], builtin("max"), {output});
    if (filled && aggregates[i]->as<AggregateCall>()->function->name.starts_with("count")) {
      output = call(builtin("coalesce"), {output, constant(std::int64_t{0}, Type::integer)});
    }
  }
  return select;
}

std::optional<Select> build_groups(const Place& place, const std::vector<Leg>& legs, const Exprs& aggregates) {
  const std::size_t keys = place.query.select.group_by.size();
  std::optional<Select> groups;
  for (const Leg& leg : legs) {
    auto select = build_leg(place, leg, aggregates);
    if (!select) return std::nullopt;
    if (legs.size() > 1) sum_children_first(place.binder, *select);
    if (groups) {
      groups->combined.push_back(std::make_shared<const Select>(*std::move(select)));
    } else {
      groups = std::move(select);
    }
  }
  if (groups && legs.size() > 1) groups = regroup(place, *std::move(groups), keys, aggregates, false);
  if (!groups || !place.query.fill) return groups;
  groups = fill_periods(place, *std::move(groups), keys);
  return groups ? regroup(place, *std::move(groups), keys, aggregates, true) : std::nullopt;
}

/// Engines differ on a grouped expression in `having`, in a window or in a subquery. As a derived table's column it
/// is plain everywhere.
bool reads_groups_awkwardly(const Query& query) {
  bool awkward = query.windowed;
  const auto inspect = [&](bool in_having) {
    return [&, in_having](const Expr& node) {
      const bool reads_keys = !query.frame.rows_in(node).empty();
      awkward = awkward || (reads_keys && (node->as<Subquery>() || (in_having && table_of(node))));
      return !node->as<AggregateCall>() && !node->as<Subquery>();
    };
  };
  walk(query.select.having, inspect(true));
  for (const Expr& output : query.select.outputs) walk(output, inspect(false));
  for (const Order& order : query.select.order) walk(order.expr, inspect(false));
  return awkward;
}

}  // namespace

void assemble_groups(const Place& place) {
  Query& query = place.query;
  Select& select = query.select;
  Exprs aggregates;
  const auto collect = [&](const Expr& node) {
    if (node->as<AggregateCall>()) intern(aggregates, node);
    return !node->as<AggregateCall>() && !node->as<Subquery>();
  };
  for (const Expr& output : select.outputs) walk(output, collect);
  walk(select.having, collect);
  for (const Order& order : select.order) walk(order.expr, collect);
  const auto legs = Planner(place, aggregates).plan();
  if (!legs) return;
  query.row_key = select.group_by;
  const bool sorts_only = select.group_by.empty() && std::ranges::none_of(query.columns, &Term::aggregated);
  const bool direct =
      legs->size() == 1 && !legs->front().identity && legs->front().rows.size() == query.frame.rows().size();
  if (direct && !query.fill && !sorts_only && !reads_groups_awkwardly(query)) return;

  Exprs parts = select.group_by;
  parts.insert(parts.end(), aggregates.begin(), aggregates.end());
  auto groups = build_groups(place, *legs, aggregates);
  auto outer = groups ? derive(place.binder, *std::move(groups), query.plan.at) : std::nullopt;
  if (!outer) return;
  const int id = outer->tables[0].table.id;
  Exprs columns;
  for (const Expr& part : parts) columns.push_back(output_ref(id, columns.size(), part));
  const Replacer from_groups = [&](const Expr& node) -> Expr {
    const auto index = node->as<Constant>() ? std::nullopt : index_of(parts, node);
    return index ? columns[*index] : nullptr;
  };
  query.row_key = Exprs(columns.begin(), columns.begin() + std::ssize(select.group_by));
  select.tables = std::move(outer->tables);
  select.where = rewrite(std::exchange(select.having, nullptr), from_groups);
  select.group_by.clear();
  const Exprs before = select.outputs;
  for (std::size_t i = 0; i < select.outputs.size(); ++i) {
    select.outputs[i] = query.columns[i].expr = rewrite(select.outputs[i], from_groups);
    for (Expr& unit : query.columns[i].units) unit = rewrite(unit, from_groups);
  }
  for (Order& order : select.order) {
    const auto output = index_of(before, order.expr);
    order.expr = output ? select.outputs[*output] : rewrite(order.expr, from_groups);
  }
}

}  // namespace querygate
