#include "contract/language_page.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "contract/grammar.hpp"
#include "functions/function.hpp"
#include "value/text.hpp"

namespace querygate::contract {
namespace {

/// What the caller must be able to do for a passage to be shown.
enum class Needs : std::uint8_t { nothing, to_many, buckets, computing, open, vectors };

struct Passage {
  Needs needs;
  std::string_view text;
};

// clang-format off
constexpr auto rules = std::to_array<Passage>({
  {Needs::nothing, R"(# Plans
A plan is a JSON object with these keys. No string in it is read as code.
- resource, and select: [Term + "as"]. A column is a name or a path through relations, such as "customer.country".
- filters: Condition. group_by: [Term]. having: [Condition], on aggregates or their aliases.
- sort: [Term or {"column": ALIAS}, + "direction": "asc"|"desc", "nulls": "first"|"last"]. Nulls sort last.
- limit, offset, distinct: true. cursor: a result's next_cursor, sent with the same plan.)"},
  {Needs::open, R"(- with: [{"as": NAME, "plan": Plan}]. A step: later plans use NAME as a resource whose columns are the step's aliases. Use one to filter or aggregate the result of an aggregate or a window.
- join: [{"resource", "as": NAME, "type": "inner"|"left", "on": Condition}], for steps and links that no relation gives. Its columns are NAME.column. It multiplies rows as in SQL, so prefer paths.
- combine: [{"operator": "union"|"union_all"|"intersect"|"except", "plan": Plan}], applied before sort and limit.
with, join, combine and subplans take only resources whose dictionary says that they are open.)"},
  {Needs::vectors, R"(- similar: {"column", "text", "min_similarity"}. The rows nearest in meaning, best first; not with aggregates, sort or paging.)"},

  {Needs::nothing, R"(
# Results
truncated: true says that more rows exist, or that text was cut. If you got as many rows as your own limit asked for, as for a top 3, none is missing.
A result column's per names the resource whose rows it ranges over.)"},

  {Needs::nothing, R"(
# Terms
- {"column": PATH}
- {"function": AGGREGATE, "column": PATH}. With "filters": Condition, it takes only those rows and drops no group.
- {"function": "count"} counts the resource's rows. To count related rows, count a column of theirs.
- An aggregate of columns beyond a (one) relation needs "per": the relation's path to count each related row once, or the resource's name to count it again for each row.)"},
  {Needs::buckets, R"(- {"column": PATH, "bucket": "day"|"week"|"month"|"quarter"|"year"}, written 2026-08-06, 2026-W32, 2026-08, 2026-Q3, 2026. In group_by, "fill": true adds the empty periods within the range that filters give the column, or else the data's.)"},
  {Needs::computing, R"(- {"value": SCALAR}
- {"function": F, "args": [Term]}; "column" is short for one argument. A column inside needs "compute" in the dictionary. Any function that gives a date takes a "bucket" too.
- {"function": F, ..., "over": {"partition_by": [Term], "sort": [...], "preceding": N}}: a window function, or sum, avg, min, max or count. It stands in select or sort, runs after having, and may wrap an aggregate or its alias. With sort an aggregate is running, with preceding moving, and with "over": {"all": true} it covers all rows.
- {"cases": [{"when": Condition, "then": Term}], "else": Term})"},
  {Needs::open, R"(- {"plan": Plan}: one column of one row, so an ungrouped aggregate, a filter on the whole key, or limit 1.
- {"outer": PATH, "levels": N}: a column of the plan 1 (or N) subplans or relation tests (see Conditions) further out.)"},
  {Needs::to_many, R"(Relations are left joins. A path through a to-many relation gives a row for each related row, and means the same row everywhere in the plan: a filter on it keeps only the related rows that match. If only filters use it, no row is repeated. Each aggregate counts the rows of its own path once.)"},

  {Needs::nothing, R"(
# Conditions
- {"column": PATH, "operator": OP, "value": V}. in and not_in take a list, between takes [low, high], is_null and is_not_null take no value. like takes % and _ and ignores case; contains, starts_with and ends_with take plain text.
- within takes a window. this_month, last_month and next_month are whole calendar periods, as are those of week (from Monday), quarter and year. last_30_days runs from 30 days ago to now, and next_30_days from now, both ends included.
- {"operator": "and"|"or"|"not", "conditions": [Condition]})"},
  {Needs::to_many, R"(- {"relation": PATH, "operator": "any"|"none"|"all", "filters": Condition}: a relation test. filters is optional, and its paths start at the relation. It never repeats a row.)"},
  {Needs::computing, R"(- {"left": Term, "operator": OP, "value": V}, or with "right": Term for = != < <= > >=. "column" is short for left.)"},
  {Needs::open, R"(- {"column": PATH, "operator": "in"|"not_in", "right": {"plan": Plan}}; not_in ignores the plan's nulls.
- {"operator": "exists"|"not_exists", "right": {"plan": Plan}})"},
});

constexpr auto examples = std::to_array<Passage>({
  {Needs::nothing, R"(
# Examples
These use made-up resources: customers (id, name, country, orders.*) and orders (id, customer_id, placed_at, status, total, customer.*).
Countries with more than one order, and how many of them are paid:
{"resource":"orders","select":[{"column":"customer.country"},{"function":"count","as":"n"},{"function":"count","filters":{"column":"status","operator":"=","value":"paid"},"as":"paid"}],"group_by":[{"column":"customer.country"}],"having":[{"column":"n","operator":">","value":1}],"sort":[{"column":"n","direction":"desc"}]})"},
  {Needs::to_many, R"(Customers with no paid order:
{"resource":"customers","select":[{"column":"name"}],"filters":{"relation":"orders","operator":"none","filters":{"column":"status","operator":"=","value":"paid"}}})"},
  {Needs::computing, R"(Revenue by month, beside the month before and the running total:
{"resource":"orders","select":[{"column":"placed_at","as":"month"},{"function":"sum","column":"total","as":"revenue"},{"function":"lag","column":"revenue","over":{"sort":[{"column":"month"}]},"as":"before"},{"function":"sum","column":"revenue","over":{"sort":[{"column":"month"}]},"as":"so_far"}],"group_by":[{"column":"placed_at","bucket":"month","fill":true}],"sort":[{"column":"month"}]}
Each status's share of revenue:
{"resource":"orders","select":[{"column":"status"},{"function":"divide","args":[{"function":"sum","column":"total"},{"function":"sum","args":[{"function":"sum","column":"total"}],"over":{}}],"as":"share"}],"group_by":[{"column":"status"}]})"},
  {Needs::open, R"(Orders above their own customer's average:
{"resource":"orders","select":[{"column":"id"}],"filters":{"column":"total","operator":">","right":{"plan":{"resource":"orders","select":[{"function":"avg","column":"total"}],"filters":{"column":"customer_id","operator":"=","right":{"outer":"customer_id"}}}}}}
Each customer's two largest orders:
{"with":[{"as":"ranked","plan":{"resource":"orders","select":[{"column":"id"},{"column":"customer_id"},{"function":"row_number","over":{"partition_by":[{"column":"customer_id"}],"sort":[{"column":"total","direction":"desc"}]},"as":"place"}]}}],"resource":"ranked","select":[{"column":"c.name"},{"column":"id"}],"join":[{"resource":"customers","as":"c","on":{"column":"c.id","operator":"=","right":{"column":"customer_id"}}}],"filters":{"column":"place","operator":"<=","value":2}})"},
});
// clang-format on

bool is_met(Needs needs, const Abilities& can) {
  switch (needs) {
    case Needs::nothing:
      return true;
    case Needs::to_many:
      return can.to_many;
    case Needs::buckets:
      return !can.grants.buckets.empty() || can.grants.computable;
    case Needs::computing:
      return can.grants.computable;
    case Needs::open:
      return can.open;
    case Needs::vectors:
      return !can.vectors.empty();
  }
  return false;
}

std::string passages_for(std::span<const Passage> passages, const Abilities& can) {
  std::string text;
  for (const Passage& passage : passages) {
    if (is_met(passage.needs, can)) text += fmt::format("{}\n", passage.text);
  }
  return text;
}

std::string function_list(const Abilities& can) {
  std::string text;
  std::optional<FunctionKind> kind;
  for (const Function* function : functions_on(can.engines)) {
    const auto base = parse_word<Aggregate>(function->name);
    const bool granted = base && (base == Aggregate::count || can.grants.aggregates.has(*base));
    if (!granted && (base || !can.grants.computable)) continue;
    if (std::exchange(kind, function->kind) != function->kind) {
      constexpr std::array headings{"Other functions (a, b, c are the arguments; a date may be a datetime)",
                                    "Aggregates", "Window functions (over needs sort)"};
      text += fmt::format("\n# {}\n", headings.at(static_cast<std::size_t>(function->kind)));
    }
    std::vector<std::string> forms;
    for (const Function& overload : overloads(function->name))
      forms.push_back(overload.signature().substr(function->name.size()));
    const bool everywhere =
        std::ranges::all_of(can.engines, [&](const Capabilities* engine) { return engine->runs(*function); });
    text += fmt::format("- {}{}: {}{}\n", function->name, join(forms, " or "), function->description,
                        everywhere ? "" : " Not on every resource.");
  }
  return text;
}

}  // namespace

std::string language_page(const View& view, const Offer& offer) {
  const Abilities can = Abilities::of(view, offered(view, offer));
  const Limits& limits = view.limits();
  return passages_for(rules, can) +
         fmt::format("Groups nest {} deep and hold {} conditions in all.\n", limits.filter_depth, limits.filter_nodes) +
         function_list(can) + passages_for(examples, can);
}

}  // namespace querygate::contract
