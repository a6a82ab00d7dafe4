#include "contract/plan_words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "functions/function.hpp"
#include "value/text.hpp"

namespace querygate::contract {
namespace {

using Phrases = std::map<std::string_view, std::string_view>;

std::string say(const syntax::Term& term);
std::string say(const syntax::Condition& condition, bool nested = false);
std::string say(const syntax::Subplan& inner);

/// A word that has no phrase stands for itself.
std::string_view phrase_for(const Phrases& phrases, std::string_view word) {
  const auto found = phrases.find(word);
  return found == phrases.end() ? word : found->second;
}

std::string say(const syntax::SortKey& key) {
  const Direction& direction = *key.direction.node;
  return fmt::format("{} {}{}", say(key.term), direction.descending ? "descending" : "ascending",
                     direction.nulls_first ? " with nulls first" : "");
}

std::string say(const syntax::Case& each) {
  return fmt::format("{} if {}", say(*each.then.node), say(*each.when.node));
}

std::string say(const syntax::Output& entry) {
  const std::string term = say(entry.term) + (entry.fill.node ? " (empty periods too)" : "");
  return entry.alias.given ? fmt::format("{} as {}", term, entry.alias.text) : term;
}

std::string say(const syntax::GroupKey& key) { return say(key.term) + (key.fill.node ? " (empty periods too)" : ""); }

template <typename Node>
std::string say_each(const syntax::List<Node>& list, std::string_view separator) {
  std::vector<std::string> parts;
  parts.reserve(list.items.size());
  for (const auto& item : list.items) parts.push_back(say(*item.node));
  return join(parts, separator);
}

std::string say_window(const syntax::Window& over) {
  std::string words = over.sort.given ? "the rows so far" : "all rows";
  if (over.preceding.node) words = fmt::format("this row and the {} before it", *over.preceding.node);
  if (over.partitions.given) words += " with the same " + say_each(over.partitions, " and ");
  return over.sort.given ? words + " by " + say_each(over.sort, ", then ") : words;
}

std::string say_call(const syntax::Call& call) {
  static const Phrases aggregates{{"sum", "the sum of"},
                                  {"avg", "the average of"},
                                  {"min", "the least"},
                                  {"max", "the greatest"},
                                  {"median", "the median"},
                                  {"count_distinct", "the number of different values of"},
                                  {"count", "the number of values of"}};
  static const Phrases signs{{"add", " + "}, {"subtract", " − "}, {"multiply", " × "}, {"divide", " ÷ "}};
  const std::string_view name = call.function;
  const std::string arguments = call.column.node ? std::string(call.column.node->text)
                                                 : say_each(call.args, signs.contains(name) ? signs.at(name) : ", ");
  std::string words = fmt::format("{}({})", signs.contains(name) ? "" : name, arguments);
  if (aggregates.contains(name))
    words = arguments.empty() ? "the number of rows" : fmt::format("{} {}", aggregates.at(name), arguments);
  if (call.per.node) words += fmt::format(" (each row of {} once)", call.per.node->text);
  if (call.filters.node) words += fmt::format(" (only where {})", say(*call.filters.node));
  if (!call.over.node) return words;
  const syntax::Window& over = *call.over.node;
  if (aggregates.contains(name)) return fmt::format("{} (over {})", words, say_window(over));
  // A ranking or an offset looks at its whole partition, and the sort only gives the order.
  return fmt::format("{} (by {}{})", words, say_each(over.sort, ", then "),
                     over.partitions.given ? ", for each " + say_each(over.partitions, " and ") : "");
}

std::string say(const syntax::Term& term) {
  const std::string words =
      std::visit(Overloaded{
                     [](const syntax::Fault& fault) { return fault.issue.message; },
                     [](const syntax::Path& path) { return std::string(path.text); },
                     [](const syntax::Literal& literal) { return literal.value->dump(); },
                     [](const syntax::Call& call) { return say_call(call); },
                     [](const syntax::Cases& cases) {
                       return fmt::format("({}, else {})", say_each(cases.cases, ", else "),
                                          cases.otherwise.node ? say(*cases.otherwise.node) : "null");
                     },
                     [](const syntax::Subplan& inner) { return say(inner); },
                     [](const syntax::Outer& outer) {
                       return outer.levels == 1
                                  ? fmt::format("the outer row's {}", outer.path.node->text)
                                  : fmt::format("the {} of the row {} levels out", outer.path.node->text, outer.levels);
                     },
                 },
                 term.form);
  return term.bucket.given ? fmt::format("the {} of {}", term.bucket.text, words) : words;
}

std::string say_comparison(const syntax::Comparison& test) {
  static const Phrases verbs{{"=", "is"},
                             {"!=", "is not"},
                             {">", "is greater than"},
                             {"<", "is less than"},
                             {">=", "is at least"},
                             {"<=", "is at most"},
                             {"in", "is one of"},
                             {"not_in", "is none of"},
                             {"between", "is from"},
                             {"is_null", "is null"},
                             {"is_not_null", "is not null"},
                             {"like", "matches"},
                             {"not_like", "does not match"},
                             {"starts_with", "starts with"},
                             {"ends_with", "ends with"},
                             {"search", "contains, whatever the accents,"},
                             {"has_any", "has any of"},
                             {"has_all", "has all of"},
                             {"within", "is within"}};
  std::string start = fmt::format("{} {}", say(*test.left.node), phrase_for(verbs, test.op));
  if (test.op == "is_null" || test.op == "is_not_null") return start;
  if (const auto* term = std::get_if<syntax::Parsed<syntax::Term>>(&test.right)) return start + ' ' + say(*term->node);
  if (const auto* inner = std::get_if<syntax::Parsed<syntax::Subplan>>(&test.right))
    return start + ' ' + say(*inner->node);
  const Json& value = *std::get<syntax::Literal>(test.right).value;
  if (test.op == "within") return start + ' ' + join(split(value.text(), '_'), " ");
  std::vector<std::string> values;
  for (const Json& item : value.is_array() ? std::span(value.items()) : std::span(&value, 1))
    values.push_back(item.dump());
  return start + ' ' + join(values, test.op == "between" ? " to " : ", ");
}

std::string say_group(const syntax::Group& group, bool nested) {
  const bool several = group.conditions.size() > 1;
  const bool negated = group.connective == Connective::negation;
  std::vector<std::string> parts;
  parts.reserve(group.conditions.size());
  for (const auto& part : group.conditions) parts.push_back(say(*part.node, several || (nested && !negated)));
  const std::string words =
      parts.empty() ? "anything holds" : join(parts, group.connective == Connective::any ? " or " : " and ");
  return negated || (nested && several) ? fmt::format("{}({})", negated ? "not " : "", words) : words;
}

std::string say(const syntax::Condition& condition, bool nested) {
  static const Phrases quantifiers{{"any", "some"}, {"none", "no"}, {"all", "every"}};
  return std::visit(Overloaded{
                        [&](const syntax::Group& group) { return say_group(group, nested); },
                        [](const syntax::Comparison& test) { return say_comparison(test); },
                        [](const syntax::RelationTest& test) {
                          return fmt::format(
                              "{} row of its {} {}", quantifiers.at(spell(*test.quantifier.node)), test.relation,
                              test.filters.node ? fmt::format("has ({})", say(*test.filters.node)) : "exists");
                        },
                        [](const syntax::Existence& test) {
                          return fmt::format("there is {} row in {}", test.negated ? "no" : "a", say(test.right));
                        },
                    },
                    condition.form);
}

std::string say_join(const syntax::Join& entry) {
  return fmt::format("{}{}{}{}", entry.resource.text,
                     entry.name == entry.resource.text ? "" : fmt::format(" as {}", entry.name),
                     entry.on.node ? " where " + say(*entry.on.node) : "",
                     *entry.is_left.node ? ", keeping rows without a partner" : "");
}

bool aggregates(const syntax::Term& term) {
  const auto* call = term.as<syntax::Call>();
  if (!call) return false;
  if (overloads(call->function).front().kind == FunctionKind::aggregate && !call->over.given()) return true;
  return std::ranges::any_of(call->args.items, [](const auto& argument) { return aggregates(*argument.node); });
}

/// Whether it selects columns beside aggregates.
bool implies_groups(const syntax::Plan& plan) {
  const auto& entries = plan.select.items;
  return std::ranges::any_of(entries, [](const auto& entry) { return aggregates(entry.node->term); }) &&
         std::ranges::any_of(entries, [](const auto& entry) { return !entry.node->term.path().empty(); });
}

std::vector<Clause> say_clauses(const syntax::Plan& plan) {
  static const Phrases set_verbs{{"union", "Add, without repeats"},
                                 {"union_all", "Add"},
                                 {"intersect", "Keep those also in"},
                                 {"except", "Leave out"}};
  std::vector<Clause> clauses;
  clauses.reserve(plan.steps.items.size());
  for (const auto& step : plan.steps.items)
    clauses.push_back({"Let", fmt::format("{} be {}", step.node->name, say(step.node->subplan))});
  if (plan.resource.given) clauses.push_back({"Read", std::string(plan.resource.text)});
  for (const auto& entry : plan.joins.items) clauses.push_back({"Join", say_join(*entry.node)});
  if (plan.filters.node) clauses.push_back({"Keep", "rows where " + say(*plan.filters.node)});
  if (plan.group_by.given || implies_groups(plan))
    clauses.push_back({"Group", "by " + (plan.group_by.given ? say_each(plan.group_by, " and ")
                                                             : "what is shown beside the aggregates")});
  if (plan.having.node) clauses.push_back({"Keep", "groups where " + say(*plan.having.node)});
  if (plan.qualify.node) clauses.push_back({"Keep", "results where " + say(*plan.qualify.node)});
  if (plan.select.given)
    clauses.push_back({"Show", say_each(plan.select, ", ") + (plan.distinct.node ? ", without repeated rows" : "")});
  for (const auto& entry : plan.combine.items)
    clauses.push_back({std::string(set_verbs.at(spell(*entry.node->op.node))), say(entry.node->subplan)});
  if (const syntax::Similar* similar = plan.similar.node.get()) {
    const double* least = similar->at_least.node.get();
    clauses.push_back(
        {"Rank", fmt::format("by how near {} is in meaning to {}{}", similar->column, Json(*similar->text.node).dump(),
                             least ? fmt::format(", from a similarity of {}", *least) : "")});
  }
  if (plan.sort.given) clauses.push_back({"Sort", "by " + say_each(plan.sort, ", then ")});
  if (plan.offset.value > 0) clauses.push_back({"Skip", fmt::format("the first {}", plan.offset.value.value_or(0))});
  if (plan.with_ties.node)
    clauses.push_back(
        {"Keep", fmt::format("the first {}, and any that tie with the last", plan.limit.value.value_or(0))});
  if (plan.cursor.given) clauses.push_back({"Resume", "after an earlier page"});
  return clauses;
}

std::string say(const syntax::Subplan& inner) {
  const syntax::Plan& plan = *inner.plan.node;
  std::vector<std::string> parts;
  for (const auto& [label, text] : plan_in_words(plan, true)) parts.push_back(lower(label) + ' ' + text);
  return '[' + join(parts, "; ") + ']';
}

}  // namespace

std::vector<Clause> plan_in_words(const syntax::Plan& plan, bool with_limit) {
  std::vector<Clause> clauses = say_clauses(plan);
  if (const auto limit = plan.limit.value; with_limit && limit && !plan.with_ties.node)
    clauses.push_back({"Take", fmt::format("the first {}", *limit)});
  return clauses;
}

Json to_json(const std::vector<Clause>& clauses) {
  Json lines = Json::array();
  for (const auto& [label, text] : clauses) lines.push(Json::object({{"label", label}, {"text", text}}));
  return lines;
}

Json columns_for_page(const Answer& answer) {
  Json columns = Json::array();
  for (const AnswerColumn& column : answer.columns)
    columns.push(
        Json::object({{"name", column.name}, {"type", column.type}, {"unit", column.unit}, {"isKey", column.is_key}}));
  return columns;
}

}  // namespace querygate::contract
