#include <algorithm>

#include "bind/binder.hpp"

// Joining two to-many relations multiplies their rows. So aggregates are computed in legs: each leg joins only what
// its aggregates, the filters and the groups need, and counts each row of its grain once. This file chooses the legs,
// and `lower/split_groups.cpp` builds them.
namespace querygate::binding {
namespace {

using Rows = std::set<const Row*>;

struct LegDraft {
  Rows rows;
  Leg leg;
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

class LegPlanner {
 public:
  LegPlanner(const Place& place, const Exprs& aggregates)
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
    std::vector<Leg> legs;
    for (LegDraft& draft : legs_) {
      for (const Row* row : draft.rows) draft.leg.tables.insert(row->id());
      legs.push_back(std::move(draft.leg));
    }
    return legs;
  }

 private:
  bool assign(std::size_t index) {
    const Expr& aggregate = aggregates_[index];
    const Row& grain = *frame_.find(aggregate->as<AggregateCall>()->grain);
    LegDraft wanted{shared_};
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
      wanted.leg.identity = identity_of(frame_, grain, matches);
      const auto above = [&](const Row* row) { return !row->descends_from(grain); };
      if (!wanted.leg.identity)
        return refuse(aggregate,
                      "its rows have no key to tell them apart. Test the other relation with any, or use a separate "
                      "plan. The policy can give a resource its key.");
      if (!once && std::ranges::any_of(frame_.rows_in(value_of(aggregate)), above)) {
        return refuse(aggregate, "each of its rows is reached from several others, whose columns it also reads.");
      }
    }
    const auto serves = [&](const LegDraft& draft) {
      if (!sensitive) return !draft.leg.identity && std::ranges::includes(to_many(draft.rows), many);
      const bool same_identity = draft.leg.identity && wanted.leg.identity
                                     ? std::ranges::equal(*draft.leg.identity, *wanted.leg.identity, same)
                                     : !draft.leg.identity && !wanted.leg.identity;
      return same_identity && to_many(draft.rows) == many;
    };
    const auto found = std::ranges::find_if(legs_, serves);
    LegDraft& draft = found == legs_.end() ? legs_.emplace_back(wanted) : *found;
    draft.rows.merge(wanted.rows);
    draft.leg.aggregates.push_back(index);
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
  std::vector<LegDraft> legs_;
};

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

void plan_groups(const Place& place) {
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
  auto legs = LegPlanner(place, aggregates).plan();
  if (!legs) return;
  query.row_key = select.group_by;
  const bool sorts_only = select.group_by.empty() && std::ranges::none_of(query.columns, &Term::aggregated);
  const bool direct =
      legs->size() == 1 && !legs->front().identity && legs->front().tables.size() == query.frame.rows().size();
  if (direct && !query.fill && !sorts_only && !reads_groups_awkwardly(query)) return;

  // The groups become a derived table. `fill` has its own rule against outer rows, and reports it first.
  const bool is_plain = legs->size() == 1 && !legs->front().identity;
  const Select groups{
      .outputs = aggregates, .tables = select.tables, .where = select.where, .group_by = select.group_by};
  if (!(is_plain && query.fill && query.frame.correlated) && !may_derive(place.binder, groups, query.plan.at)) return;
  select.grouping = {std::move(aggregates), *std::move(legs),
                     query.fill ? plan_fill(place, *query.fill) : std::nullopt};
}

}  // namespace querygate::binding
