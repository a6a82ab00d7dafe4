#include <algorithm>

#include "bind/binder.hpp"

// A join to a to-many relation repeats the plan's rows. Where only the filters read the relation, it moves into an
// EXISTS with the conditions that read it, so they still speak of one related row.
namespace querygate::binding {
namespace {

using Rows = std::set<const Row*>;

/// Each doubles the statement in `test_each_case`.
constexpr std::size_t most_optional_relations = 3;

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

/// Whether the condition, or else its negation, surely fails where a left join found no such row.
bool needs_row(const Frame& frame, const Row& row, const Expr& condition, bool negated = false) {
  if (const auto* logic = condition->as<Logic>()) {
    const bool flips = logic->connective != Connective::all && logic->connective != Connective::any;
    const auto needs = [&](const Expr& part) { return needs_row(frame, row, part, negated != flips); };
    const bool each_must_hold = (logic->connective != Connective::any) != (negated != flips);
    return each_must_hold ? std::ranges::any_of(condition->args, needs) : std::ranges::all_of(condition->args, needs);
  }
  const auto* comparison = condition->as<Comparison>();
  if (!comparison || comparison->op == (negated ? Operator::is_not_null : Operator::is_null)) return false;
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

Expr test_existence(const Place& place, const Rows& tops, const Expr& condition, bool tops_required) {
  const Frame& frame = place.query.frame;
  Select select{.where = condition};
  for (const Row* row : frame.rows()) {
    if (std::ranges::none_of(tops, [&](const Row* top) { return row->descends_from(*top); })) continue;
    Join& join = select.tables.emplace_back(row->join);
    join.inner = (tops_required && tops.contains(row)) || needs_row(frame, *row, condition);
    // An inner join's condition reads the outer row, which every engine allows in WHERE.
    if (tops.contains(row) && join.inner) select.where = all_of({std::exchange(join.on, nullptr), select.where});
  }
  if (select.tables.empty()) return condition;
  // One row to start from, so that a row without partners is still tested, against nulls.
  if (!select.tables[0].inner)
    select.tables.insert(select.tables.begin(), {{place.binder.scopes.next_id(), std::make_shared<Select>()}});
  return subquery(Subquery::Use::exists, std::move(select));
}

/// For an engine that cannot left join to the outer row. Each relation that the condition can do without is tested
/// twice: as found, and as missing.
Expr test_each_case(const Place& place, Rows tops, const Expr& condition, std::span<const Row* const> optional) {
  if (optional.empty()) return test_existence(place, tops, condition, true);
  const Row& top = *optional[0];
  const Expr found = test_each_case(place, tops, condition, optional.subspan(1));
  const Expr over_nulls = rewrite(condition, [&](const Expr& node) {
    const auto table = table_of(node);
    const Row* row = table ? place.query.frame.find(*table) : nullptr;
    return row && row->descends_from(top) ? constant({}, node->type) : nullptr;
  });
  const Expr missing = negate(subquery(Subquery::Use::exists, {.tables = {{top.join.table}}, .where = top.join.on}));
  tops.erase(&top);
  return any_of({found, all_of({missing, test_each_case(place, tops, over_nulls, optional.subspan(1))})});
}

Expr test_branch(const Place& place, const Branch& branch) {
  Expr condition = all_of(branch.conditions);
  if (place.binder.engine->left_joins_read_outer) return test_existence(place, branch.tops, condition, false);
  std::vector<const Row*> optional;
  for (const Row* row : place.query.frame.rows()) {
    if (branch.tops.contains(row) && !needs_row(place.query.frame, *row, condition)) optional.push_back(row);
  }
  if (optional.size() <= most_optional_relations) return test_each_case(place, branch.tops, condition, optional);
  place.binder.fail(place.query.plan.at, "filters", "unsupported_on_engine",
                    "On this database, so many relations cannot share one condition. Use any, none or all.");
  return condition;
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
  for (const Branch& branch : std::span(branches).subspan(1)) conditions.push_back(test_branch(place, branch));
  query.select.where = all_of(conditions);
  for (const Row* row : std::vector(query.frame.rows())) {
    if (top_of(row) == row) query.frame.remove(*row);
  }
}

}  // namespace querygate::binding
