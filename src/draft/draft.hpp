#pragma once

#include <deque>

#include <map>
#include "draft/naming.hpp"
#include "policy/catalog.hpp"
#include "policy/sample.hpp"
#include "querygate/json.hpp"
#include "value/text.hpp"

// Drafts a first policy for a database. The draft is a valid policy whatever the catalog holds.
namespace querygate::draft {

struct Options {
  bool open = false;
  /// Shell patterns, matched without regard to case. No schema means the default one, and no table means all.
  std::vector<std::string> schemas;
  std::vector<std::string> tables;
  /// False takes every column's type from the catalog alone.
  bool samples = true;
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
  const Field* soft_delete = nullptr;
  std::vector<DraftColumn> columns;
  std::vector<DraftRelation> relations;
  /// The fields whose sampled values suggest another type or encoding than the catalog gives.
  std::map<const Field*, Reading> readings;

  [[nodiscard]] Reading reading_of(const Field& field) const;
};

/// It points into the catalog, which must outlive it.
struct Draft {
  bool open = false;
  /// The attributes that the guessed scopes need, with their types.
  Json caller = Json::object();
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
Result<Draft> draft_policy(const Catalog& catalog, const Options& options, const TakeSample& take_sample);
std::string write_draft(const Draft& draft, const std::string& source_url);

// The passes of `draft_policy`.
void draft_relations(Draft& draft, const Capabilities& engine);
void draft_readings(Draft& draft, const Capabilities& engine, const TakeSample& take_sample);
void draft_soft_deletes(Draft& draft);
void guess_scopes(Draft& draft);
void inherit_scopes(Draft& draft);

/// The names as a list for a note, cut short if they are many.
std::string first_few(const auto& names) { return clip(printable(join(names, ", ")), 400); }
/// Whether one of the resource's relations matches on the field.
bool is_matched(const DraftResource& resource, const Field& field);
/// Whether a policy file can spell the name as a key.
bool is_spellable(const std::string& name);
/// Finds a column as the loader does: by its name, or failing that without regard to case.
const Field* column_of(const CatalogTable& table, const std::string& name);

}  // namespace querygate::draft
