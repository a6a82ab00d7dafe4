#pragma once

#include <deque>
#include <map>
#include <set>
#include <span>

#include "policy/calendar.hpp"
#include "policy/grants.hpp"
#include "policy/knowledge.hpp"
#include "policy/rule.hpp"
#include "policy/secret_names.hpp"
#include "policy/settings.hpp"
#include "querygate/toolset.hpp"
#include "syntax/parse.hpp"

namespace querygate {

enum class Mask : std::uint8_t { email, last_4, year };

template <>
struct Spelling<Mask> {
  static constexpr auto words = std::to_array<std::string_view>({"email", "last_4", "year"});
};

/// A name that a plan can use: a listed column, a computed column, a segment or a measure.
struct Column {
  std::string name;
  Type type = Type::string;
  /// Null for a computed column or a measure, which has a `term`.
  const Field* field = nullptr;
  std::shared_ptr<const syntax::PolicyTerm> term;
  bool is_measure = false;
  bool is_segment = false;
  /// The columns that the term reads and the policy does not list.
  std::vector<std::string> unlisted_inputs;
  std::string description;
  std::string unit;
  const Field* unit_field = nullptr;
  std::optional<Enumeration> enumeration;
  Grants grants;
  bool redacted = false;
  Visibility visibility;
  std::size_t dimensions = 0;
  std::string embedder;
  Position position;
  std::optional<Mask> mask;
  /// This form of a computed column or a measure reads a masked column.
  bool reads_masked = false;
  /// The only values that a filter may compare it with. Empty means any.
  Json::Array filter_values;
  /// A view holds, in the column's place, the first of these whose `when` holds. A listed column that has them has no
  /// grants of its own. A term's variants differ only in their description.
  std::vector<Column> variants;
  Visibility when;
  std::vector<Synonym> synonyms;

  /// The variants that the policy gives it, or else the column itself.
  [[nodiscard]] std::span<const Column> forms() const;
  /// A caller of this form may learn part of a value, and no more.
  [[nodiscard]] bool conceals() const { return mask || !filter_values.empty(); }
  [[nodiscard]] bool conceals_from_some() const;
  /// A plan can select its values, whole.
  [[nodiscard]] bool shows_values() const {
    return grants.selectable && !redacted && !conceals() && !reads_masked && !is_measure;
  }
  /// Adds a sentence to the description.
  void add_note(std::string_view note);
};

struct Match {
  const Field* from = nullptr;
  const Field* to = nullptr;
};

/// One step from a table to the next.
struct Hop {
  const Resource* target = nullptr;
  std::vector<Match> matches;
  Rule scope;
};

struct Relation {
  std::string name;
  std::string description;
  const Resource* source = nullptr;
  bool many = false;
  bool with_deleted = false;
  /// The step to the link table of a `via`; `last` then starts there.
  std::optional<Hop> link;
  Hop last;
  Rule when;
  Visibility visibility;
  Position position;

  [[nodiscard]] const Resource& target() const { return *last.target; }
  [[nodiscard]] const Hop& first() const { return link ? *link : last; }
};

struct Resource {
  std::size_t index = 0;
  std::string name;
  std::string description;
  std::size_t source = 0;
  Identifier schema;
  Identifier table;
  bool is_view = false;
  /// Its scope relies on the database's row security, so each statement checks that this is in force.
  bool needs_row_security = false;
  /// Row security is in force, and its policies admit every row.
  bool row_security_is_open = false;
  bool root = true;
  bool open = false;
  Rule scope;
  /// Every column of the table, listed or not, then the JSON members that the policy names.
  std::deque<Field> fields;
  const Field* soft_delete = nullptr;
  /// The fields that the policy does not list, and whose words mark them as secrets.
  std::vector<const Field*> unlisted_secrets;
  /// Empty when rows cannot be told apart.
  std::vector<const Field*> key;
  std::vector<std::vector<const Field*>> unique_keys;
  std::int64_t default_limit = 100;
  std::int64_t max_limit = 1000;
  std::deque<Column> columns;
  std::deque<Relation> relations;
  /// Every one of `columns`, or its first variant. Views share this list unless `columns_vary` by caller.
  std::vector<const Column*> all_columns;
  bool columns_vary = false;
  /// One of its columns has a mask or `filter_values` for some caller.
  bool conceals = false;
  std::vector<const Relation*> all_relations;
  Visibility visibility;
  Position position;
  /// The names of columns that have left the table, or whose entry in the policy is closed. What such a name meant is
  /// lost, with its type, enum and mask, so it must not come to stand for anything else.
  std::vector<std::string> withheld;
  std::vector<Synonym> synonyms;
  std::vector<const Knowledge*> notes;

  [[nodiscard]] bool withholds(std::string_view column) const;
  /// Finds a column of the table, unless it is withheld; failing that, one whose name differs only in case, as engines
  /// do.
  [[nodiscard]] const Field* field(std::string_view column) const;
  [[nodiscard]] const Column* column(std::string_view exposed_name) const;
  [[nodiscard]] const Column* listing_of(const Field* field) const;
  [[nodiscard]] const Relation* relation(std::string_view relation_name) const;
  [[nodiscard]] bool is_unique(const std::vector<const Field*>& among) const;
  /// The column is listed as redacted, or is unlisted and has a secret's name.
  [[nodiscard]] bool is_secret(const Field* field) const;
  [[nodiscard]] SecretFinder secret_finder() const;
};

/// Something that the policy allows and that does not apply, since it would reveal a column named like a secret.
struct Lapse {
  /// `resource.name`, or empty for a tool.
  std::string subject;
  std::string message;
  Position position;
};

/// A column of a resource's table, as the gate has known it since it started.
struct KnownColumn {
  std::string name;
  /// Every numeric type counts as `number`.
  Type kind = Type::string;
  bool is_enum = false;
  bool is_new = false;
  /// The policy has worked with this kind, so another one is a change and no repair.
  bool settled = false;
};

/// The resources, columns, terms, relations, tools and knowledge that a policy leaves out because they do not fit the
/// database. Each has its path in the policy, and the cause.
using ClosedParts = std::map<std::string, Issue, std::less<>>;

/// A checked policy. It points into itself, so it stays where it was made, and never changes after loading.
struct Policy {
  Policy() = default;
  Policy(const Policy&) = delete;
  Policy(Policy&&) = delete;
  Policy& operator=(const Policy&) = delete;
  Policy& operator=(Policy&&) = delete;
  ~Policy() = default;

  std::vector<Source> sources;
  Zone zone;
  /// The caller attribute that names the zone, if one does.
  std::string zone_attribute;
  CalendarSettings calendar;
  std::vector<Attribute> attributes;
  Limits limits;
  std::optional<ExportSettings> exports;
  AuditSettings audit;
  std::optional<TracingSettings> tracing;
  std::string cursor_secret;
  std::deque<Resource> resources;
  std::map<std::string, const Resource*, std::less<>> resources_by_name;
  std::vector<const Resource*> all_roots;
  std::vector<Rule> visibility_rules;
  /// For each variant after a first, the rules that must fail for a caller to get it.
  std::set<Visibility> passed_over;
  /// The policy's `scopes`, which a callback's rule may name too.
  std::map<std::string, Json, std::less<>> named_scopes;
  /// The files and folders that `include` reached. `Position::file` counts them from 1.
  std::vector<std::string> included;
  ToolsetOptions toolset;
  std::vector<NamedTool> tools;
  std::deque<Knowledge> knowledge;
  std::vector<AcceptedWarning> accepted_warnings;
  std::vector<Lapse> lapses;
  std::vector<Embedder> embedders;
  ServerSettings server;
  std::string fingerprint;
  ClosedParts closed;
  /// By resource, the closed ones included.
  std::map<std::string, std::vector<KnownColumn>> known_columns;

  [[nodiscard]] const Resource* resource(std::string_view name) const;
  [[nodiscard]] const Attribute* attribute(std::string_view name) const;
  /// The included file that holds a position, or else `main_file`.
  [[nodiscard]] std::string file_of(Position position, const std::string& main_file) const;
  [[nodiscard]] bool has_tenants() const;
  /// Whether each tenant has its own copy of the resource's table.
  [[nodiscard]] bool is_per_tenant(const Resource& resource) const {
    return resource.schema.is_callers() || sources[resource.source].is_per(PerCaller::Kind::database);
  }
  [[nodiscard]] const Capabilities& engine_of(const Resource& resource) const {
    return *sources[resource.source].engine;
  }
};

std::vector<const Field*> sources_of(const Hop& hop);
std::vector<const Field*> targets_of(const Hop& hop);

/// The first element with this `name`, or null.
template <typename Range>
auto find_named(Range& range, std::string_view name) -> decltype(&*range.begin()) {
  for (auto& element : range) {
    if (element.name == name) return &element;
  }
  return nullptr;
}

template <typename Range>
std::vector<std::string_view> names_of(const Range& range) {
  std::vector<std::string_view> names;
  for (const auto& element : range) {
    if constexpr (std::is_pointer_v<std::decay_t<decltype(element)>>) {
      names.emplace_back(element->name);
    } else {
      names.emplace_back(element.name);
    }
  }
  return names;
}

}  // namespace querygate
