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
  std::map<std::string, const Json*, std::less<>> grant_sets;
  /// The bytes that uses of named scopes have stood for so far.
  std::size_t named_scope_bytes = 0;
  /// The fields that are listed with `redact: false`.
  std::set<const Field*> declared_harmless;

  /// The entries of a mapping of resources, columns, terms, relations or tools, without the closed ones.
  [[nodiscard]] std::vector<Setting> open_entries(const Setting& parts) const;
  /// The callback that a builder set at this key, as a rule.
  [[nodiscard]] std::optional<Rule> callback_at(const Setting& setting) const;
};

/// Puts the issues in the order of their places, and names their files.
Error invalid_policy(const Document& document, std::vector<Issue> issues);

void load_named_scopes(Loader& loader, const Setting& scopes);
void load_grant_sets(Loader& loader, const Setting& sets);
void load_sources(Loader& loader, const Setting& root);
void load_settings(Loader& loader, const Setting& root);
void load_server(Loader& loader, const Setting& server);
JwtSettings load_jwt(Loader& loader, const Setting& setting);
/// Needs the attributes, with their defaults.
void load_tenancy(Loader& loader, const Setting& root);
/// `earlier` is the running policy's, whose settings are kept.
void load_exports(Loader& loader, const Setting& exports, const Policy* earlier);
void load_toolset(Loader& loader, const Setting& toolset);
void load_tools(Loader& loader, const Setting& tools);
/// Notes, the glossary and examples. It needs a sound policy, with its secrets redacted.
void load_knowledge(Loader& loader, const Setting& root);
/// `of_values` is the column whose values may have synonyms too.
std::vector<Synonym> load_synonyms(Loader& loader, const Setting& synonyms, const Column* of_values = nullptr);
void load_accepted_warnings(Loader& loader, const Setting& accepted);
/// Finds the names in each piece of knowledge's prose that some caller cannot see.
void find_mentions(Policy& policy);
void load_columns(Loader& loader, Resource& resource, const Setting& setting);
/// Refuses `scope: database` on a table that row security does not guard.
void check_row_security(Resource& resource, const Setting& scope, const CatalogTable& table,
                        const Capabilities& engine);
/// Marks the fields whose reading a sample speaks against, and refuses a table that row security would empty.
void check_sample(Resource& resource, const Setting& setting, const CatalogTable& table, const TakeSample& take);
void load_terms(Loader& loader, Resource& resource, const Setting& setting);
void load_relations(Loader& loader, Resource& resource, const Setting& relations);
void load_relation_rules(Loader& loader, Resource& resource, const Setting& relations);
/// With `relies`, the scope may be `database`, which sets it.
Rule load_scope(Loader& loader, const Resource& resource, const Setting& scope, bool* relies = nullptr);
Visibility load_visibility(Loader& loader, const Setting& rule);

/// Sets a column's mask and grants from `open`, its grant set and the grant keys, within those that fit it. A variant
/// takes the keys that it lacks from `shared`, its column's setting.
void load_grants(const Loader& loader, Column& column, const Setting& setting, Grants fitting, bool resource_is_open,
                 const Setting* shared = nullptr);
void load_variants(Loader& loader, Column& column, const Setting& setting, const Grants& fitting,
                   bool resource_is_open);
/// Hides a relation from the callers from whom a column that it matches is concealed.
void guard_matches(Loader& loader, Relation& relation);
/// Hides a term from the callers whose `filter_values` it would get round, and marks it where it reads masked values.
void guard_term(Loader& loader, Column& column, const std::vector<ConcealedRead>& reads, const Setting& term);
/// The last pass, over a sound policy.
void redact_by_words(Loader& loader, const Setting& tools);
/// Reports at `place` when the table has no such column.
const Field* find_field(const Resource& resource, const std::string& name, const Setting& place);
/// Notes which of the table's columns are new, retyped or withheld.
void recall_columns(Loader& loader, Resource& resource, const Setting& setting);
/// Notes the kinds of type that the loaded policy works with.
void settle_columns(Policy& policy);
/// For a column that a scope, key, soft delete, relation or unit needs. Reports at `place` if it was retyped.
const Field* depend_on(const Field* field, const Setting& place);

}  // namespace querygate
