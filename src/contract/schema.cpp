#include "contract/schema.hpp"

#include <algorithm>
#include <set>

namespace querygate::contract::schema {

Json of_type(std::string_view type, std::string_view description) {
  return described(Json::object({{"type", type}}), description);
}

Json one_of_words(const std::vector<std::string_view>& words) {
  return Json::object({{"type", "string"}, {"enum", Json::list(words)}});
}

Json list_of(Json items) { return of_type("array").set("items", std::move(items)); }

Json any_of(Json::Array alternatives) {
  if (alternatives.size() == 1) return alternatives[0];
  return Json::object().set("anyOf", std::move(alternatives));
}

Json object_of(Json::Object properties, const std::vector<std::string_view>& required) {
  Json object = of_type("object");
  object.set("properties", std::move(properties));
  if (!required.empty()) object.set("required", Json::list(required));
  return object.set("additionalProperties", false);
}

Json open_object() { return of_type("object").set("additionalProperties", true); }

Json described(Json schema, std::string_view description) {
  if (!description.empty()) schema.set("description", description);
  return schema;
}

Json defined(std::string_view name) { return Json::object({{"$ref", "#/$defs/" + std::string(name)}}); }

Json operand(WordSet<Operator> operators, WordSet<Type> types) {
  Json::Array kinds{of_type("string")};
  if (!(types & WordSet{Type::integer, Type::number, Type::untyped, Type::json}).empty())
    kinds.push_back(of_type("number"));
  const Json item = any_of(kinds);
  if (types.has(Type::boolean)) kinds.push_back(of_type("boolean"));
  if (!(operators & list_takers).empty()) kinds.push_back(list_of(item));
  return any_of(std::move(kinds));
}

std::vector<FilterClass> filter_classes(const PathList& list) {
  std::vector<FilterClass> classes;
  for (const auto& [path, column] : list.paths) {
    const WordSet<Operator> operators = column->grants.operators;
    if (column->is_measure || operators.empty()) continue;
    const auto add = [&, &path = path](WordSet<Operator> some, const Json::Array& labels) {
      if (some.empty()) return;
      const auto alike = [&](const FilterClass& other) { return other.operators == some && other.labels == labels; };
      auto found = std::ranges::find_if(classes, alike);
      if (found == classes.end()) found = classes.insert(found, {{}, some, labels});
      if (std::ranges::count(found->paths, path) == 0) found->paths.emplace_back(path);
    };
    Json::Array labels;
    WordSet<Operator> bound;
    if (!column->filter_values.empty()) {
      bound = operators - null_tests;
      labels = column->filter_values;
      // The binder also reads a number or a boolean from text.
      for (const Json& value : column->filter_values) {
        if (!value.is_string() && !column->enumeration) labels.emplace_back(value.text());
      }
    } else if (column->enumeration) {
      bound = operators & equality_tests;
      for (const auto& entry : column->enumeration->entries) labels.push_back(entry.label);
    }
    add(bound, labels);
    add(operators - bound, {});
  }
  return classes;
}

std::vector<std::string_view> paths_where(const PathList& list, bool (*passes)(const Column&)) {
  std::vector<std::string_view> paths;
  std::set<std::string_view> seen;
  for (const auto& [path, column] : list.paths) {
    if (passes(*column) && seen.insert(path).second) paths.emplace_back(path);
  }
  return paths;
}

}  // namespace querygate::contract::schema
