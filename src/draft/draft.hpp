#pragma once

#include <deque>
#include <map>

#include "draft/naming.hpp"
#include "draft/session.hpp"
#include "policy/catalog.hpp"
#include "policy/sample.hpp"
#include "querygate/json.hpp"
#include "value/text.hpp"

// Drafts a first policy for a database. The draft is a valid policy whatever the catalog holds.
namespace querygate::draft {

/// What a draft exposes as it stands.
enum class Exposure : std::uint8_t {
  /// Its scopes are guessed, and its columns are commented out.
  nothing,
  /// Every column but the secrets, within the guessed scopes.
  scoped,
  /// Every column but the secrets, of every row.
  everything
};

struct Options {
  Exposure exposure = Exposure::nothing;
  /// Shell patterns, matched without regard to case. No schema means the default one, and no table means all.
  std::vector<std::string> schemas;
  std::vector<std::string> tables;
  /// False takes types and relations from the catalog alone.
  bool samples = true;
  /// The names that a policy has already given to tables, by schema and lowercased table. The default schema is the
  /// empty text.
  std::map<std::pair<std::string, std::string>, std::string> names;
  /// The catalog was read in this session, and the tables that row security guards leave their scope to it.
  std::optional<DraftSession> session;
  /// The default schema is one tenant's own, so its tables need no scope.
  bool has_own_tables = false;
};

struct DraftResource;

struct DraftRelation {
  std::string name;
  const DraftResource* target = nullptr;
  /// This table's column, and the target's.
  std::vector<std::pair<const Field*, const Field*>> match;
  bool many = false;
  /// It follows a foreign key of this table, and not one that points here.
  bool to_parent = false;
  /// The catalog does not declare that key.
  bool guessed = false;
};

struct DraftColumn {
  const Field* field = nullptr;
  Json settings = Json::object();
  bool listed = false;
};

struct DraftResource {
  const CatalogTable* table = nullptr;
  std::string name;
  Json scope;
  std::vector<ForeignKey> guessed_keys;
  const Field* soft_delete = nullptr;
  std::vector<DraftColumn> columns;
  std::vector<DraftRelation> relations;
  /// The fields whose sampled values suggest another type or encoding than the catalog gives.
  std::map<const Field*, Reading> readings;

  [[nodiscard]] Reading reading_of(const Field& field) const;
};

/// It points into the catalog, which must outlive it.
struct Draft {
  Exposure exposure = Exposure::nothing;
  /// The attributes that the guessed scopes need, with their types.
  Json caller = Json::object();
  Session session;
  /// The scopes that several resources have, by name.
  Json scopes = Json::object();
  std::deque<DraftResource> resources;
  /// What was left out, and why.
  std::vector<std::string> notes;

  Draft() = default;
  Draft(const Draft&) = delete;
  Draft(Draft&&) = default;
  Draft& operator=(const Draft&) = delete;
  Draft& operator=(Draft&&) = default;
  ~Draft() = default;
};

/// Fails if no table matches.
Result<Draft> draft_policy(const Catalog& catalog, const Options& options, const TakeSample& take_sample,
                           const SampleMatches& sample_matches);
/// Writes each test of a column that several resources have once, under `scopes`.
void name_recurring_scopes(Draft& draft);
std::string write_draft(const Draft& draft, const std::string& source_url);
std::string write_resource(const Draft& draft, const DraftResource& resource);
/// The `columns` and `relations` of a resource.
std::string write_members(const std::vector<DraftColumn>& columns, const std::vector<DraftRelation>& relations);

// The passes of `draft_policy`.
void guess_keys(Draft& draft, const SampleMatches& sample_matches);
void draft_relations(Draft& draft, const Capabilities& engine);
void draft_readings(Draft& draft, const Capabilities& engine, const TakeSample& take_sample);
void draft_soft_deletes(Draft& draft);
void guess_scopes(Draft& draft);
/// Scopes the tables by who belongs to which team, if a table says that. `tenant` is the name of the tenant column, or
/// empty if there is none. False if there is no such table.
bool scope_by_membership(Draft& draft, const std::string& tenant);
using ResourceTest = std::function<bool(const DraftResource&)>;
/// Those that are `spared` get no scope.
void inherit_scopes(Draft& draft, const ResourceTest& spared = {});

/// The names as a list for a note, cut short if they are many.
std::string first_few(const auto& names) { return clip(printable(join(names, ", ")), 400); }
/// Whether one of the resource's relations matches on the field.
bool is_matched(const DraftResource& resource, const Field& field);
/// Whether a policy file can spell the name as a key.
bool is_spellable(const std::string& name);
/// Finds a column as the loader does: by its name, or failing that without regard to case.
const Field* column_of(const CatalogTable& table, const std::string& name);

}  // namespace querygate::draft
