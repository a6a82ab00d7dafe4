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

std::string resource_head(const DraftResource& resource, bool open) {
  const CatalogTable& table = *resource.table;
  std::string out = fmt::format("  {}:\n", to_yaml(resource.name));
  const auto add = [&](std::string_view key, const Json& value, std::string_view remark = {}) {
    out += fmt::format("    {}: {}{}{}\n", key, to_yaml(value), remark.empty() ? "" : "  # ", remark);
  };
  if (resource.name != table.name.text()) add("table", table.name.text());
  if (!table.in_default_schema) add("schema", table.schema.text());
  if (!trim(table.comment).empty()) add("description", trim(table.comment));
  if (open) {
    add("scope", "public");
    add("open", true);
  } else if (resource.scope.is_null()) {
    add("scope", "none", "hides every row; write public if every caller may read them all");
  } else if (resource.scope["conditions"].is_array()) {
    out += fmt::format(
        "    scope:  # at least one owner is set, and each that is set is visible\n"
        "      operator: {}\n      conditions:\n",
        to_yaml(resource.scope["operator"]));
    for (const Json& part : resource.scope["conditions"].items()) out += fmt::format("        - {}\n", to_yaml(part));
  } else {
    add("scope", resource.scope);
  }
  if (resource.soft_delete) add("soft_delete", resource.soft_delete->name.text());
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

std::string write_draft(const Draft& draft, const std::string& source_url) {
  std::string out =
      fmt::format("{}version: 1\nsource: {}\n", draft.open ? open_preamble : closed_preamble, to_yaml(source_url));
  if (!draft.caller.members().empty()) out += fmt::format("caller: {}\n", to_yaml(draft.caller));
  if (draft.open) out += "limits: {relation_depth: 6}\n";
  out += "# audit: {file: audit.jsonl}\n\nresources:";
  for (const DraftResource& resource : draft.resources) {
    out += '\n' + resource_head(resource, draft.open) + "    columns:\n";
    for (const DraftColumn& column : resource.columns) {
      out += fmt::format("      {}{}: {}{}\n", column.listed ? "" : "# ", to_yaml(column.field->name.text()),
                         to_yaml(column.settings),
                         column.field->type == Type::vector ? "  # needs dimensions and an embedder" : "");
    }
    if (!resource.relations.empty()) out += "    relations:\n";
    for (const DraftRelation& relation : resource.relations) {
      out += fmt::format("      {}: {}\n", to_yaml(relation.name), to_yaml(relation_settings(relation)));
    }
  }
  return out;
}

}  // namespace querygate::draft
