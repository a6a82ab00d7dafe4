#include "console/plan_words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "bind/expr.hpp"
#include "console/caller_access.hpp"
#include "value/text.hpp"

namespace querygate::console {
namespace {

using Phrases = std::map<std::string_view, std::string_view>;

struct Clause {
  std::string label;
  std::string text;
};

std::string say_term(const Json& term);
std::string say_condition(const Json& condition, bool nested = false);
std::string say_inner_plan(const Json& plan);

/// A word that has no phrase stands for itself.
std::string phrase_for(const Phrases& phrases, const Json& word) {
  const auto found = phrases.find(word.text());
  return found == phrases.end() ? word.text() : std::string(found->second);
}

template <typename Say>
std::string say_each(const Json& list, std::string_view separator, Say say) {
  std::vector<std::string> parts;
  parts.reserve(list.items().size());
  for (const Json& item : list.items()) parts.push_back(say(item));
  return join(parts, separator);
}

std::string say_order(const Json& sort) {
  return say_each(sort, ", then ", [](const Json& entry) {
    return fmt::format("{} {}{}", say_term(entry), entry["direction"].text() == "desc" ? "descending" : "ascending",
                       entry["nulls"].text() == "first" ? " with nulls first" : "");
  });
}

std::string say_window(const Json& over) {
  std::string words =
      over["preceding"].is_null() ? "" : fmt::format("this row and the {} before it", over["preceding"].text());
  if (words.empty()) words = over["sort"].is_null() ? "all rows" : "the rows so far";
  if (!over["partition_by"].is_null()) words += " with the same " + say_each(over["partition_by"], " and ", say_term);
  return over["sort"].is_null() ? words : words + " by " + say_order(over["sort"]);
}

std::string say_call(const Json& term) {
  static const Phrases aggregates{{"sum", "the sum of"},
                                  {"avg", "the average of"},
                                  {"min", "the least"},
                                  {"max", "the greatest"},
                                  {"median", "the median"},
                                  {"count_distinct", "the number of different values of"},
                                  {"count", "the number of values of"}};
  static const Phrases signs{{"add", " + "}, {"subtract", " − "}, {"multiply", " × "}, {"divide", " ÷ "}};
  const std::string& name = term["function"].text();
  const std::string arguments =
      term["column"].text() + say_each(term["args"], signs.contains(name) ? signs.at(name) : ", ", say_term);
  std::string words = fmt::format("{}({})", signs.contains(name) ? "" : name, arguments);
  if (aggregates.contains(name))
    words = arguments.empty() ? "the number of rows" : fmt::format("{} {}", aggregates.at(name), arguments);
  if (!term["per"].is_null()) words += fmt::format(" (each row of {} once)", term["per"].text());
  if (!term["filters"].is_null()) words += fmt::format(" (only where {})", say_condition(term["filters"]));
  if (const Json& over = term["over"]; !over.is_null()) {
    // A ranking or an offset looks at its whole partition, and the sort only gives the order.
    const bool runs = aggregates.contains(name);
    const std::string within =
        over["partition_by"].is_null() ? "" : ", for each " + say_each(over["partition_by"], " and ", say_term);
    words +=
        runs ? fmt::format(" (over {})", say_window(over)) : fmt::format(" (by {}{})", say_order(over["sort"]), within);
  }
  return words;
}

std::string say_form(const Json& term) {
  if (!term["function"].is_null()) return say_call(term);
  if (!term["cases"].is_null()) {
    const auto say_case = [](const Json& each) {
      return fmt::format("{} if {}", say_term(each["then"]), say_condition(each["when"]));
    };
    return fmt::format("({}, else {})", say_each(term["cases"], ", else ", say_case), say_term(term["else"]));
  }
  if (!term["plan"].is_null()) return say_inner_plan(term["plan"]);
  if (!term["outer"].is_null()) {
    const std::int64_t levels = term["levels"].integer().value_or(1);
    return levels == 1 ? "the outer row's " + term["outer"].text()
                       : fmt::format("the {} of the row {} levels out", term["outer"].text(), levels);
  }
  return term["column"].is_null() ? term["value"].dump() : term["column"].text();
}

std::string say_term(const Json& term) {
  return term["bucket"].is_null() ? say_form(term) : fmt::format("the {} of {}", term["bucket"].text(), say_form(term));
}

std::string say_comparison(const Json& condition) {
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
                             {"within", "is within"}};
  const std::string& op = condition["operator"].text();
  std::string start = fmt::format("{} {}", say_term(condition["left"].is_null() ? condition : condition["left"]),
                                  phrase_for(verbs, condition["operator"]));
  if (op == "is_null" || op == "is_not_null") return start;
  const Json& right = condition["right"];
  const Json& value = right.is_null() ? condition["value"] : right["value"];
  if (op == "within") return start + ' ' + join(split(value.text(), '_'), " ");
  const auto as_written = [](const Json& item) { return item.dump(); };
  if (value.is_array()) return start + ' ' + say_each(value, op == "between" ? " to " : ", ", as_written);
  return start + ' ' + (right.is_null() ? value.dump() : say_term(right));
}

std::string say_condition(const Json& condition, bool nested) {
  const std::string& op = condition["operator"].text();
  if (const Json& parts = condition.is_array() ? condition : condition["conditions"]; parts.is_array()) {
    const bool several = parts.items().size() > 1;
    const std::string words = say_each(parts, op == "or" ? " or " : " and ", [&](const Json& part) {
      return say_condition(part, several || (nested && op != "not"));
    });
    if (words.empty()) return "anything holds";
    return op == "not" || (nested && several) ? fmt::format("{}({})", op == "not" ? "not " : "", words) : words;
  }
  if (!condition["relation"].is_null()) {
    static const Phrases quantifiers{{"any", "some"}, {"none", "no"}, {"all", "every"}};
    const Json& filters = condition["filters"];
    return fmt::format("{} row of its {} {}", phrase_for(quantifiers, condition["operator"]),
                       condition["relation"].text(),
                       filters.is_null() ? "exists" : fmt::format("has ({})", say_condition(filters)));
  }
  if (op == "exists" || op == "not_exists")
    return fmt::format("there is {} row in {}", op == "exists" ? "a" : "no", say_term(condition["right"]));
  return say_comparison(condition);
}

std::string say_output(const Json& entry) {
  return entry["as"].is_null() ? say_term(entry) : fmt::format("{} as {}", say_term(entry), entry["as"].text());
}

std::string say_key(const Json& entry) {
  return say_term(entry) + (entry["fill"].is_true() ? " (empty periods too)" : "");
}

std::string say_join(const Json& entry) {
  return fmt::format("{}{}{}{}", entry["resource"].text(), entry["as"].is_null() ? "" : " as " + entry["as"].text(),
                     entry["on"].is_null() ? "" : " where " + say_condition(entry["on"]),
                     entry["type"].text() == "left" ? ", keeping rows without a partner" : "");
}

std::vector<Clause> clauses_of(const Json& plan) {
  static const Phrases set_verbs{{"union", "Add, without repeats"},
                                 {"union_all", "Add"},
                                 {"intersect", "Keep those also in"},
                                 {"except", "Leave out"}};
  std::vector<Clause> clauses;
  for (const Json& step : plan["with"].items())
    clauses.push_back({"Let", step["as"].text() + " be " + say_inner_plan(step["plan"])});
  if (!plan["resource"].is_null()) clauses.push_back({"Read", plan["resource"].text()});
  for (const Json& entry : plan["join"].items()) clauses.push_back({"Join", say_join(entry)});
  if (!plan["filters"].is_null()) clauses.push_back({"Keep", "rows where " + say_condition(plan["filters"])});
  if (!plan["group_by"].is_null()) clauses.push_back({"Group", "by " + say_each(plan["group_by"], " and ", say_key)});
  if (!plan["having"].is_null()) clauses.push_back({"Keep", "groups where " + say_condition(plan["having"])});
  if (!plan["select"].is_null()) {
    clauses.push_back({"Show", say_each(plan["select"], ", ", say_output) +
                                   (plan["distinct"].is_true() ? ", without repeated rows" : "")});
  }
  for (const Json& entry : plan["combine"].items())
    clauses.push_back({phrase_for(set_verbs, entry["operator"]), say_inner_plan(entry["plan"])});
  if (const Json& similar = plan["similar"]; !similar.is_null()) {
    const Json& least = similar["min_similarity"];
    clauses.push_back(
        {"Rank", fmt::format("by how near {} is in meaning to {}{}", similar["column"].text(), similar["text"].dump(),
                             least.is_null() ? "" : ", from a similarity of " + least.text())});
  }
  if (!plan["sort"].is_null()) clauses.push_back({"Sort", "by " + say_order(plan["sort"])});
  if (plan["offset"].integer() > 0) clauses.push_back({"Skip", "the first " + plan["offset"].text()});
  if (!plan["cursor"].is_null()) clauses.push_back({"Resume", "after an earlier page"});
  return clauses;
}

std::string say_inner_plan(const Json& plan) {
  std::vector<std::string> parts;
  for (const auto& [label, text] : clauses_of(plan)) parts.push_back(lower(label) + ' ' + text);
  if (!plan["limit"].is_null()) parts.push_back("take the first " + plan["limit"].text());
  return '[' + join(parts, "; ") + ']';
}

/// Adds the resources that a select reads, each once.
void find_resources(const Select& select, std::vector<const Resource*>& found) {
  for (const Join& each : select.tables) {
    if (const auto* derived = std::get_if<SelectPtr>(&each.table.source)) find_resources(**derived, found);
    const auto* scoped = std::get_if<ScopedResource>(&each.table.source);
    if (scoped && std::ranges::count(found, &scoped->resource()) == 0) found.push_back(&scoped->resource());
  }
  for (const SelectPtr& other : select.combined) find_resources(*other, found);
}

std::vector<const Resource*> resources_read(const BoundPlan& plan) {
  std::vector<const Resource*> found;
  const auto search = [&](const Select& select) {
    find_resources(select, found);
    walk(select, [&](const Expr& node) {
      if (const auto* inner = node->as<Subquery>()) find_resources(*inner->select, found);
      return true;
    });
  };
  for (const SelectPtr& step : plan->steps) search(*step);
  search(plan->select);
  return found;
}

}  // namespace

Json plan_in_words(const Json& plan, const BoundPlan& bound, const Caller& caller) {
  std::vector<Clause> clauses = clauses_of(plan);
  clauses.push_back({"Stop", fmt::format("after {} row{}", bound->rows, bound->rows == 1 ? "" : "s")});
  for (const Resource* resource : resources_read(bound)) {
    clauses.push_back({"Scope", resource->name + ": " + visible_rows(resource->scope, caller)});
  }
  Json lines = Json::array();
  for (const auto& [label, text] : clauses) lines.push(Json::object({{"label", label}, {"text", text}}));
  return lines;
}

}  // namespace querygate::console
