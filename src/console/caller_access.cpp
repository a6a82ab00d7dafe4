#include "console/caller_access.hpp"

#include <fmt/core.h>

#include <set>

#include "check/access.hpp"
#include "check/wording.hpp"
#include "contract/dictionary.hpp"
#include "contract/grammar.hpp"
#include "contract/knowledge_words.hpp"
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
  if (column.is_segment) words.insert(words.begin(), "segment");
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

std::string_view scope_kind(const std::string& rows) {
  if (contains(rows, check::refusal_words)) return "refused";
  if (rows == "no rows") return "closed";
  return rows == "all rows" ? "public" : "scoped";
}

/// What else than the scopes makes one caller's answers differ from another's.
Json session_entries(const Pipeline& pipeline, const Caller& caller) {
  const Policy& policy = pipeline.policy();
  Json entries = Json::array();
  const auto add = [&](std::string name, std::string text) {
    entries.push(Json::object({{"name", std::move(name)}, {"text", std::move(text)}}));
  };
  add("time zone", zone_of(policy, caller));
  for (std::size_t i = 0; i < policy.sources.size(); ++i) {
    const Source& source = policy.sources[i];
    const std::string of = policy.sources.size() > 1 ? " of " + source.name : "";
    if (source.per_caller && pipeline.tenant())
      add((source.is_per(PerCaller::Kind::schema) ? "schema" : "database") + of, pipeline.tenant()->names[i]);
    if (!source.session.role.empty()) add("role" + of, source.session.role);
    const auto settings = session_values(source.session, policy.attributes, caller);
    if (!settings) add("settings" + of, settings.error().detail);
    for (const auto& [name, value] : settings ? *settings : SessionValues()) add(name + of, value);
  }
  return entries;
}

Json knowledge_entries(const View& view) {
  Json lines = Json::array();
  for (const Knowledge& item : view.policy().knowledge) {
    if (!contract::is_on_offer(view, view.policy().toolset.resources, item)) continue;
    constexpr auto kinds = std::to_array<std::string_view>({"note", "term", "example"});
    lines.push(Json::object({{"kind", kinds.at(static_cast<std::size_t>(item.kind))},
                             {"title", item.title},
                             {"text", item.text},
                             {"resource", item.subject.resource ? item.subject.resource->name : ""},
                             {"written", item.written.is_null() ? "" : item.written.dump()}}));
  }
  return lines;
}

Json resource_entry(const Resource& resource, const View& view, const Caller& caller, bool starts_plans) {
  const Policy& policy = view.policy();
  std::string rows = visible_rows(resource.scope, caller);
  if (policy.is_per_tenant(resource) && rows != "no rows") rows += " in this tenant's own table";
  const auto session = session_values(policy.sources[resource.source].session, policy.attributes, caller);
  if (!session) rows += fmt::format(" (the source's session lacks an attribute, {})", check::refusal_words);
  Json synonyms = Json::array();
  for (const Synonym* synonym : view.synonyms(resource)) synonyms.push(synonym->word);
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
                       {"rows", rows},
                       {"scopeKind", scope_kind(rows)},
                       {"synonyms", synonyms},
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

std::string zone_of(const Policy& policy, const Caller& caller) {
  if (policy.zone_attribute.empty()) return policy.zone.name();
  const std::string& name = caller.own_or_assumed(policy.zone_attribute).text();
  return Zone::find(name) ? name : fmt::format("not known: {} names no zone", policy.zone_attribute);
}

Result<Json> caller_access(const Gate& gate, const Caller& caller) {
  const auto pipeline = gate.pipeline(caller);
  const Policy& policy = pipeline->policy();
  const auto seen = pipeline->view(caller);
  if (!seen) return Error{.failure = seen.error().failure, .message = "This caller is refused. " + seen.error().detail};
  const Caller as_read = check::without_mistyped(policy, caller);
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
    resources.push(resource_entry(resource, view, as_read, starts_plans));
  }
  Json mistyped = Json::array();
  for (const Attribute& attribute : policy.attributes) {
    if (!caller[attribute.name].is_null() && !attribute.of(caller)) mistyped.push(attribute.name);
  }
  const contract::Abilities can = contract::Abilities::of(view, view.roots());
  Json access = Json::object({{"unreached", unreached},
                              {"mistyped", mistyped},
                              {"session", session_entries(*pipeline, caller)},
                              {"knowledge", knowledge_entries(view)},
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
