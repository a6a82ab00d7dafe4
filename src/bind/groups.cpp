#include <algorithm>

#include "bind/binder.hpp"

// Joining two to-many relations multiplies their rows. So aggregates are computed in legs: each leg joins only what
// its aggregates, the filters and the groups need, and counts each row of its grain once. This file chooses the legs,
// and `lower/split_groups.cpp` builds them.
namespace querygate::binding {
namespace {

struct LegDraft {
  TableSet tables;
  Leg leg;
};

TableSet to_many(TableSet tables) {
  std::erase_if(tables, [](const PlanTable* table) { return !table->multiplies(); });
  return tables;
}

bool multiplies_root(const PlanTable* table) {
  return !table->name.empty() && !(table->step && table->step->plan.single_row);
}

/// Whether each row here is reached from one root row only. Without any key to go by, a has-many is taken at its word.
bool reached_once(const FromClause& from, const PlanTable& table) {
  if (!table.parent) return std::ranges::none_of(from.tables(), multiplies_root);
  const Resource& origin = *table.parent->resource;
  return (origin.is_unique(sources_of(*table.hop)) || (table.many && origin.unique_keys.empty())) &&
         reached_once(from, *table.parent);
}

std::optional<Exprs> identity_of(const FromClause& from, const PlanTable& grain, const TableSet& matches) {
  const auto own = [](const PlanTable& table) {
    return table.key_backstop() ? Exprs{table.key_backstop()} : table.key();
  };
  Exprs identity;
  for (const PlanTable* table : from.tables()) {
    const bool counts = (grain.parent ? table == &grain : !table->parent) || matches.contains(table);
    const auto key = counts ? own(*table) : Exprs();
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

class LegPlanner {
 public:
  LegPlanner(const BindContext& context, const Exprs& aggregates)
      : context_(context), from_(context.builder.from), aggregates_(aggregates) {
    for (const PlanTable* table : from_.tables()) {
      if (table->parent) continue;
      shared_.insert(table);
      from_.add_with_parents(shared_, table->join.on);
    }
    from_.add_with_parents(shared_, context.builder.select.where);
    for (const Expr& key : context.builder.select.group_by) from_.add_with_parents(shared_, key);
  }

  std::optional<std::vector<Leg>> plan() {
    for (const bool sensitive : {true, false}) {
      for (std::size_t i = 0; i < aggregates_.size(); ++i) {
        if (is_sensitive(aggregates_[i]) == sensitive && !assign(i)) return std::nullopt;
      }
    }
    if (legs_.empty()) legs_.push_back({shared_});
    std::vector<Leg> legs;
    for (LegDraft& draft : legs_) {
      for (const PlanTable* table : draft.tables) draft.leg.tables.insert(table->id());
      legs.push_back(std::move(draft.leg));
    }
    return legs;
  }

 private:
  bool assign(std::size_t index) {
    const Expr& aggregate = aggregates_[index];
    const PlanTable& grain = *from_.find(aggregate->as<AggregateCall>()->grain);
    LegDraft wanted{shared_};
    from_.add_with_parents(wanted.tables, aggregate);
    const TableSet many = to_many(wanted.tables);
    const bool sensitive = is_sensitive(aggregate);
    const bool once = !grain.parent || reached_once(from_, grain);
    // Where a to-one relation that the value reads has several matches after all, each of them counts.
    TableSet matches;
    from_.add_with_parents(matches, value_of(aggregate));
    std::erase_if(matches, [&](const PlanTable* table) {
      return table->many || !table->multiplies() || grain.descends_from(*table);
    });
    const auto repeats_grain = [&](const PlanTable* table) {
      return !grain.descends_from(*table) && !matches.contains(table);
    };
    if (sensitive && (!once || std::ranges::any_of(many, repeats_grain))) {
      wanted.leg.identity = identity_of(from_, grain, matches);
      const auto above = [&](const PlanTable* table) { return !table->descends_from(grain); };
      if (!wanted.leg.identity)
        return refuse(aggregate,
                      "its rows have no key to tell them apart. Test the other relation with any, or use a separate "
                      "plan. The policy can give a resource its key.");
      if (!once && std::ranges::any_of(from_.read_by(value_of(aggregate)), above)) {
        return refuse(aggregate, "each of its rows is reached from several others, whose columns it also reads.");
      }
    }
    const auto serves = [&](const LegDraft& draft) {
      if (!sensitive) return !draft.leg.identity && std::ranges::includes(to_many(draft.tables), many);
      const bool same_identity = draft.leg.identity && wanted.leg.identity
                                     ? std::ranges::equal(*draft.leg.identity, *wanted.leg.identity, same)
                                     : !draft.leg.identity && !wanted.leg.identity;
      return same_identity && to_many(draft.tables) == many;
    };
    const auto found = std::ranges::find_if(legs_, serves);
    LegDraft& draft = found == legs_.end() ? legs_.emplace_back(wanted) : *found;
    draft.tables.merge(wanted.tables);
    draft.leg.aggregates.push_back(index);
    return true;
  }

  [[nodiscard]] bool refuse(const Expr& aggregate, std::string_view reason) const {
    const auto& known = context_.builder.aggregates;
    const auto entry = std::ranges::find_if(known, [&](const auto& each) { return same(each.second, aggregate); });
    context_.binder.fail(entry == known.end() ? context_.builder.plan.at : entry->first, "column", "fan_out_aggregate",
                         fmt::format("The relations in this plan repeat the rows of this aggregate, and {}", reason));
    return false;
  }

  const BindContext& context_;
  const FromClause& from_;
  const Exprs& aggregates_;
  TableSet shared_;
  std::vector<LegDraft> legs_;
};

/// Engines differ on a grouped expression in `having`, in a window or in a subquery. As a derived table's column it
/// is plain everywhere.
bool reads_groups_awkwardly(const SelectBuilder& builder) {
  bool awkward = builder.windowed;
  const auto inspect = [&](bool in_having) {
    return [&, in_having](const Expr& node) {
      const bool reads_keys = !builder.from.read_by(node).empty();
      awkward = awkward || (reads_keys && (node->as<Subquery>() || (in_having && table_of(node))));
      return !node->as<AggregateCall>() && !node->as<Subquery>();
    };
  };
  walk(builder.select.having, inspect(true));
  for (const Expr& output : builder.select.outputs) walk(output, inspect(false));
  for (const Order& order : builder.select.order) walk(order.expr, inspect(false));
  return awkward;
}

}  // namespace

void plan_groups(const BindContext& context) {
  SelectBuilder& builder = context.builder;
  Select& select = builder.select;
  Exprs aggregates;
  const auto collect = [&](const Expr& node) {
    if (node->as<AggregateCall>()) intern(aggregates, node);
    return !node->as<AggregateCall>() && !node->as<Subquery>();
  };
  for (const Expr& output : select.outputs) walk(output, collect);
  walk(select.having, collect);
  for (const Order& order : select.order) walk(order.expr, collect);
  auto legs = LegPlanner(context, aggregates).plan();
  if (!legs) return;
  builder.row_key = select.group_by;
  const bool sorts_only = select.group_by.empty() && std::ranges::none_of(builder.columns, &Term::aggregated);
  const bool direct =
      legs->size() == 1 && !legs->front().identity && legs->front().tables.size() == builder.from.tables().size();
  const bool needs_ranks = !context.binder.engine->has_percentiles && std::ranges::any_of(aggregates, is_percentile);
  if (direct && !needs_ranks && !builder.fill && !sorts_only && !reads_groups_awkwardly(builder)) return;

  // The groups become a derived table. `fill` has its own rule against outer rows, and reports it first.
  const bool is_plain = legs->size() == 1 && !legs->front().identity;
  const Select groups{
      .outputs = aggregates, .tables = select.tables, .where = select.where, .group_by = select.group_by};
  if (!(is_plain && builder.fill && builder.from.correlated) && !may_derive(context.binder, groups, builder.plan.at))
    return;
  select.grouping = {std::move(aggregates), *std::move(legs),
                     builder.fill ? plan_fill(context, *builder.fill) : std::nullopt};
}

}  // namespace querygate::binding
