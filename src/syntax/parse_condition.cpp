#include <algorithm>

#include "syntax/parser.hpp"
#include "value/suggest.hpp"

namespace querygate::syntax {

Parsed<Condition> Parser::conditions(const Json& parent, std::string_view key) const {
  const Json& json = parent[key];
  if (json.is_null()) return {};
  if (json.find("conditions") || (json["column"].is_null() && parse_word<Connective>(json["operator"].text())))
    return group(json, true);
  const bool is_list = key == "having" && json.is_array() && std::ranges::all_of(json.items(), &Json::is_object);
  if (!is_list) return condition(json);
  Group all;
  for (const Json& item : json.items()) all.conditions.push_back(condition(item));
  return sound(Condition{at(json), std::move(all)});
}

Parsed<Condition> Parser::condition(const Json& json) const {
  if (!json.is_object()) {
    return broken<Condition>(
        fault(json, "", "invalid_type",
              R"(Expected a condition such as ["status", "=", "paid"] or ["id", "in", [1, 2]], a list of conditions )"
              R"(that must all hold, or ["or", CONDITION, CONDITION].)"));
  }
  if (json.find("conditions")) return group(json, false);
  const std::string& op = json["operator"].text();
  if (!json["relation"].is_null()) {
    return object(json, {"relation", "operator", "filters"}, {}, [&] {
      const auto quantifier = parse_word<Quantifier>(op);
      return Condition{
          at(json),
          RelationTest{json["relation"].text(),
                       quantifier ? sound(*quantifier)
                                  : broken<Quantifier>(fault(json, "operator", "operator_not_allowed",
                                                             "A relation test's operator is any, none or all.")),
                       conditions(json, "filters")}};
    });
  }
  if (op == "exists" || op == "not_exists") return existence(json);
  return object(
      json, {"column", "operator", "value", "left", "right", "function", "args", "filters", "per", "bucket", "outer"},
      {}, [&] { return Condition{at(json), comparison(json)}; });
}

Parsed<Condition> Parser::group(const Json& json, bool is_root) const {
  const auto connective = parse_word<Connective>(json["operator"].text());
  Group made{check_object(json, {"operator", "conditions"}), connective.value_or(Connective::all)};
  if (!connective) {
    made.faults.push_back(fault(json, "operator", "invalid_value_shape",
                                R"(A group's operator is "and", "or" or "not".)",
                                suggest(json["operator"].text(), Spelling<Connective>::words)));
  }
  const Json& parts = json["conditions"];
  if (parts.items().empty() && !(is_root && connective == Connective::all && parts.is_array()))
    made.faults.push_back(fault(json, "conditions", "invalid_type", "conditions is a list of one or more conditions."));
  made.conditions.reserve(parts.items().size());
  for (const Json& part : parts.items()) made.conditions.push_back(condition(part));
  return sound(Condition{at(json), std::move(made)});
}

Parsed<Condition> Parser::existence(const Json& json) const {
  const Json& right = json["right"];
  Parsed<Condition> parsed{nullptr, check_object(json, {"operator", "right"})};
  if (right["plan"].is_null()) {
    parsed.faults.push_back(fault(json, "right", "invalid_value_shape", R"(Write ["exists", PLAN].)"));
    return parsed;
  }
  std::ranges::move(check_object(right, {"plan"}), std::back_inserter(parsed.faults));
  parsed.node = sound(Condition{at(json), Existence{json["operator"].text() == "not_exists", subplan(right)}}).node;
  return parsed;
}

Parsed<Term> Parser::left_side(const Json& json) const {
  if (json["left"].is_null()) {
    if (!json["function"].is_null() || !json["outer"].is_null() ||
        (json["column"].is_string() && !json["operator"].is_null()))
      return sound(term_in(json));
    // Without a column or an operator, that is the mistake to report, and not the keys that then seem out of place.
    Parsed<Path> column = path(json, "column");
    return column.node ? sound(Term{at(json), *column.node, {}, column.node->text})
                       : Parsed<Term>{nullptr, std::move(column.faults)};
  }
  for (const char* key : {"column", "function", "args", "filters", "per", "bucket", "outer"}) {
    if (!json[key].is_null())
      return broken<Term>(
          fault(json, key, "unknown_key", fmt::format("{} does not go with left; put it inside.", key)));
  }
  return term(json["left"]);
}

Comparison Parser::comparison(const Json& json) const {
  const Json& right = json["right"];
  Comparison made{left_side(json), json["left"].is_null(), json["operator"].text(), Literal{at(json), &json["value"]}};
  if (right.is_null()) return made;
  const bool left_is_value = made.left.node && made.left.node->as<Literal>();
  if (!json["value"].is_null()) {
    made.right = fault(json, "right", "invalid_value_shape", "Give value or right, not both.");
  } else if (right.members().size() == 1 && right.find("value") && !left_is_value) {
    made.right = Literal{at(right), &right["value"]};
  } else if ((made.op == "in" || made.op == "not_in") && !right["plan"].is_null() && !left_is_value) {
    made.right = object(right, {"plan"}, {}, [&] { return subplan(right); });
  } else {
    made.right = term(right);
  }
  return made;
}

}  // namespace querygate::syntax
