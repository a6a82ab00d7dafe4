#include "contract/standalone_schema.hpp"

#include <algorithm>

#include "contract/grammar.hpp"
#include "contract/schema.hpp"

// The grammar gives a plan's form. What is added here only narrows it, at the places where a name can be nothing but
// one of the resource's paths: not an alias, a joined column or a step's.
namespace querygate::contract {
namespace {

Json with_keys(Json::Object keys) { return Json::object().set("properties", std::move(keys)); }
Json among(Json values) { return Json::object().set("enum", std::move(values)); }
Json for_each_item(Json form) { return Json::object().set("items", std::move(form)); }

/// Holds for an object that has a column and none of these keys.
Json column_without(std::initializer_list<const char*> absent) {
  Json::Object keys{{"column", schema::of_type("string").set("minLength", 1)}};
  for (const char* key : absent) keys.push_back({key, schema::defined("blank")});
  return with_keys(std::move(keys)).set("type", "object").set("required", Json::array({"column"}));
}

Json through_relations() { return with_keys({{"column", Json::object({{"pattern", R"(\.)"}})}}); }

Json narrowed_select(const PathList& list) {
  const auto usable = [](const Column& column) { return column.grants.selectable; };
  const auto aggregated = [](const Column& column) { return !column.grants.aggregates.empty(); };
  const auto one_of = [&](bool (*passes)(const Column&)) {
    const auto paths = schema::paths_where(list, passes);
    Json::Array forms{paths.empty() ? Json(false) : with_keys({{"column", among(Json::list(paths))}})};
    if (!list.complete) forms.push_back(through_relations());
    return schema::any_of(std::move(forms));
  };
  Json aggregate = column_without({"over"});
  aggregate.set("required", Json::array({"column", "function"}));
  aggregate.set("properties",
                Json(aggregate["properties"]).set("function", among(Json::list(Spelling<Aggregate>::words))));
  const Json rules = Json::array({Json::object({{"if", column_without({"function", "as"})}, {"then", one_of(usable)}}),
                                  Json::object({{"if", aggregate}, {"then", one_of(aggregated)}})});
  return for_each_item(Json::object({{"allOf", rules}}));
}

Json narrowed_condition(const PathList& list) {
  Json::Array forms;
  for (const auto& [paths, operators, labels] : schema::filter_classes(list)) {
    Json::Object keys{{"column", among(Json::list(paths))}, {"operator", among(Json::list(operators.spelled()))}};
    if (!labels.empty()) {
      keys.push_back({"value", schema::any_of({among(labels), schema::list_of(among(labels)),
                                               schema::defined("json_text"), schema::of_type("null")})});
    }
    forms.push_back(with_keys(std::move(keys)));
  }
  if (!list.complete) forms.push_back(through_relations());
  return with_keys({{"conditions", for_each_item(schema::defined("own_condition"))}})
      .set("if", column_without({"function", "bucket"}))
      .set("then", forms.empty() ? Json(false) : schema::any_of(std::move(forms)));
}

}  // namespace

Json standalone_schema(const View& view, const Resource& root, SchemaDetail detail) {
  const Abilities can = Abilities::of(view, std::array{&root});
  const Json grammar = grammar_schema(can, Spellings::lenient);
  Json whole =
      Json::object({{"$schema", "https://json-schema.org/draft/2020-12/schema"}, {"title", "A plan on " + root.name}});
  for (const auto& [key, value] : grammar.members()) {
    if (key != "$defs") whole.set(key, value);
  }
  Json definitions = grammar["$defs"];
  Json own = Json::object();
  if (detail == SchemaDetail::enumerated) {
    const PathList list = all_paths(view, root);
    definitions.set("own_condition", narrowed_condition(list));
    own.set("select", narrowed_select(list)).set("filters", schema::defined("own_condition"));
  }

  const Json constant = Json::object({{"const", root.name}});
  if (can.open) {
    // With steps, the root may be one of them; a plan that selects only subplans has none.
    const Json stepless = with_keys({{"with", schema::defined("blank")}});
    const Json rooted = with_keys({{"resource", schema::any_of({constant, schema::defined("blank")})}});
    const Json alone = with_keys({{"resource", constant}, {"join", schema::defined("blank")}})
                           .set("required", Json::array({"resource"}));
    whole.set("allOf", Json::array({Json::object({{"if", stepless}, {"then", rooted}}),
                                    Json::object({{"if", alone}, {"then", with_keys(own.members())}})}));
  } else {
    whole.set("properties", Json(whole["properties"]).set("resource", constant));
    whole.set("required", Json::array({"resource", "select"}));
    if (!own.members().empty()) whole.set("allOf", Json::array({with_keys(own.members())}));
  }
  return whole.set("$defs", std::move(definitions));
}

}  // namespace querygate::contract
