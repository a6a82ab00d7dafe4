#include "contract/language_page.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "contract/grammar.hpp"
#include "functions/function.hpp"
#include "value/text.hpp"

namespace querygate::contract {
namespace {

/// What the caller must be able to do for a passage to be shown.
enum class Needs : std::uint8_t { nothing, to_many, buckets, computing, open, vectors, lists };

struct Passage {
  Needs needs;
  std::string_view text;
};

// clang-format off
constexpr auto primer = std::to_array<Passage>({
  {Needs::nothing, R"({"resource":"orders","select":["customer.name",["sum","total",{"as":"spent"}]],"filters":[["status","=","paid"],["total",">",9]],"having":[["count"],">",1],"sort":["-spent"],"limit":5}
A string is a column, relation path or alias, never an expression. Terms beside aggregates are grouped by.
Conditions: [TERM,OP,VALUE] (= != < >= in not_in between like within), [TERM,"is_null"], ["or",C,C], ["not",C].)"},
  {Needs::to_many, R"([RELATION,"any"|"none",C] tests related rows. ["sum","customer.x",{"per":"orders"}] counts x once per order.)"},
  {Needs::buckets, R"(Periods: {"column":"day","bucket":"month"}; "fill":true adds empty ones.)"},
  {Needs::computing, R"(Calls: ["round",["/","a",["days_between","b",["today"]]],2], ["if",C,1,{"value":"text"}], ["count_distinct","a",{"filters":C}], ["rank",{"over":{"partition_by":["a"],"sort":["-b"]}}]. Right of OP, a column is {"column":"x"}.)"},
  {Needs::open, R"(A plan can be a term or follow in; inside, {"outer":"x"} is the outer row's.)"},
});

constexpr auto rules = std::to_array<Passage>({
  {Needs::nothing, R"(A plan is JSON. A string in it is a name or a value, never an expression.
{"resource":"orders","select":["customer.name",["sum","total",{"as":"spent"}]],"filters":[["status","=","paid"]],"having":["spent",">",9],"sort":["-spent"],"limit":5}
Terms beside aggregates are grouped by, unless group_by is given. Also: distinct, with_ties (beside limit), offset, cursor (a result's next_cursor). In sort, ["desc",TERM]; nulls come last.)"},
  {Needs::open, R"("with":{"NAME":PLAN} makes steps, read as resources. "join":[{"resource","as":"c","type":"left","on":["c.id","=",{"column":"x"}]}] multiplies rows; prefer paths. "combine":[["union"|"union_all"|"intersect"|"except",PLAN]].)"},
  {Needs::vectors, R"("similar":{"column","text","min_similarity"} gives the rows nearest in meaning; no aggregates, sort or paging.)"},
  {Needs::nothing, R"(# Terms
- A column, alias or path. {"column":"x","as":"y"} renames.
- [FUNCTION,ARG,…]; a last object holds as, or an aggregate's own filters. ["count"] counts rows. Beyond a to-one relation, an aggregate needs "per": that path, or the resource, whose rows count once each.)"},
  {Needs::buckets, R"(- {"column":"x","bucket":"hour"|"day"|"week"|"month"|"quarter"|"year"}, as in 2026-W32, 2026-08, 2026-Q3. "fill":true adds empty periods.)"},
  {Needs::computing, R"(- 2.5, true, {"value":"text"}, ["+"|"-"|"*"|"/",a,b], ["if",COND,a,COND,b,otherwise].
- Windows: ["lag","spent",{"over":{"partition_by":["a"],"sort":["b"]}}]. With sort an aggregate is running, with "preceding":N moving; "over":{"all":true} covers all rows. "qualify":COND filters by them.)"},
  {Needs::open, R"(- A plan of one column and one row. Inside, {"outer":"x"} is the outer row's column.)"},
  {Needs::to_many, R"(Paths are left joins. A to-many path gives a row for each related row, the same one throughout the plan, but never inflates an aggregate.)"},
  {Needs::nothing, R"(# Conditions
- [TERM,OP,VALUE]: = != < <= > >= like not_like contains starts_with ends_with (these ignore case), search (accents too), in not_in between (a list), within (last_30_days; last_month is a whole calendar month). [TERM,"is_null"|"is_not_null"].
- [COND,COND] is and; ["or",COND,COND]; ["not",COND].)"},
  {Needs::lists, R"(- On a list: has, has_any, has_all.)"},
  {Needs::to_many, R"(- [RELATION,"any"|"none"|"all",COND]: COND is optional, and starts at the relation.)"},
  {Needs::computing, R"(- On the right, a term is a call or {"column":"x"}.)"},
  {Needs::open, R"(- [TERM,"in"|"not_in",PLAN], ["exists"|"not_exists",PLAN].)"},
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
    case Needs::lists:
      return can.grants.operators.has(Operator::has);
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

std::vector<const Function*> usable_functions(const Abilities& can) {
  std::vector<const Function*> usable = functions_on(can.engines);
  std::erase_if(usable, [&](const Function* function) {
    if (const auto base = parse_word<Aggregate>(function->name))
      return base != Aggregate::count && !can.grants.aggregates.has(*base);
    return !can.grants.computable;
  });
  return usable;
}

}  // namespace

std::string language_primer(const Abilities& can) { return passages_for(primer, can); }

std::string language_page(const View& view, const Offer& offer) {
  const Abilities can = Abilities::of(view, offered(view, offer));
  std::vector<std::string_view> names = names_of(usable_functions(can));
  std::erase_if(names, [&](std::string_view name) {
    constexpr std::array have_signs{"add", "subtract", "multiply", "divide"};
    return std::ranges::count(have_signs, name) > 0 || (name == "json_key" && !can.grants.any_key) ||
           (name == "to_seconds" && !can.types.has(Type::interval));
  });
  return fmt::format(
      "{}{}# Functions\n{}\n", passages_for(rules, can),
      view.has_fiscal_year() ? "fiscal_quarter and fiscal_year are buckets too, as in FY2026-27-Q1.\n" : "",
      join(names, " "));
}

std::string function_page(const View& view, const Offer& offer) {
  const Abilities can = Abilities::of(view, offered(view, offer));
  std::string text;
  std::optional<FunctionKind> kind;
  for (const Function* function : usable_functions(can)) {
    if (std::exchange(kind, function->kind) != function->kind) {
      constexpr std::array headings{"Other functions (a, b, c are the arguments; a date may be a datetime)",
                                    "Aggregates", "Window functions (over needs sort)"};
      text += fmt::format("# {}\n", headings.at(static_cast<std::size_t>(function->kind)));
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

}  // namespace querygate::contract
