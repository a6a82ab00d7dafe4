#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "draft/draft.hpp"
#include "value/text.hpp"

namespace querygate::draft {
namespace {

using FieldPairs = std::vector<std::pair<const Field*, const Field*>>;
using DraftsByTable = std::multimap<std::string, DraftResource*>;

/// A foreign key between two drafted tables.
struct Reference {
  DraftResource* child;
  DraftResource* parent;
  FieldPairs match;
  bool guessed = false;
  bool operator==(const Reference&) const = default;
};

DraftResource* find_parent(const DraftsByTable& drafted, const ForeignKey& key, const Capabilities& engine) {
  for (auto [each, end] = drafted.equal_range(lower(key.target_table)); each != end; ++each) {
    const CatalogTable& table = *each->second->table;
    const bool in_schema =
        key.target_schema.empty() ? table.in_default_schema : table.schema.text() == key.target_schema;
    // An engine that ignores the case of names reports the target as the key spelled it.
    if (in_schema && (engine.ignores_case_of_names || table.name.text() == key.target_table)) return each->second;
  }
  return nullptr;
}

/// Empty if the loader would not accept the match.
FieldPairs pair_columns(const CatalogTable& child, const CatalogTable& parent, const ForeignKey& key,
                        const Capabilities& engine) {
  const auto& targets = key.target_columns.empty() ? parent.primary_key : key.target_columns;
  if (targets.size() != key.columns.size()) return {};
  FieldPairs match;
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const Field* from = column_of(child, key.columns[i]);
    const Field* to = column_of(parent, targets[i]);
    if (!from || !to || !is_spellable(from->name.text()) || !is_spellable(to->name.text())) return {};
    if (!engine.has_loose_types && from->type != to->type && !(is_numeric(from->type) && is_numeric(to->type)))
      return {};
    if (std::ranges::any_of(match, [&](const auto& pair) { return pair.first == from || pair.second == to; }))
      return {};
    match.emplace_back(from, to);
  }
  return match;
}

std::vector<Reference> references_of(DraftResource& child, const DraftsByTable& drafted, const Capabilities& engine,
                                     std::vector<std::string>& notes) {
  std::vector<Reference> references;
  std::vector<ForeignKey> keys = child.table->foreign_keys;
  keys.insert(keys.end(), child.guessed_keys.begin(), child.guessed_keys.end());
  for (const ForeignKey& key : keys) {
    DraftResource* parent = find_parent(drafted, key, engine);
    if (!parent) continue;
    Reference reference{&child, parent, pair_columns(*child.table, *parent->table, key, engine),
                        std::ranges::count(child.guessed_keys, key) > 0};
    if (reference.match.empty()) {
      notes.push_back(fmt::format("Left out a relation from {} to {}: the columns on its two sides do not match.",
                                  child.name, parent->name));
    } else if (std::ranges::count(references, reference) == 0) {
      references.push_back(std::move(reference));
    }
  }
  // Engines list foreign keys in different orders, and the order decides who gets a contested name.
  std::ranges::stable_sort(references, std::less(),
                           [](const Reference& reference) { return reference.match.back().first; });
  return references;
}

bool leads_to_one_row(const DraftRelation& relation) {
  const CatalogTable& table = *relation.target->table;
  const auto matched = [&](const std::string& name) {
    return std::ranges::any_of(relation.match, [&](const auto& pair) { return pair.second == column_of(table, name); });
  };
  const auto covered = [&](const std::vector<std::string>& key) {
    return !key.empty() && std::ranges::all_of(key, matched);
  };
  return covered(table.primary_key) || std::ranges::any_of(table.unique_keys, covered);
}

/// The column that tells most about a key: in `(tenant_id, customer_id)`, the second.
std::string most_specific_column(const Reference& reference) {
  const Field* specific = reference.match.back().first;
  for (const auto& [from, to] : reference.match) {
    if (!looks_like_tenant(from->name.text())) specific = from;
  }
  return plain_name(specific->name.text(), "key");
}

/// `customer` for `customer_id`, and `SupportRep` for `SupportRepId`. Empty for a name without that ending.
std::string without_id(const std::string& column) {
  if (!snake_case(column).ends_with("_id") || !lower(column).ends_with("id")) return {};
  const std::string stem = column.substr(0, column.size() - 2);
  return stem.substr(0, stem.find_last_not_of("_-") + 1);
}

class RelationNamer {
 public:
  void add(DraftResource& to, DraftRelation relation, const std::string& wanted, const std::string& fallback) {
    const auto [entry, fresh] = names_.try_emplace(&to);
    NameRegister& names = entry->second;
    if (fresh) {
      names.reserve("pivot");
      for (const Field& field : to.table->fields) names.reserve(field.name.text());
    }
    relation.name = names.claim(plain_name(names.is_free(wanted) ? wanted : fallback, "related"));
    relation.many = !leads_to_one_row(relation);
    to.relations.push_back(std::move(relation));
  }

 private:
  std::map<const DraftResource*, NameRegister> names_;
};

bool is_ambiguous(const Reference& reference, const std::vector<Reference>& siblings) {
  return reference.child == reference.parent || std::ranges::count(siblings, reference.parent, &Reference::parent) > 1;
}

}  // namespace

void draft_relations(Draft& draft, const Capabilities& engine) {
  DraftsByTable drafted;
  for (DraftResource& resource : draft.resources) drafted.emplace(lower(resource.table->name.text()), &resource);
  std::vector<std::vector<Reference>> by_child;
  by_child.reserve(draft.resources.size());
  for (DraftResource& child : draft.resources) by_child.push_back(references_of(child, drafted, engine, draft.notes));

  RelationNamer namer;
  for (const auto& siblings : by_child) {
    for (const Reference& reference : siblings) {
      const std::string column = most_specific_column(reference);
      const std::string& parent = reference.parent->name;
      const std::string long_name = fmt::format("{}_{}", column, parent);
      std::string name = without_id(column);
      if (name.empty() || same_ignoring_case(name, parent))
        name = name.empty() && is_ambiguous(reference, siblings) ? long_name : parent;
      namer.add(*reference.child,
                {.target = reference.parent, .match = reference.match, .to_parent = true, .guessed = reference.guessed},
                name, same_ignoring_case(column, parent) ? parent + "_row" : long_name);
    }
  }
  for (const auto& siblings : by_child) {
    for (const Reference& reference : siblings) {
      DraftRelation back{.target = reference.child, .guessed = reference.guessed};
      for (const auto& [from, to] : reference.match) back.match.emplace_back(to, from);
      const std::string column = most_specific_column(reference);
      const std::string long_name =
          fmt::format("{}_by_{}", reference.child->name, without_id(column).empty() ? column : without_id(column));
      namer.add(*reference.parent, std::move(back),
                is_ambiguous(reference, siblings) ? long_name : reference.child->name, long_name);
    }
  }
}

}  // namespace querygate::draft
