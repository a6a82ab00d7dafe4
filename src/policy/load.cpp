#include <algorithm>
#include <filesystem>
#include <unordered_map>

#include "policy/loader.hpp"
#include "policy/yaml.hpp"
#include "value/digest.hpp"
#include "value/file.hpp"

namespace querygate {
namespace {

/// The tables of one source, by lowercased name.
struct Tables {
  Catalog catalog;
  std::unordered_multimap<std::string, const CatalogTable*> by_name;

  [[nodiscard]] const CatalogTable* find(const std::string& schema, const std::string& name) const {
    const CatalogTable* found = nullptr;
    for (auto [each, end] = by_name.equal_range(lower(name)); each != end; ++each) {
      const CatalogTable& table = *each->second;
      const bool in_schema = schema.empty() ? table.in_default_schema : table.schema.text() == schema;
      if (in_schema && (!found || table.name.text() == name)) found = &table;
    }
    return found;
  }
};

std::vector<const Field*> fields_named(const Resource& resource, const std::vector<std::string>& names) {
  std::vector<const Field*> fields(names.size());
  std::ranges::transform(names, fields.begin(), [&](const std::string& name) { return resource.field(name); });
  return std::ranges::count(fields, nullptr) > 0 ? std::vector<const Field*>() : fields;
}

void load_keys(Resource& resource, const CatalogTable& table, const Setting& declared) {
  for (const Setting& part : declared.items()) {
    if (const Field* field = depend_on(find_field(resource, part.text(), part), part)) resource.key.push_back(field);
  }
  const auto add = [&](const std::vector<const Field*>& unique, bool may_be_key) {
    if (unique.empty()) return;
    resource.unique_keys.push_back(unique);
    if (resource.key.empty() && may_be_key) resource.key = unique;
  };
  add(resource.key, true);
  const auto primary = fields_named(resource, table.primary_key);
  add(primary, true);
  for (const auto& names : table.unique_keys) {
    const auto unique = fields_named(resource, names);
    add(unique, std::ranges::none_of(unique, &Field::nullable));
  }
}

const CatalogTable* attach_table(Loader& loader, Resource& resource, const Setting& setting, const Tables& tables) {
  const std::string name = setting["table"].text(resource.name);
  const std::string schema = setting["schema"].with_variables().text();
  const CatalogTable* table = tables.find(schema, name);
  if (!table || table->fields.empty()) {
    Suggester suggester(name);
    std::string hint = table ? " It exists, but its columns cannot be read." : "";
    if (table && !table->fault.empty()) hint += ' ' + table->fault;
    for (const CatalogTable& other : tables.catalog.tables) {
      if (other.name.text() != name) suggester.offer(other.name.text());
      if (!table && other.name.text() == name)
        hint = fmt::format(" There is one in the schema {}.", quote(other.schema.text()));
    }
    setting["table"].fail("unknown_table",
                          fmt::format("The database shows this account no table or view {}.{}", quote(name), hint),
                          hint.empty() ? suggester.best() : "");
    return nullptr;
  }
  // Without its schema, a table is found afresh on a replica whose database has another name.
  if (!schema.empty() || tables.catalog.engine->needs_schema || table->schema.is_callers())
    resource.schema = table->schema;
  resource.table = table->name;
  resource.is_view = table->is_view;
  resource.fields.assign(table->fields.begin(), table->fields.end());
  for (const ForeignKey& key : table->foreign_keys) {
    for (Field& field : resource.fields)
      field.refers = field.refers || std::ranges::count(key.columns, field.name.text()) > 0;
  }
  recall_columns(loader, resource, setting);
  load_keys(resource, *table, setting["key"]);
  if (const Setting column = setting["soft_delete"])
    resource.soft_delete = depend_on(find_field(resource, column.text(), column), column);
  return table;
}

std::optional<std::size_t> source_of(const Policy& policy, const Setting& own, const Setting& fallback) {
  const Setting& named = own ? own : fallback;
  if (!named && policy.sources.size() == 1) return 0;
  if (!named) own.fail("missing_key", "The policy has several sources, so say which: source: NAME.");
  const Source* source = find_named(policy.sources, named.json().text());
  if (own && !source) own.fail_unknown("source", names_of(policy.sources));
  return source ? std::optional(static_cast<std::size_t>(source - policy.sources.data())) : std::nullopt;
}

Resource& declare_resource(Loader& loader, const Setting& setting) {
  setting.allow({"table", "schema", "source", "description", "root", "open", "scope", "soft_delete", "key",
                 "default_limit", "max_limit", "visible_when", "columns", "computed", "measures", "relations",
                 "segments", "notes", "synonyms"});
  if (!is_resource_name(setting.key())) {
    setting.fail_at_key("invalid_name",
                        "A resource's name has letters, digits, _ and - only. Give the table's name under table.");
  }
  Resource& resource = loader.policy.resources.emplace_back();
  resource.index = loader.policy.resources.size() - 1;
  resource.name = setting.key();
  resource.position = setting.position();
  resource.description = trim(setting["description"].text());
  resource.root = setting["root"].flag(true);
  resource.open = setting["open"].flag(false);
  resource.max_limit =
      setting["max_limit"].count(std::max<std::int64_t>(1000, loader.policy.limits.max_rows), 1, 10'000'000);
  resource.default_limit =
      setting["default_limit"].count(std::min<std::int64_t>(100, resource.max_limit), 1, resource.max_limit);
  resource.visibility = load_visibility(loader, setting["visible_when"]);
  resource.synonyms = load_synonyms(loader, setting["synonyms"]);
  loader.policy.resources_by_name.emplace(resource.name, &resource);
  if (resource.root) loader.policy.all_roots.push_back(&resource);
  return resource;
}

/// Finds the scopes that need themselves, through `through` or through a relation's own rules.
class CycleFinder {
 public:
  bool loops(const Rule& rule) {
    const auto [known, fresh] = looping_.emplace(&rule, true);
    if (!fresh) return known->second;
    std::vector<const Rule*> needed;
    if (const auto* group = std::get_if<RuleGroup>(&rule.kind)) {
      for (const Rule& part : group->rules) needed.push_back(&part);
    } else if (const auto* test = std::get_if<RelationTest>(&rule.kind)) {
      const Relation& relation = *test->relation;
      needed = {test->inner.data(), &relation.when, &relation.first().scope, &relation.last.scope};
      if (test->through) needed.push_back(&relation.target().scope);
    }
    return known->second = std::ranges::any_of(needed, [&](const Rule* part) { return loops(*part); });
  }

 private:
  std::map<const Rule*, bool> looping_;
};

void refuse_cycles(const Resource& resource, const Setting& setting, CycleFinder& finder) {
  constexpr std::string_view message = "This scope depends on itself: its relations lead back to it, or to a cycle.";
  if (finder.loops(resource.scope)) setting["scope"].fail("scope_cycle", std::string(message));
  for (const Relation& relation : resource.relations) {
    if (finder.loops(relation.when) || finder.loops(relation.first().scope) || finder.loops(relation.last.scope)) {
      setting["relations"][relation.name].fail("scope_cycle", std::string(message));
    }
  }
}

Status load_resources(Loader& loader, const Setting& root, const std::vector<Issue>& issues) {
  Policy& policy = loader.policy;
  const std::vector<Setting> settings =
      loader.open_entries(root["resources"].required("List the tables that may be read."));
  std::vector<std::string> wanted;
  for (const Setting& setting : settings) {
    declare_resource(loader, setting);
    wanted.push_back(setting["table"] ? setting["table"].json().text() : setting.key());
  }

  std::map<std::size_t, Tables> catalogs;
  std::vector<Resource*> attached;
  std::vector<const CatalogTable*> table_of(policy.resources.size());
  for (Resource& resource : policy.resources) {
    const Setting& setting = settings[resource.index];
    const auto source = source_of(policy, setting["source"], root["sources"] ? root["source"] : setting["source"]);
    if (!source || policy.sources[*source].address.empty()) continue;
    resource.source = *source;
    const auto [entry, fresh] = catalogs.try_emplace(*source);
    Tables& tables = entry->second;
    if (fresh) {
      auto catalog = loader.services.read_catalog(policy.sources[*source], wanted);
      if (!catalog) return catalog.error();
      tables.catalog = *std::move(catalog);
      policy.sources[*source].engine = tables.catalog.engine;
      policy.sources[*source].encoding = tables.catalog.encoding;
      for (const CatalogTable& table : tables.catalog.tables) tables.by_name.emplace(lower(table.name.text()), &table);
    }
    table_of[resource.index] = attach_table(loader, resource, setting, tables);
    if (table_of[resource.index]) attached.push_back(&resource);
  }

  for (Resource* resource : attached) load_columns(loader, *resource, settings[resource->index]);
  for (Resource* resource : attached) load_relations(loader, *resource, settings[resource->index]["relations"]);
  for (Resource* resource : attached) {
    const Setting& setting = settings[resource->index];
    load_relation_rules(loader, *resource, setting["relations"]);
    const Setting scope = setting["scope"];
    resource->scope =
        load_scope(loader, *resource, scope.required("Write scope: public if every caller may read every row."),
                   &resource->needs_row_security);
    if (resource->needs_row_security)
      check_row_security(*resource, scope, *table_of[resource->index], policy.engine_of(*resource));
  }
  CycleFinder finder;
  for (const Resource* resource : attached) refuse_cycles(*resource, settings[resource->index], finder);
  // Terms and tools are checked by binding them, which needs a sound policy.
  if (!issues.empty()) return Done{};
  for (Resource* resource : attached) load_terms(loader, *resource, settings[resource->index]);
  if (!issues.empty() || !loader.services.sampler_of) return Done{};

  // The time for samples is bounded, and a view is the likelier to use it up.
  std::ranges::stable_sort(attached, {}, [](const Resource* each) { return std::pair(each->source, each->is_view); });
  TakeSample take;
  for (std::size_t i = 0; i < attached.size(); ++i) {
    Resource& resource = *attached[i];
    if (i == 0 || attached[i - 1]->source != resource.source)
      take = loader.services.sampler_of(policy.sources[resource.source]);
    check_sample(resource, settings[resource.index], *table_of[resource.index], take);
  }
  return Done{};
}

/// The environment and the files that settings name may have changed since, and must not move a running gate.
void carry_over(const Policy& earlier, Policy& policy) {
  policy.sources = earlier.sources;
  policy.zone = earlier.zone;
  policy.zone_attribute = earlier.zone_attribute;
  policy.calendar = earlier.calendar;
  policy.attributes = earlier.attributes;
  policy.limits = earlier.limits;
  policy.audit = earlier.audit;
  policy.tracing = earlier.tracing;
  policy.cursor_secret = earlier.cursor_secret;
  policy.embedders = earlier.embedders;
  policy.server = earlier.server;
  policy.known_columns = earlier.known_columns;
}

}  // namespace

Error invalid_policy(const Document& document, std::vector<Issue> issues) {
  std::ranges::stable_sort(issues, {}, [](const Issue& issue) {
    return std::tuple(issue.position.file, issue.position.line, issue.position.column);
  });
  // A key that variants share is read once for each.
  const auto repeats = std::ranges::unique(issues, {}, [](const Issue& issue) {
    return std::tie(issue.position.file, issue.position.line, issue.path, issue.message);
  });
  issues.erase(repeats.begin(), repeats.end());
  for (Issue& issue : issues) {
    if (issue.position.file != 0) issue.file = document.included.at(issue.position.file - 1);
  }
  return {.failure = Failure::invalid_policy,
          .message = fmt::format("{} has {} error{}.", document.name, issues.size(), issues.size() == 1 ? "" : "s"),
          .issues = std::move(issues)};
}

const Field* find_field(const Resource& resource, const std::string& name, const Setting& place) {
  const Field* field = resource.field(name);
  if (!field && resource.withholds(name)) {
    place.fail_at_key("unknown_column", fmt::format("The column {} has left the table {}, or is closed.", quote(name),
                                                    quote(resource.table.text())));
  } else if (!field && !resource.fields.empty()) {
    Suggester suggester(name);
    for (const Field& each : resource.fields) suggester.offer(each.name.text());
    place.fail_at_key("unknown_column",
                      fmt::format("The table {} has no column {}.", quote(resource.table.text()), quote(name)),
                      suggester.best());
  }
  return field;
}

Result<Document> Document::read(const std::string& file) {
  auto text = read_file(file, max_yaml_bytes);
  if (!text) return text.error();
  auto root = parse_yaml(*text);
  if (!root) return invalid_policy({.name = file}, {root.error()});
  Document document{
      .root = *std::move(root), .directory = std::filesystem::absolute(file).parent_path().string(), .name = file};
  if (const Status merged = merge_includes(document); !merged) return merged.error();
  return document;
}

Result<std::shared_ptr<const Policy>> load_policy(const Document& document, const LoadServices& services,
                                                  const ClosedParts& closed, const Policy* earlier) {
  std::vector<Issue> issues;
  const Setting root(document.root, issues);
  if (!root.json().is_object()) {
    root.fail("invalid_type",
              fmt::format("The policy is {}. It needs version, source and resources; `querygate init URL` drafts one.",
                          root ? "not a mapping" : "empty"));
    return invalid_policy(document, std::move(issues));
  }
  root.allow({"version",       "source",  "sources",  "timezone", "calendar",          "caller",  "limits", "audit",
              "cursor_secret", "include", "scopes",   "grants",   "resources",         "toolset", "tools",  "embedders",
              "server",        "notes",   "glossary", "examples", "accepted_warnings", "tracing", "exports"});
  if (root["version"].required("Write version: 1.") && root["version"].json().text() != "1") {
    root["version"].fail("invalid_value", "This querygate reads version 1 only.");
  }

  auto policy = std::make_shared<Policy>();
  policy->included = document.included;
  policy->closed = closed;
  Loader loader{*policy, document, services};
  if (earlier) {
    carry_over(*earlier, *policy);
  } else {
    load_sources(loader, root.with_variables());
    load_settings(loader, root.with_variables());
    load_server(loader, root["server"].with_variables());
    const std::size_t before = issues.size();
    load_tenancy(loader, root.with_variables());
    // Without its role or its sample, a source's catalog is not the one that the policy means.
    if (issues.size() > before) return invalid_policy(document, std::move(issues));
  }
  load_named_scopes(loader, root["scopes"]);
  load_grant_sets(loader, root["grants"]);
  load_exports(loader, root["exports"], earlier);
  if (const Status read = load_resources(loader, root, issues); !read && issues.empty()) return read.error();
  const bool sound = issues.empty();
  load_tools(loader, root["tools"]);
  for (const NamedTool& tool : policy->tools) {
    if (!sound) break;
    for (Issue& issue : services.check_tool(*policy, tool)) {
      constexpr std::string_view in_plan = "plan.";
      if (issue.path.starts_with(in_plan))
        issue.path = std::string(in_plan) + tool.paths.as_sent(issue.path.substr(in_plan.size()));
      root["tools"][tool.name].adopt(std::move(issue));
    }
  }
  load_toolset(loader, root["toolset"]);
  load_accepted_warnings(loader, root["accepted_warnings"]);
  if (!issues.empty()) return invalid_policy(document, std::move(issues));
  redact_by_words(loader, root["tools"]);
  load_knowledge(loader, root);
  if (!issues.empty()) return invalid_policy(document, std::move(issues));
  settle_columns(*policy);
  policy->fingerprint = sha256_hex(document.root.dump());
  return std::shared_ptr<const Policy>(std::move(policy));
}

}  // namespace querygate
