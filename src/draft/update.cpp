#include "draft/update.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "engine/registry.hpp"
#include "policy/setting.hpp"
#include "policy/yaml.hpp"
#include "value/file.hpp"

namespace querygate::draft {
namespace {

class WrittenPolicy {
 public:
  WrittenPolicy(const Document& policy, std::string file) : policy_(&policy), file_(std::move(file)) {}

  /// The columns that a resource lists, or has commented out, in lower case.
  std::set<std::string> columns_seen(const Json& resource) {
    std::set<std::string> seen;
    for (const auto& [key, column] : resource["columns"].members())
      seen.insert(lower(column["from"].is_null() ? key : column["from"].text()));
    const Position start = resource.key_position;
    const auto lines = split(text_of(start.file), '\n');
    for (std::size_t i = start.line; i < lines.size(); ++i) {
      const std::string_view line = trim(lines[i]);
      if (!line.empty() && !line.starts_with('#') && lines[i].find_first_not_of(' ') < start.column) break;
      const auto entry = line.starts_with('#') ? parse_yaml(std::string(line.substr(1))) : Json();
      if (entry && entry->members().size() == 1) seen.insert(lower(entry->members()[0].key));
    }
    return seen;
  }

 private:
  const std::string& text_of(std::uint32_t file) {
    const auto [entry, fresh] = texts_.try_emplace(file);
    if (!fresh) return entry->second;
    if (auto text = read_file(file == 0 ? file_ : policy_->included.at(file - 1), max_yaml_bytes))
      entry->second = *std::move(text);
    return entry->second;
  }

  const Document* policy_;
  std::string file_;
  std::map<std::uint32_t, std::string> texts_;
};

/// For each guessed test of a tenant column, how the policy scopes the tables that have that column. Null where it
/// does so in several ways, or by anything but that column.
std::map<std::string, Json> scopes_in_use(const Draft& draft, const Json& root) {
  std::map<std::string, Json> in_use;
  for (const DraftResource& resource : draft.resources) {
    const Json& written = root["resources"][resource.name]["scope"];
    const Json& rule = written.is_string() ? root["scopes"][written.text()] : written;
    if (!resource.scope.find("column") || rule["column"] != resource.scope["column"]) continue;
    const auto [entry, fresh] = in_use.try_emplace(resource.scope.dump(), written);
    if (!fresh && entry->second != written) entry->second = Json();
  }
  return in_use;
}

std::string additions_to(const DraftResource& resource, const Json& resources, WrittenPolicy& written) {
  const Json& existing = resources[resource.name];
  const std::set<std::string> seen = written.columns_seen(existing);
  std::vector<DraftColumn> columns = resource.columns;
  std::erase_if(columns, [&](const DraftColumn& column) { return seen.contains(lower(column.field->name.text())); });
  std::vector<DraftRelation> relations = resource.relations;
  std::erase_if(relations, [&](const DraftRelation& relation) {
    const auto is_on_it = [&](const DraftColumn& column) {
      return relation.to_parent && relation.match[0].first == column.field;
    };
    const auto has_its_target = [&](const Json::Member& other) {
      return other.value["resource"].text() == relation.target->name;
    };
    const bool is_new = !resources.find(relation.target->name) ||
                        (std::ranges::any_of(columns, is_on_it) &&
                         std::ranges::none_of(existing["relations"].members(), has_its_target));
    return !is_new || existing["relations"].find(relation.name);
  });
  if (columns.empty() && relations.empty()) return {};
  const bool marks_deletion =
      existing["soft_delete"].is_null() && std::ranges::count(columns, resource.soft_delete, &DraftColumn::field) > 0;
  return fmt::format(
      "  {}:  # add these to its entry\n{}{}", to_yaml(resource.name),
      marks_deletion ? fmt::format("    soft_delete: {}\n", to_yaml(resource.soft_delete->name.text())) : "",
      write_members(columns, relations));
}

const Json& default_source(const Document& policy) {
  const Json& sources = policy.root["sources"];
  const Json& named =
      sources.members().size() == 1 ? sources.members()[0].value : sources[policy.root["source"].text()];
  return sources.is_null() ? policy.root["source"] : named;
}

}  // namespace

std::string default_url(const Document& policy) {
  const Json& source = default_source(policy);
  return source.is_object() ? source["url"].text() : source.text();
}

Status follow_tenancy(Source& source, Options& options, const Document& policy) {
  const Json& written = default_source(policy);
  if (!written.find("session") && !written.find("per_caller")) return Done{};
  const auto loaded = load_one_source(policy, written, {.read_url = source_from_url});
  if (!loaded) return loaded.error();
  source.session = loaded->session;
  source.per_caller = loaded->per_caller;
  source.tenant = loaded->tenant;
  if (written.find("session")) options.session = DraftSession{source.session};
  options.has_own_tables = written.find("per_caller") != nullptr;
  return Done{};
}

void follow_policy(Options& options, const Document& policy) {
  std::vector<Issue> ignored;
  for (const Setting& resource : Setting(policy.root, ignored)["resources"].entries())
    options.names.try_emplace(
        {resource["schema"].with_variables().text(), lower(resource["table"].text(resource.key()))}, resource.key());
}

std::string write_update(Draft& draft, const Document& policy, const std::string& file) {
  const Json& resources = policy.root["resources"];
  const std::map<std::string, Json> in_use = scopes_in_use(draft, policy.root);
  WrittenPolicy written(policy, file);
  std::vector<std::string> entries;
  std::string scopes;
  for (DraftResource& resource : draft.resources) {
    if (resources.find(resource.name)) {
      if (std::string added = additions_to(resource, resources, written); !added.empty())
        entries.push_back(std::move(added));
      continue;
    }
    if (const auto known = in_use.find(resource.scope.dump()); known != in_use.end()) {
      resource.scope = known->second;
    } else {
      scopes += resource.scope.dump();
    }
    entries.push_back(write_resource(draft, resource));
  }
  if (entries.empty()) return {};
  Json attributes = Json::object();
  for (const auto& [name, type] : draft.caller.members()) {
    if (!policy.root["caller"].find(name) && contains(scopes, Json::object({{"caller", name}}).dump()))
      attributes.set(name, type);
  }
  const std::string caller =
      attributes.members().empty() ? "" : fmt::format("caller: {}  # add this to its entry\n", to_yaml(attributes));
  return fmt::format("{}resources:\n{}", caller, join(entries, "\n"));
}

}  // namespace querygate::draft
