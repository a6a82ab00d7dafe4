#pragma once

#include "policy/load.hpp"
#include "policy/setting.hpp"

// The passes of `load_policy`, one file each.
namespace querygate {

struct Loader {
  Policy& policy;
  const Document& document;
  const LoadServices& services;
  /// Rules that are spelled alike share one index, so a request decides each only once.
  std::map<std::string, std::size_t> visibility_by_spelling;

  /// The callback that a builder set at this key, as a rule.
  [[nodiscard]] std::optional<Rule> callback_at(const Setting& setting) const;
};

void load_sources(Loader& loader, const Setting& root);
void load_settings(Loader& loader, const Setting& root);
void load_server(Loader& loader, const Setting& server);
void load_toolset(Loader& loader, const Setting& toolset);
void load_tools(Loader& loader, const Setting& tools);
void load_columns(Loader& loader, Resource& resource, const Setting& setting);
void load_terms(Loader& loader, Resource& resource, const Setting& setting);
void load_relations(Loader& loader, Resource& resource, const Setting& relations);
void load_relation_rules(Loader& loader, Resource& resource, const Setting& relations);
Rule load_scope(const Loader& loader, const Resource& resource, const Setting& scope);
Visibility load_visibility(Loader& loader, const Setting& rule);

/// Sets a column's grants from `open` and the grant keys, within those that fit it.
void load_grants(Column& column, const Setting& setting, const Grants& fitting, bool resource_is_open);
/// Reports at `place` when the table has no such column.
const Field* find_field(const Resource& resource, const std::string& name, const Setting& place);

}  // namespace querygate
