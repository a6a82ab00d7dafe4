#include <algorithm>

#include "bind/binder.hpp"

// A join to a to-many relation repeats the plan's rows. Where only the filters read the relation, it moves into an
// EXISTS with the conditions that read it, so they still speak of one related row.
namespace querygate::binding {
namespace {

/// Each doubles the statement in `test_each_case`.
constexpr std::size_t most_optional_relations = 3;

/// Relations that move together, and the conditions that tie them.
struct Branch {
  TableSet tops;
  Exprs conditions;
};

/// The first row on the way here that multiplies and that only the filters name.
const PlanTable* top_of(const PlanTable* table) {
  const PlanTable* top = nullptr;
  for (; table && table->only_filtered; table = table->parent) {
    if (table->multiplies()) top = table;
  }
  return top;
}

/// Whether the condition, or else its negation, surely fails where a left join found no such row.
bool needs_row(const FromClause& from, const PlanTable& table, const Expr& condition, bool negated = false) {
  if (const auto* logic = condition->as<Logic>()) {
    const bool flips = logic->connective != Connective::all && logic->connective != Connective::any;
    const auto needs = [&](const Expr& part) { return needs_row(from, table, part, negated != flips); };
    const bool each_must_hold = (logic->connective != Connective::any) != (negated != flips);
    return each_must_hold ? std::ranges::any_of(condition->args, needs) : std::ranges::all_of(condition->args, needs);
  }
  const auto* comparison = condition->as<Comparison>();
  if (!comparison || comparison->op == (negated ? Operator::is_not_null : Operator::is_null)) return false;
  const auto id = table_of(condition->args[0]);
  const PlanTable* read = id ? from.find(*id) : nullptr;
  return read && read->descends_from(table);
}

/// The first branch has no relation, and holds the conditions that stay.
std::vector<Branch> find_branches(const SelectBuilder& builder) {
  std::vector<Branch> branches(1);
  for (const Expr& condition : conjuncts(builder.select.where)) {
    Branch joined;
    for (const PlanTable* table : builder.from.read_by(condition)) joined.tops.insert(top_of(table));
    joined.tops.erase(nullptr);
    std::erase_if(branches, [&](const Branch& other) {
      if (std::ranges::none_of(other.tops, [&](const PlanTable* top) { return joined.tops.contains(top); }))
        return false;
      joined.tops.insert(other.tops.begin(), other.tops.end());
      joined.conditions.insert(joined.conditions.end(), other.conditions.begin(), other.conditions.end());
      return true;
    });
    (joined.tops.empty() ? branches[0] : branches.emplace_back(std::move(joined))).conditions.push_back(condition);
  }
  return branches;
}

Expr test_existence(const BindContext& context, const TableSet& tops, const Expr& condition, bool tops_required) {
  const FromClause& from = context.builder.from;
  Select select{.where = condition};
  for (const PlanTable* table : from.tables()) {
    if (std::ranges::none_of(tops, [&](const PlanTable* top) { return table->descends_from(*top); })) continue;
    Join& join = select.tables.emplace_back(table->join);
    join.inner = (tops_required && tops.contains(table)) || needs_row(from, *table, condition);
    // An inner join's condition reads the outer row, which every engine allows in WHERE.
    if (tops.contains(table) && join.inner) select.where = all_of({std::exchange(join.on, nullptr), select.where});
  }
  if (select.tables.empty()) return condition;
  // One row to start from, so that a row without partners is still tested, against nulls.
  if (!select.tables[0].inner)
    select.tables.insert(select.tables.begin(), {{context.binder.scopes.next_id(), std::make_shared<Select>()}});
  return subquery(Subquery::Use::exists, std::move(select));
}

/// For an engine that cannot left join to the outer row. Each relation that the condition can do without is tested
/// twice: as found, and as missing.
Expr test_each_case(const BindContext& context, TableSet tops, const Expr& condition,
                    std::span<const PlanTable* const> optional) {
  if (optional.empty()) return test_existence(context, tops, condition, true);
  const PlanTable& top = *optional[0];
  const Expr found = test_each_case(context, tops, condition, optional.subspan(1));
  const Expr over_nulls = rewrite(condition, [&](const Expr& node) {
    const auto id = table_of(node);
    const PlanTable* table = id ? context.builder.from.find(*id) : nullptr;
    return table && table->descends_from(top) ? constant({}, node->type) : nullptr;
  });
  const Expr missing = negate(subquery(Subquery::Use::exists, {.tables = {{top.join.table}}, .where = top.join.on}));
  tops.erase(&top);
  return any_of({found, all_of({missing, test_each_case(context, tops, over_nulls, optional.subspan(1))})});
}

Expr test_branch(const BindContext& context, const Branch& branch) {
  Expr condition = all_of(branch.conditions);
  if (context.binder.engine->left_joins_read_outer) return test_existence(context, branch.tops, condition, false);
  std::vector<const PlanTable*> optional;
  for (const PlanTable* table : context.builder.from.tables()) {
    if (branch.tops.contains(table) && !needs_row(context.builder.from, *table, condition)) optional.push_back(table);
  }
  if (optional.size() <= most_optional_relations) return test_each_case(context, branch.tops, condition, optional);
  context.binder.fail(context.builder.plan.at, "filters", "unsupported_on_engine",
                      "On this database, so many relations cannot share one condition. Use any, none or all.");
  return condition;
}

}  // namespace

void detach_filter_relations(const BindContext& context) {
  SelectBuilder& builder = context.builder;
  if (std::ranges::none_of(builder.from.tables(), &PlanTable::multiplies)) return;
  // Groups and distinct remove the repeats by themselves, but an aggregate needs a key to do so.
  const auto lacks_key = [](const PlanTable* table) { return !table->parent && !table->key(); };
  if (builder.aggregated ? std::ranges::none_of(builder.from.tables(), lacks_key)
                         : builder.select.distinct && !builder.windowed)
    return;
  std::vector<Branch> branches = find_branches(builder);
  Exprs conditions = std::move(branches[0].conditions);
  for (const Branch& branch : std::span(branches).subspan(1)) conditions.push_back(test_branch(context, branch));
  builder.select.where = all_of(conditions);
  for (const PlanTable* table : std::vector(builder.from.tables())) {
    if (top_of(table) == table) builder.from.remove(*table);
  }
}

}  // namespace querygate::binding
