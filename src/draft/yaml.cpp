#include <fmt/core.h>

#include <algorithm>

#include "draft/draft.hpp"
#include "policy/yaml.hpp"
#include "value/text.hpp"

namespace querygate::draft {
namespace {

constexpr std::string_view open_preamble =
    "# Every caller can read every listed column of every row that is not deleted.\n"
    "# Before others use this policy, remove what they do not need and give each resource a scope.\n";
constexpr std::string_view closed_preamble =
    "# No column is exposed until you uncomment it. A listed column can be selected and nothing more:\n"
    "# add grants such as filterable, sortable and aggregatable, or open: true for all that fit.\n"
    "# The scopes are guesses from names and foreign keys. Review each, then run `querygate check`.\n";

constexpr std::string_view scoped_preamble =
    "# A caller can read every listed column of the rows in its scope.\n"
    "# The scopes are guesses from names and foreign keys. Review each, then run `querygate check`.\n";

std::string resource_head(const DraftResource& resource, Exposure exposure) {
  const CatalogTable& table = *resource.table;
  std::string out = fmt::format("  {}:\n", to_yaml(resource.name));
  const auto add = [&](std::string_view key, const Json& value, std::string_view remark = {}) {
    out += fmt::format("    {}: {}{}{}\n", key, to_yaml(value), remark.empty() ? "" : "  # ", remark);
  };
  if (resource.name != table.name.text()) add("table", table.name.text());
  if (!table.in_default_schema) add("schema", table.schema.text());
  if (!trim(table.comment).empty()) add("description", trim(table.comment));
  if (exposure == Exposure::everything) {
    add("scope", "public");
  } else if (resource.scope.is_null()) {
    add("scope", "none", "hides every row; write public if every caller may read them all");
  } else if (resource.scope["conditions"].is_array()) {
    const bool needs_all = resource.scope["operator"].text() == "and";
    out += fmt::format("    scope:  # {}\n      operator: {}\n      conditions:\n",
                       needs_all ? "at least one owner is set, and each that is set is visible"
                                 : "the caller is a member, or the owner",
                       to_yaml(resource.scope["operator"]));
    for (const Json& part : resource.scope["conditions"].items()) out += fmt::format("        - {}\n", to_yaml(part));
  } else {
    add("scope", resource.scope);
  }
  if (exposure != Exposure::nothing) add("open", true);
  if (resource.soft_delete) add("soft_delete", resource.soft_delete->name.text());
  return out;
}

std::string write_source(const Session& session, const std::string& url) {
  if (session.settings.is_null()) return fmt::format("source: {}\n", to_yaml(url));
  std::string out = fmt::format("source:\n  url: {}\n  session:\n", to_yaml(url));
  if (!session.role.empty()) out += fmt::format("    role: {}\n", to_yaml(session.role));
  out += "    settings:\n";
  for (const auto& [name, value] : session.settings.members())
    out += fmt::format("      {}: {}\n", to_yaml(name), to_yaml(value));
  return out;
}

Json relation_settings(const DraftRelation& relation) {
  Json settings = Json::object({{"resource", relation.target->name}});
  if (relation.many) settings.set("many", true);
  Json match = Json::object();
  for (const auto& [own, theirs] : relation.match) match.set(own->name.text(), theirs->name.text());
  return settings.set("match", std::move(match));
}

}  // namespace

std::string write_members(const std::vector<DraftColumn>& columns, const std::vector<DraftRelation>& relations) {
  std::string out = columns.empty() ? "" : "    columns:\n";
  for (const DraftColumn& column : columns) {
    out += fmt::format("      {}{}: {}{}\n", column.listed ? "" : "# ", to_yaml(column.field->name.text()),
                       to_yaml(column.settings),
                       column.field->type == Type::vector ? "  # needs dimensions and an embedder" : "");
  }
  if (!relations.empty()) out += "    relations:\n";
  for (const DraftRelation& relation : relations) {
    out += fmt::format("      {}: {}{}\n", to_yaml(relation.name), to_yaml(relation_settings(relation)),
                       relation.guessed ? "  # guessed" : "");
  }
  return out;
}

std::string write_resource(const Draft& draft, const DraftResource& resource) {
  return resource_head(resource, draft.exposure) + write_members(resource.columns, resource.relations);
}

std::string write_draft(const Draft& draft, const std::string& source_url) {
  constexpr std::array preambles{closed_preamble, scoped_preamble, open_preamble};
  std::string out = fmt::format("{}version: 1\n{}", preambles.at(static_cast<std::size_t>(draft.exposure)),
                                write_source(draft.session, source_url));
  if (!draft.caller.members().empty()) out += fmt::format("caller: {}\n", to_yaml(draft.caller));
  if (draft.exposure != Exposure::nothing) out += "limits: {relation_depth: 6}\n";
  out += "# audit: {file: audit.jsonl}\n";
  if (!draft.scopes.members().empty()) out += "\nscopes:\n";
  for (const auto& [name, scope] : draft.scopes.members()) out += fmt::format("  {}: {}\n", name, to_yaml(scope));
  out += "\nresources:";
  for (const DraftResource& resource : draft.resources) out += '\n' + write_resource(draft, resource);
  return out;
}

}  // namespace querygate::draft
