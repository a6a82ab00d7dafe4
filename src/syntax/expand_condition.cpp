#include <algorithm>

#include "syntax/expander.hpp"
#include "value/text.hpp"
#include "value/vocabulary.hpp"

namespace querygate::syntax {
namespace {

/// `[CONDITION, CONDITION, …]`, with no word before them.
bool is_bare_group(const Json& json) {
  return json.items().size() > 1 && std::ranges::none_of(json.items(), &Json::is_scalar);
}

bool is_path(std::string_view text) {
  const std::string word = usual_word(text);
  return std::ranges::all_of(split(text, '.'), is_word) && !parse_word<Connective>(word) && !parse_word<Operator>(word);
}

}  // namespace

void Expander::condition(Json& json, const Trail& at) {
  if (!enter(json, at)) return;
  // A name alone tests that a boolean column, such as a segment, is true.
  const Json& alone = json.items().size() == 1 ? json.items()[0] : json;
  if (alone.is_string() && is_path(alone.text())) {
    replaced(at);
    json = Json::object({{"column", alone}, {"operator", "="}, {"value", true}});
    return;
  }
  if (json.items().empty()) {
    object(json, at);
    return;
  }
  if (at.moved) note(at);
  Json::Array& items = json.edit_items();
  const std::string second = items.size() > 1 && items[1].is_string() ? usual_word(items[1].text()) : "";
  const bool has_operator = parse_word<Operator>(second).has_value();
  if (!has_operator) unwrap(items[0]);
  const std::string first = items[0].is_string() ? usual_word(items[0].text()) : "";
  if (has_operator) {
    comparison(json, second, at);
  } else if (parse_word<Quantifier>(second) && items[0].is_string() && items.size() <= 3) {
    replaced(at);
    note(at.then("relation", item(0)));
    items.resize(3);
    member("filters", items[2], at.then("filters", item(2)));
    Json test = Json::object({{"relation", items[0]}, {"operator", second}});
    json = std::move(test.set("filters", std::move(items[2])));
  } else if (parse_word<Connective>(first)) {
    // Whoever writes ["or", [a, b]] means a or b, but the inner list says a and b.
    if (first != "or" || items.size() != 2 || !is_bare_group(items[1])) group(json, first, 1, at);
  } else if ((first == "exists" || first == "not_exists") && items.size() == 2) {
    replaced(at);
    term(items[1], at.then("right", item(1)));
    json = std::move(Json::object({{"operator", first}}).set("right", std::move(items[1])));
  } else if (!items[0].is_scalar() && (second.empty() || second[0] == '{' || second[0] == '[')) {
    group(json, "and", 0, at);
  } else if (!second.empty() && !parse_word<Operator>(first) && !parse_word<Connective>(second)) {
    comparison(json, items[1].text(), at);
  }
}

void Expander::group(Json& json, std::string_view connective, std::size_t first, const Trail& at) {
  replaced(at);
  Json::Array parts = std::move(json.edit_items());
  for (std::size_t i = first; i < parts.size(); ++i) condition(parts[i], at.then("conditions", {}).then(i - first, i));
  parts.erase(parts.begin(), parts.begin() + static_cast<std::ptrdiff_t>(first));
  json = std::move(Json::object({{"operator", connective}}).set("conditions", std::move(parts)));
}

void Expander::comparison(Json& json, std::string op, const Trail& at) {
  Json::Array& items = json.edit_items();
  const bool has_two_ends = op == "between" && items.size() == 4;
  if (items.size() > 3 && !has_two_ends) return;
  replaced(at);
  Json made = Json::object();
  // In having, `column` could name nothing but an aggregate.
  if (items[0].is_string() && !tests_groups_) {
    note(at.then("column", item(0)));
    made.set("column", std::move(items[0]));
  } else {
    term(items[0], at.then("left", item(0)));
    made.set("left", std::move(items[0]));
  }
  note(at.then("operator", item(1)));
  const auto known = parse_word<Operator>(op);
  made.set("operator", std::move(op));
  if (items.size() > 2) {
    Json right = has_two_ends ? Json::array({items[2], items[3]}) : std::move(items[2]);
    // With an operator that the language lacks, that is the mistake to report.
    const bool takes_list = !known || list_takers.has(*known);
    if (takes_list) unwrap(right);
    if (takes_list && known != Operator::between && right.is_scalar()) right = Json::array({right});
    const bool is_term = right.is_object() ? !is_parameter(right) : right.is_array() && !takes_list;
    is_term ? term(right, at.then("right", item(2))) : note(at.then("value", item(2)));
    if (has_two_ends) note(at.then("value", {}).then(item(1), item(3)));
    made.set(is_term ? "right" : "value", std::move(right));
  }
  json = std::move(made);
}

}  // namespace querygate::syntax
