#include <algorithm>

#include "bind/binder.hpp"

// A join to a to-many relation repeats the plan's rows. Where only the filters read the relation, it moves into an
// EXISTS with the conditions that read it, so they still speak of one related row.
namespace querygate {
namespace {

using Rows = std::set<const Row*>;

/// Relations that move together, and the conditions that tie them.
struct Branch {
  Rows tops;
  Exprs conditions;
};

/// The first row on the way here that multiplies and that only the filters name.
const Row* top_of(const Row* row) {
  const Row* top = nullptr;
  for (; row && row->only_filtered; row = row->parent) {
    if (row->multiplies()) top = row;
  }
  return top;
}

/// Whether the condition surely fails where a left join found no such row.
bool needs_row(const Frame& frame, const Row& row, const Expr& condition) {
  const auto needs = [&](const Expr& part) { return needs_row(frame, row, part); };
  if (const auto* logic = condition->as<Logic>()) {
    if (logic->connective == Connective::all) return std::ranges::any_of(condition->args, needs);
    return logic->connective == Connective::any && std::ranges::all_of(condition->args, needs);
  }
  const auto* comparison = condition->as<Comparison>();
  if (!comparison || comparison->op == Operator::is_null) return false;
  const auto table = table_of(condition->args[0]);
  const Row* read = table ? frame.find(*table) : nullptr;
  return read && read->descends_from(row);
}

/// The first branch has no relation, and holds the conditions that stay.
std::vector<Branch> find_branches(const Query& query) {
  std::vector<Branch> branches(1);
  for (const Expr& condition : conjuncts(query.select.where)) {
    Branch joined;
    for (const Row* row : query.frame.rows_in(condition)) joined.tops.insert(top_of(row));
    joined.tops.erase(nullptr);
    std::erase_if(branches, [&](const Branch& other) {
      if (std::ranges::none_of(other.tops, [&](const Row* top) { return joined.tops.contains(top); })) return false;
      joined.tops.insert(other.tops.begin(), other.tops.end());
      joined.conditions.insert(joined.conditions.end(), other.conditions.begin(), other.conditions.end());
      return true;
    });
    (joined.tops.empty() ? branches[0] : branches.emplace_back(std::move(joined))).conditions.push_back(condition);
  }
  return branches;
}

Expr test_existence(const Place& place, const Branch& branch) {
  const Frame& frame = place.query.frame;
  Select select{.where = all_of(branch.conditions)};
  bool optional_top = false;
  for (const Row* row : frame.rows()) {
    if (std::ranges::none_of(branch.tops, [&](const Row* top) { return row->descends_from(*top); })) continue;
    Join& join = select.tables.emplace_back(row->join);
    join.inner = needs_row(frame, *row, all_of(branch.conditions));
    if (branch.tops.contains(row) && !join.inner) optional_top = true;
    // An inner join's condition reads the outer row, which every engine allows in WHERE.
    if (branch.tops.contains(row) && join.inner) select.where = all_of({std::exchange(join.on, nullptr), select.where});
  }
  if (optional_top && place.binder.engine == EngineKind::trino) {
    place.binder.fail(place.query.json, "filters", "unsupported_on_engine",
                      "On this database, write a condition that can hold without a related row as a relation test: "
                      "any, none or all.");
  }
  // One row to start from, so that a row without partners is still tested, against nulls.
  if (!select.tables[0].inner)
    select.tables.insert(select.tables.begin(), {{place.binder.scopes.next_id(), std::make_shared<const Select>()}});
  return subquery(Subquery::Use::exists, std::move(select));
}

}  // namespace

void detach_filter_relations(const Place& place) {
  Query& query = place.query;
  if (std::ranges::none_of(query.frame.rows(), &Row::multiplies)) return;
  // Groups and distinct remove the repeats by themselves, but an aggregate needs a key to do so.
  const auto lacks_key = [](const Row* row) { return !row->parent && !row->key(); };
  if (query.aggregated ? std::ranges::none_of(query.frame.rows(), lacks_key) : query.select.distinct && !query.windowed)
    return;
  std::vector<Branch> branches = find_branches(query);
  Exprs conditions = std::move(branches[0].conditions);
  for (const Branch& branch : std::span(branches).subspan(1)) conditions.push_back(test_existence(place, branch));
  query.select.where = all_of(conditions);
  for (const Row* row : std::vector(query.frame.rows())) {
    if (top_of(row) == row) query.frame.remove(*row);
  }
}

}  // namespace querygate
