#pragma once

#include <fmt/core.h>

#include "bind/bind.hpp"
#include "bind/from_clause.hpp"
#include "value/suggest.hpp"
#include "value/text.hpp"

// What the clause binders share. Each function reports its own mistakes to the `Binder` and returns nothing for a part
// that failed, so that one pass finds every error.
namespace querygate::binding {

inline constexpr std::size_t max_plan_tables = 60;
/// Some engines nest no more than 63 selects, and each step of a chain is one.
inline constexpr std::size_t max_plan_steps = 60;
inline constexpr std::size_t max_plan_weight = 50'000;
inline constexpr std::size_t max_plan_outputs = 500;

/// The state of one request.
class Binder {
 public:
  Binder(Location root, const BindRequest& request);

  /// Records a mistake at a key of a plan's value; an empty key means the value itself.
  std::nullopt_t fail(Location at, std::string_view key, std::string code, std::string message,
                      std::string did_you_mean = {});
  std::nullopt_t fail(Location at, std::string_view key, Issue issue);
  std::nullopt_t fail(const syntax::Fault& fault) { return fail(fault.at, fault.key, fault.issue); }
  /// These report a part's mistakes of form, and give what can be bound of it.
  template <typename Node>
  const Node* accept(const syntax::Parsed<Node>& part) {
    for (const syntax::Fault& fault : part.faults) fail(fault);
    return part.node.get();
  }
  template <typename Node>
  const std::vector<syntax::Parsed<Node>>& accept(const syntax::List<Node>& list) {
    for (const syntax::Fault& fault : list.faults) fail(fault);
    return list.items;
  }
  /// False, and reported, once the plan reads too many tables or has grown too heavy.
  bool count_tables(Location at, std::size_t count);
  bool weigh(Location at, std::size_t weight);

  /// The plan's zone and rules, without its clock. `for_window` marks the plan as depending on the clock.
  Calendar calendar(bool for_window);
  /// Asks for the caller's calendar only if the period depends on it.
  CalendarRules rules_for(std::optional<Bucket> period);
  [[nodiscard]] const View& view() const { return request.view; }
  [[nodiscard]] const Step* step(std::string_view name) const;

  Result<BoundPlan> finish(PlanTree parts);

  const BindRequest& request;
  Scopes scopes;
  std::vector<Issue> issues;
  /// What only the operator may learn of them.
  std::string detail;
  /// Mistakes so far, counting those that follow from an earlier one and are not reported.
  std::size_t mistakes = 0;
  std::optional<std::size_t> source;
  const Capabilities* engine;
  std::deque<Step> steps;
  std::vector<const Step*> visible_steps;
  std::size_t tables = 0;
  /// The paths that the plan wrote in another letter case, as the view spells them.
  std::deque<std::string> respelled;
  /// See `PlanTree::json_members`.
  std::vector<std::shared_ptr<const Field>> json_members;
  /// Collects what a computed column or a measure reads, while the policy loads.
  TermFacts* facts = nullptr;

 private:
  Location root_;
  bool uses_clock_ = false;
  bool too_large_ = false;
  std::size_t weighed_ = 0;
};

enum class Aliases : std::uint8_t { none, after_columns, before_columns };

/// An aggregate of a column whose unit differs by row. It is checked once the groups are known.
struct UnitUse {
  Location at;
  Expr unit;
  /// Set for a window.
  std::optional<Exprs> partitions;
};

/// Something that is read after grouping, and so must be grouped or aggregated.
struct GroupedUse {
  Location at;
  /// What a message can call it, if anything.
  std::string_view column;
  Expr expr;
};

/// One plan while its clauses are bound.
struct SelectBuilder {
  const syntax::Plan& plan;
  FromClause from;
  std::vector<Term> columns;
  /// The select entry of each column.
  std::vector<const syntax::Output*> entries;
  Select select;
  /// The entries of `having` and `sort`, for the check on grouping.
  std::vector<GroupedUse> later_terms;
  /// The entry of each aggregate.
  std::vector<std::pair<Location, Expr>> aggregates;
  std::vector<UnitUse> unit_uses;
  /// Aggregates with an empty `over` that would also make sense without it.
  std::vector<Location> doubtful_windows;
  bool aggregated = false;
  /// It has group keys, written or implied.
  bool has_groups = false;
  bool windowed = false;
  /// The key that `fill` completes.
  struct Fill {
    Location at;
    Expr key;
    Expr source;
    Bucket bucket;
  };
  std::optional<Fill> fill;
  bool combined = false;
  /// `select` reads the plan's rows from a derived table, and no longer from `from`.
  bool wrapped = false;
  /// What tells the rows apart, in terms of the select's own tables.
  std::optional<Exprs> row_key;
};

/// How much of the limits on filters one tree of conditions has used.
struct FilterBudget {
  std::int64_t nodes = 0;
  bool exceeded = false;
};

/// Where in a plan a term is being bound, and what may be used there.
struct BindContext {
  Binder& binder;
  SelectBuilder& builder;
  /// The plan's own tables, or a relation test's.
  FromClause& from;
  /// Where paths start. Null in a plan without a resource.
  const PlanTable* start;
  Aliases aliases = Aliases::none;
  bool allows_aggregates = false;
  bool allows_windows = false;
  FilterBudget* budget = nullptr;
  int depth = 0;

  /// The same context for a term about one row, where no aggregate, window or alias may be used.
  [[nodiscard]] BindContext per_row() const {
    return {binder, builder, from, start, Aliases::none, false, false, budget, depth};
  }
};

// path.cpp
/// A column, computed column or measure, named at `key` of `at`.
MaybeTerm bind_path(const BindContext& context, const syntax::Path& written, Location at,
                    std::string_view key = "column");
/// The table at the end of the relations that `per` names.
const PlanTable* bind_relation_path(const BindContext& context, std::string_view path, Location at);
const Relation* find_relation(const BindContext& context, const PlanTable& origin, std::string_view name, Location at);
/// The nearest visible path to one that does not exist.
std::string suggest_path(const BindContext& context, std::string_view path, bool of_relation);

// spelling.cpp
/// The path as the view spells it, where an agent wrote it in another letter case and only one name fits.
std::string_view path_meant(const BindContext& context, std::string_view path, Location at, bool of_relation = false);
std::string_view resource_meant(const Binder& binder, std::string_view name, Location at);
/// What to send in place of a name that is written like an expression, such as `sum(total)`. Empty for other names.
std::string mend_for_expression(std::string_view text);

// alias.cpp
/// Whether the plan's first table shows a column of this name.
bool names_own_column(const BindContext& context, std::string_view name);
/// Empty if the name is no alias; an empty term, reported, if it could as well mean a column.
std::optional<MaybeTerm> find_alias(const BindContext& context, std::string_view name, Location at);

// permit.cpp. `at` says who asks: a term of the policy needs no grant.
enum class Clause : std::uint8_t { select, group, sort, compute, measure_list };
bool permit(const BindContext& context, const Term& term, Clause clause, Location at);
std::optional<Operator> permit_operator(const BindContext& context, const Term& term, std::string_view written,
                                        Location at, WordSet<Operator> possible);
/// For the right side of a comparison, which needs one of these operators.
bool permit_right_side(const BindContext& context, const Term& term, WordSet<Operator> needed, Location at);
bool permit_period(const BindContext& context, const Term& term, const syntax::Term& written, Location at);
bool permit_values(const BindContext& context, const Term& term, Operator op, const syntax::Literal& literal);
bool permit_arguments(const BindContext& context, const syntax::Call& call, const Function& function,
                      const std::vector<Term>& arguments);
std::optional<Bucket> permit_bucket(const BindContext& context, const Term& term, const syntax::Term& entry,
                                    bool for_grouping);
bool permit_any_key(const BindContext& context, const Term& document, Location at);
/// For `with`, `join`, `combine` and subplans.
bool require_open(Binder& binder, const Resource& resource, Location at, std::string_view key);

// term.cpp
MaybeTerm bind_term(const BindContext& context, const syntax::Term& written);
MaybeTerm bind_term(const BindContext& context, const syntax::Parsed<syntax::Term>& written);
/// The same, without its bucket.
MaybeTerm bind_term_body(const BindContext& context, const syntax::Term& written);
/// A term that reads groups, where a plain path takes the bucket that `group_by` gives it.
MaybeTerm bind_grouped_term(const BindContext& context, const syntax::Term& written);
MaybeTerm as_grouped(const BindContext& context, MaybeTerm term, Location at);

// period.cpp
/// The start of the period that a date or an instant lies in: an instant for an hour, and otherwise a date.
Expr start_of_period(Binder& binder, const Expr& date_or_instant, Bucket bucket);
Term with_bucket(const BindContext& context, Term term, Bucket bucket);

// json.cpp
/// `has`, `has_any` or `has_all`.
std::optional<Expr> test_list(const BindContext& context, const Expr& list, Operator op,
                              const syntax::Literal& literal);
MaybeTerm bind_json_key(const BindContext& context, const syntax::Call& written, const std::vector<Term>& arguments);

// coerce.cpp
/// Reads a literal as a type. Other terms are left as they are.
bool retype_literal(const BindContext& context, Term& term, const Domain& domain);
/// Brings terms to one type, or reports at `at` that they have none in common.
bool unify(const BindContext& context, std::vector<Term*> terms, Location at, std::string_view key);
/// The servers refuse to bring together texts of different collations, so such terms must take the database's.
bool mixes_collations(const BindContext& context, const std::vector<Term*>& terms);
/// The unit that all the terms have, constants aside. Empty if they differ.
template <typename Terms>
std::string common_unit(const Terms& terms) {
  std::optional<std::string> unit;
  for (const Term& term : terms) {
    if (!term.literal) unit = unit.value_or(term.shown.unit) == term.shown.unit ? term.shown.unit : "";
  }
  return unit.value_or("");
}
/// A labelled enum as its labels' text.
void spell_labels(Term& term);
Expr local_date(Binder& binder, const Expr& date_or_instant);
Expr instant_of(Binder& binder, const Expr& date_or_instant);

// call.cpp, aggregate.cpp
MaybeTerm bind_call(const BindContext& context, const syntax::Call& written);
MaybeTerm bind_aggregate(const BindContext& context, const syntax::Call& written, const Function& function,
                         const std::vector<Term>& arguments);
MaybeTerm bind_window(const BindContext& context, const syntax::Call& written, const Function& function,
                      const std::vector<Term>& arguments);

// grain.cpp
bool repeats_matter(const Function& aggregate);
/// The rows that an aggregate of `value` ranges over, each once. `value` is null for a count of rows.
struct Grain {
  /// Null for the plan's own rows.
  const PlanTable* table = nullptr;
  /// The rows that must have been found for a value to count.
  std::vector<const PlanTable*> required;
};
std::optional<Grain> bind_grain(const BindContext& context, const syntax::Call& written, const Function& function,
                                const Expr& value);

// condition.cpp, relation_test.cpp
/// An absent condition gives a term without an expression.
MaybeTerm bind_filters(const BindContext& context, const syntax::Parsed<syntax::Condition>& filters);
MaybeTerm bind_having(const BindContext& context);
MaybeTerm bind_qualifying(const BindContext& context);
MaybeTerm bind_relation_test(const BindContext& context, const syntax::RelationTest& test, Location at);

// subplan.cpp
MaybeTerm bind_subplan_value(const BindContext& context, const syntax::Subplan& written);
MaybeTerm bind_exists(const BindContext& context, const syntax::Existence& test);
MaybeTerm bind_membership(const BindContext& context, Term left, const syntax::Subplan& written, Location at,
                          bool negated);
/// False, and reported, if the select reads outer rows and the engine cannot do that in a derived table.
bool may_derive(Binder& binder, const Select& inner, Location at);
std::optional<Select> derive(Binder& binder, Select inner, Location at);

// The clauses, in the order that plan.cpp binds them.
enum class Nesting : std::uint8_t { top, step, subplan, existence };
Result<BoundPlan> bind_whole_plan(Binder& binder, const syntax::Plan& plan);
std::optional<Subplan> bind_nested_plan(Binder& binder, const syntax::Subplan& written, Nesting nesting,
                                        FromClause* outer_from, const PlanTable* outer);
void bind_steps(Binder& binder, const syntax::Plan& plan);
bool bind_root(const BindContext& context, Nesting nesting);
bool bind_joins(const BindContext& context);
void bind_select(const BindContext& context, Nesting nesting);
void bind_group_by(const BindContext& context);
void bind_combine(const BindContext& context);
void bind_sort(const BindContext& context);
/// A condition on the derived table that the plan's select will become.
struct Qualification {
  int table;
  Expr condition;
};
std::optional<Qualification> bind_qualify(const BindContext& context);
void apply_qualify(const BindContext& context, const Qualification& qualification);
void apply_with_ties(const BindContext& context);
std::optional<Similarity> bind_similar(const BindContext& context);
/// Checks that whatever is read after grouping is grouped, and that no aggregate mixes units.
void check_grouping(const BindContext& context);
/// Moves to-many relations that only the filters read into a test for existence, so that they repeat no row.
void detach_filter_relations(const BindContext& context);
/// Chooses the legs of a grouped select, so that no aggregate sees a row twice.
void plan_groups(const BindContext& context);
std::optional<Fill> plan_fill(const BindContext& context, const SelectBuilder::Fill& fill);
/// Gives tied rows an order. Without one, an engine may follow an index on a concealed column, and so reveal it.
void plan_window_ties(const BindContext& context);
/// All that is needed to tell the rows apart, if the caller may learn its order.
std::optional<Exprs> whole_visible_key(const View& view, const SelectBuilder& builder);
void plan_order_ties(const View& view, SelectBuilder& builder);
Paging plan_paging(const Binder& binder, const SelectBuilder& builder);
/// Whether a top-level `and` of the filters pins the expression to one value.
bool is_fixed(const SelectBuilder& builder, const Expr& expr);

}  // namespace querygate::binding
