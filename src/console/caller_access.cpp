#include "console/caller_access.hpp"

#include <fmt/core.h>

#include <set>

#include "check/access.hpp"
#include "check/wording.hpp"
#include "contract/dictionary.hpp"
#include "contract/grammar.hpp"
#include "functions/function.hpp"
#include "gate/pipeline.hpp"
#include "value/text.hpp"

namespace querygate::console {
namespace {

Json column_entry(const Column& column) {
  const Grants& grants = column.grants;
  Json labels = Json::array();
  if (column.enumeration && !column.redacted) {
    for (const Enumeration::Entry& entry : column.enumeration->entries) labels.push(entry.label.dump());
  }
  std::vector<std::string> words = check::grants_in_words(grants);
  if (column.is_measure) words = {"measure"};
  if (column.type == Type::vector) words = {"search by similarity"};
  if (column.redacted) words = {"redacted"};
  Json entry = Json::object({{"name", column.name},
                             {"type", spell(column.type)},
                             {"description", column.description},
                             {"unit", column.unit},
                             {"labels", labels},
                             {"grants", Json::list(words)},
                             {"selectable", grants.selectable},
                             {"sortable", grants.sortable},
                             {"groupable", grants.groupable},
                             {"computable", grants.computable},
                             {"operators", Json::list(grants.operators.spelled())},
                             {"aggregates", Json::list(grants.aggregates.spelled())},
                             {"buckets", Json::list(grants.buckets.spelled())}});
  if (column.mask) entry.set("mask", spell(*column.mask));
  if (column.filter_values.empty()) return entry;
  Json values = Json::array();
  for (const Json& value : column.filter_values) values.push(value.dump());
  return entry.set("filterValues", std::move(values));
}

Json relation_entry(const Relation& relation, const Caller& caller) {
  Json terms = Json::array();
  const auto add_if_narrow = [&](std::string_view start, const Rule& rule) {
    if (!rule.is_public()) terms.push(fmt::format("{} {}", start, visible_rows(rule, caller)));
  };
  add_if_narrow("from", relation.when);
  if (relation.link) add_if_narrow("linked by", relation.link->scope);
  add_if_narrow("to", relation.last.scope);
  if (relation.with_deleted) terms.push("deleted rows included");
  return Json::object({{"name", relation.name},
                       {"description", relation.description},
                       {"target", relation.target().name},
                       {"via", relation.link ? relation.link->target->name : ""},
                       {"many", relation.many},
                       {"terms", terms}});
}

Json resource_entry(const Resource& resource, const View& view, const Caller& caller, bool starts_plans) {
  Json columns = Json::array();
  for (const Column* column : view.columns(resource)) columns.push(column_entry(*column));
  Json relations = Json::array();
  for (const Relation* relation : view.relations(resource)) relations.push(relation_entry(*relation, caller));
  std::set<std::string_view> hidden;
  for (const Column& column : resource.columns) {
    if (!view.column(resource, column.name)) hidden.insert(column.name);
  }
  for (const Relation& relation : resource.relations) {
    if (!view.relation(resource, relation.name)) hidden.insert(relation.name);
  }
  return Json::object({{"name", resource.name},
                       {"description", resource.description},
                       {"root", resource.root},
                       {"offered", starts_plans},
                       {"open", resource.open && resource.root},
                       {"rows", visible_rows(resource.scope, caller)},
                       {"softDelete", resource.soft_delete != nullptr},
                       {"columns", columns},
                       {"relations", relations},
                       {"hidden", Json::list(hidden)}});
}

Json tool_entries(const Json& definitions) {
  Json tools = Json::array();
  for (const Json& tool : definitions.items()) {
    tools.push(Json::object({{"name", tool["name"]},
                             {"description", tool["description"]},
                             {"schema", tool["inputSchema"].dump()},
                             {"bytes", tool.dump().size()}}));
  }
  return tools;
}

Json function_entries(const contract::Abilities& can) {
  Json entries = Json::array();
  for (const Function* function : contract::functions_on(can.engines)) {
    entries.push(Json::object(
        {{"name", function->name}, {"signature", function->signature()}, {"description", function->description}}));
  }
  return entries;
}

}  // namespace

std::string visible_rows(const Rule& scope, const Caller& caller) {
  const std::string words = check::rows_in_words(scope, &caller);
  if (words == "none") return "no rows";
  return words == "all" ? "all rows" : "rows " + words;
}

Result<Json> caller_access(const Gate& gate, const Caller& caller) {
  const auto pipeline = gate.pipeline(caller);
  const Policy& policy = pipeline->policy();
  const auto seen = pipeline->view(caller);
  if (!seen) return seen.error();
  const View& view = **seen;
  const auto definitions = Toolset(gate).definitions(caller);
  if (!definitions) return definitions.error();

  const auto reached = check::reachable_resources(view);
  Json resources = Json::array();
  Json unreached = Json::array();
  for (const Resource& resource : policy.resources) {
    if (!reached.contains(&resource)) {
      unreached.push(resource.name);
      continue;
    }
    const bool starts_plans =
        policy.toolset.style != ToolStyle::none && find_offered(view, policy.toolset.resources, resource.name);
    resources.push(resource_entry(resource, view, caller, starts_plans));
  }
  Json mistyped = Json::array();
  for (const Attribute& attribute : policy.attributes) {
    if (!caller[attribute.name].is_null() && !attribute.of(caller)) mistyped.push(attribute.name);
  }
  const contract::Abilities can = contract::Abilities::of(view, view.roots());
  Json access = Json::object({{"unreached", unreached},
                              {"mistyped", mistyped},
                              {"tools", tool_entries(*definitions)},
                              {"functions", function_entries(can)},
                              {"grammar", contract::grammar_schema(can, contract::Spellings::canonical)},
                              {"relationDepth", view.limits().relation_depth}});
  access.set("resources", std::move(resources));
  return access;
}

Result<Json> caller_dictionary(const Gate& gate, const Caller& caller, std::string_view resource) {
  const auto pipeline = gate.pipeline(caller);
  const auto view = pipeline->view(caller);
  if (!view) return view.error();
  const Resource* root = (*view)->root(resource);
  if (!root) return Error{.failure = Failure::unknown_resource, .message = "This caller has no " + quote(resource)};
  const std::string text = contract::dictionary(**view, *root, pipeline->policy().toolset.resources);
  return Json::object({{"text", text}, {"bytes", text.size()}});
}

}  // namespace querygate::console
