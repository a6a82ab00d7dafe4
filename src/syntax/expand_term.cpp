#include <algorithm>

#include "functions/function.hpp"
#include "syntax/expander.hpp"
#include "value/text.hpp"

namespace querygate::syntax {
namespace {

Json with_key(std::string_view key, Json value) { return std::move(Json::object().set(key, std::move(value))); }

/// The last item of a call, if it holds the call's other keys and is no argument.
bool is_options(const Json& json) {
  constexpr std::array of_terms{"column", "function", "value", "args", "cases", "else", "plan", "outer"};
  return json.is_object() && !is_plan(json) && !is_parameter(json) &&
         std::ranges::none_of(of_terms, [&](const char* key) { return json.find(key) != nullptr; });
}

/// Empty if it is no sign of arithmetic.
std::string_view function_of_sign(std::string_view sign) {
  constexpr std::array functions{"add", "subtract", "multiply", "divide", "modulo"};
  const std::size_t place = sign.size() == 1 ? std::string_view("+-*/%").find(sign[0]) : std::string_view::npos;
  return place == std::string_view::npos ? "" : functions.at(place);
}

bool names_call(std::string_view word) {
  return word == "if" || !function_of_sign(word).empty() || !overloads(word).empty();
}

/// Empty unless it is `asc` or `desc`.
std::string direction_in(std::string_view text) {
  std::string word = usual_word(text);
  return word == "asc" || word == "desc" ? word : "";
}

}  // namespace

void Expander::term(Json& json, const Trail& at) {
  if (!enter(json, at)) return;
  if (json.is_array()) {
    call(json, at);
  } else if (json.is_scalar() || is_parameter(json)) {
    replaced(at);
    const char* key = json.is_string() ? "column" : "value";
    json = with_key(key, std::move(json));
  } else if (is_plan(json)) {
    replaced(at);
    Json of_entry = Json::object();
    for (const char* key : {"as", "direction", "nulls", "bucket", "fill"}) {
      if (!json.find(key)) continue;
      note(at.then(key));
      of_entry.set(key, json[key]);
      json.erase(key);
    }
    members(of_entry, at);
    json = holding(std::move(json), at);
    std::ranges::move(of_entry.edit_members(), std::back_inserter(json.edit_members()));
  } else {
    object(json, at);
  }
}

void Expander::call(Json& json, const Trail& at) {
  if (at.moved) note(at);
  if (json.items().empty() || !json.items()[0].is_string()) return;
  replaced(at);
  Json::Array items = std::move(json.edit_items());
  const std::string name = usual_word(items[0].text());
  const bool has_options = is_options(items.back());
  Json options = has_options ? std::move(items.back()) : Json::object();
  if (has_options) items.pop_back();
  const Trail at_options = at.then({}, items.size());

  if (const std::string_view function = function_of_sign(name); !function.empty()) {
    json = arithmetic(function, items, items.size() - 1, at);
  } else if (name == "if") {
    json = cases(std::move(items), at);
  } else if (!names_call(name) && has_options && items.size() == 1) {
    note(at.then("column", item(0)));
    json = with_key("column", std::move(items[0]));
  } else {
    const bool counts_distinct = name == "count" && options["distinct"].is_true();
    if (counts_distinct) options.erase("distinct");
    const std::string function_name = names_call(name) ? name : items[0].text();
    json = arguments(counts_distinct ? "count_distinct" : function_name, std::move(items), at);
  }
  for (const auto& [key, value] : options.members()) note(at_options.then(std::string_view(key)));
  members(options, at_options);
  std::ranges::move(options.edit_members(), std::back_inserter(json.edit_members()));
}

Json Expander::arguments(std::string_view function, Json::Array items, const Trail& at) {
  note(at.then("function", item(0)));
  Json made = with_key("function", function);
  if (items.size() == 1 || (items.size() == 2 && function == "count" && items[1] == Json("*"))) return made;
  unwrap(items[1]);
  if (items.size() == 2 && items[1].is_string()) {
    note(at.then("column", item(1)));
    return std::move(made.set("column", std::move(items[1])));
  }
  for (std::size_t i = 1; i < items.size(); ++i) {
    // A key can only be a constant.
    if (function == "json_key" && i > 1 && items[i].is_string()) items[i] = with_key("value", std::move(items[i]));
    term(items[i], at.then("args", {}).then(i - 1, i));
  }
  items.erase(items.begin());
  return std::move(made.set("args", std::move(items)));
}

/// Applies the function from left to right, to the items from 1 to `last`.
Json Expander::arithmetic(std::string_view function, Json::Array& items, std::size_t last, const Trail& at) {
  Json made = with_key("function", function);
  if (!enter(made, at) || last == 0) return made;
  replaced(at);
  const Trail args = at.then("args", {});
  Json::Array operands;
  if (last > 2) {
    operands.push_back(arithmetic(function, items, last - 1, args.then(item(0), {})));
  } else if (last == 2) {
    term(operands.emplace_back(std::move(items[1])), args.then(item(0), item(1)));
  } else if (function == "subtract") {
    operands.push_back(with_key("value", 0));
  }
  term(items[last], args.then(operands.size(), last));
  operands.push_back(std::move(items[last]));
  return std::move(made.set("args", std::move(operands)));
}

Json Expander::cases(Json::Array items, const Trail& at) {
  const Trail at_cases = at.then("cases", {});
  Json::Array listed;
  // Alone, a condition is no result for the other rows, and its case is refused for want of one.
  if (items.size() == 2) items.emplace_back();
  std::size_t next = 1;
  for (; next + 1 < items.size(); next += 2) {
    const Trail entry = at_cases.then(listed.size(), {});
    note(entry.then("when", next));
    member("when", items[next], entry.then("when", next));
    term(items[next + 1], entry.then("then", next + 1));
    listed.push_back(std::move(with_key("when", std::move(items[next])).set("then", std::move(items[next + 1]))));
  }
  Json made = with_key("cases", std::move(listed));
  if (next == items.size() || items[next].is_null()) return made;
  term(items[next], at.then("else", next));
  return std::move(made.set("else", std::move(items[next])));
}

void Expander::sort_key(Json& json, const Trail& at) {
  if (!enter(json, at)) return;
  const auto& items = json.items();
  const bool has_options = items.size() == 3 && is_options(items[2]);
  const bool leads = (items.size() == 2 || has_options) && !direction_in(items[0].text()).empty();
  const bool follows =
      items.size() == 2 && !direction_in(items[1].text()).empty() && !names_call(usual_word(items[0].text()));
  // To SQL a number here is a place in select. As a constant it would sort nothing, so it is left to be refused.
  if (json.is_number() || ((leads || follows) && items[leads ? 1 : 0].is_number())) {
    if (at.moved) note(at);
  } else if (leads || follows) {
    Json::Array parts = std::move(json.edit_items());
    const std::size_t place = leads ? 1 : 0;
    Json options = has_options ? std::move(parts[2]) : Json::object();
    // Two directions must not settle for one.
    options.set("direction", options.find("direction") ? "both" : direction_in(parts[1 - place].text()));
    json = std::move(parts[place]);
    term(json, at.then({}, place));
    if (!json.is_object()) return;
    members(options, at.then({}, item(2)));
    for (auto& [key, value] : options.edit_members()) {
      note(at.then(std::string_view(key), {}), false);
      json.set(key, is_blank(json[key]) ? std::move(value) : Json("both"));
    }
  } else if (json.is_string()) {
    std::string_view name = json.text();
    const std::size_t space = name.rfind(' ');
    std::string direction = space == std::string_view::npos ? "" : direction_in(name.substr(space + 1));
    if (!direction.empty()) {
      name = trim(name.substr(0, space));
    } else if (name.starts_with('-')) {
      name.remove_prefix(1);
      direction = "desc";
    }
    replaced(at);
    json = with_key("column", name);
    if (!direction.empty()) json.set("direction", std::move(direction));
  } else {
    term(json, at);
  }
}

}  // namespace querygate::syntax
