#include <algorithm>
#include <map>
#include <set>

#include "draft/draft.hpp"
#include "querygate/policy_builder.hpp"

// Scopes each table that has no tenant column through its owners: the rows that its foreign keys point to.
namespace querygate::draft {
namespace {

using Links = std::vector<const DraftRelation*>;

/// Each link of a chain is a subquery in every statement, and the SQL of a plan is bounded.
struct ScopeCost {
  static constexpr int most_depth = 6;
  static constexpr int most_tables = 200;
  int depth = 0;
  int tables = 0;
};

bool is_optional(const DraftRelation& link) {
  return std::ranges::any_of(link.match, [](const auto& pair) { return pair.first->nullable; });
}

Links links_to_parents(const DraftResource& resource) {
  Links links;
  for (const DraftRelation& relation : resource.relations) {
    if (relation.to_parent && !relation.many && relation.target != &resource) links.push_back(&relation);
  }
  return links;
}

/// At least one link is set, and each that is set leads to a visible row.
Json scope_through(const Links& owners) {
  if (owners.size() == 1) return rule::through(owners[0]->name);
  Json::Array some_is_set;
  Json::Array parts;
  for (const DraftRelation* owner : owners) {
    Json::Array set;
    Json::Array unset_or_visible;
    for (const auto& [own, theirs] : owner->match) {
      if (!own->nullable) continue;
      set.push_back(Json::object({{"column", own->name.text()}, {"operator", "is_not_null"}}));
      unset_or_visible.push_back(Json::object({{"column", own->name.text()}, {"operator", "is_null"}}));
    }
    some_is_set.push_back(set.size() == 1 ? set[0] : rule::all_of(set));
    unset_or_visible.push_back(rule::through(owner->name));
    parts.push_back(rule::any_of(std::move(unset_or_visible)));
  }
  parts.insert(parts.begin(), rule::any_of(std::move(some_is_set)));
  return rule::all_of(std::move(parts));
}

/// A table inherits only from those that were scoped before it, so no cycle can form.
class Inheritance {
 public:
  Inheritance(Draft& draft, ResourceTest spared) : draft_(&draft), spared_(std::move(spared)) {}

  bool over_required_links() {
    std::vector<OwnedTable> tables;
    for (DraftResource& resource : draft_->resources) {
      if (!resource.scope.is_null() || (spared_ && spared_(resource))) continue;
      const Links links = links_to_parents(resource);
      const auto owner = std::ranges::find_if(links, [&](const DraftRelation* link) {
        return !is_optional(*link) && !link->target->scope.is_null() && is_small_enough({link});
      });
      if (owner != links.end()) tables.push_back({&resource, {*owner}});
    }
    return inherit(tables);
  }

  /// A table waits until all of its owners have their scopes, or else their rows would be lost.
  bool over_optional_links() {
    std::vector<OwnedTable> ready;
    std::vector<OwnedTable> waiting;
    for (DraftResource& resource : draft_->resources) {
      if (!resource.scope.is_null() || (spared_ && spared_(resource))) continue;
      Links owners = links_to_parents(resource);
      std::set<const DraftResource*> seen{&resource};
      const bool waits = std::ranges::any_of(owners, [&](const DraftRelation* link) {
        return link->target->scope.is_null() && leads_to_scope(*link->target, seen, ScopeCost::most_depth);
      });
      std::erase_if(owners, [](const DraftRelation* link) { return link->target->scope.is_null(); });
      if (!owners.empty() && is_small_enough(owners))
        (waits ? waiting : ready).push_back({&resource, std::move(owners)});
    }
    // Tables that own each other would wait for ever, so one goes first.
    if (ready.empty() && !waiting.empty()) ready.push_back(first_to_go(waiting));
    return inherit(ready);
  }

 private:
  struct OwnedTable {
    DraftResource* resource;
    Links owners;
  };

  static bool leads_to_scope(const DraftResource& from, std::set<const DraftResource*>& seen, int links_left) {
    if (!from.scope.is_null()) return true;
    if (links_left == 0 || !seen.insert(&from).second) return false;
    return std::ranges::any_of(links_to_parents(from), [&](const DraftRelation* link) {
      return leads_to_scope(*link->target, seen, links_left - 1);
    });
  }

  /// Prefers a table that another waiting table has as its owner.
  static const OwnedTable& first_to_go(const std::vector<OwnedTable>& waiting) {
    std::set<const DraftResource*> awaited;
    for (const OwnedTable& owned : waiting) {
      for (const DraftRelation* link : links_to_parents(*owned.resource)) awaited.insert(link->target);
    }
    const auto found =
        std::ranges::find_if(waiting, [&](const OwnedTable& owned) { return awaited.contains(owned.resource); });
    return found == waiting.end() ? waiting.front() : *found;
  }

  [[nodiscard]] ScopeCost cost_of(const Links& owners) const {
    ScopeCost cost;
    for (const DraftRelation* owner : owners) {
      const auto known = costs_.find(owner->target);
      const ScopeCost inner = known == costs_.end() ? ScopeCost() : known->second;
      cost = {std::max(cost.depth, inner.depth + 1), cost.tables + inner.tables + 1};
    }
    return cost;
  }

  [[nodiscard]] bool is_small_enough(const Links& owners) const {
    const ScopeCost cost = cost_of(owners);
    return cost.depth <= ScopeCost::most_depth && cost.tables <= ScopeCost::most_tables;
  }

  bool inherit(const std::vector<OwnedTable>& tables) {
    for (const OwnedTable& owned : tables) {
      owned.resource->scope = scope_through(owned.owners);
      costs_[owned.resource] = cost_of(owned.owners);
    }
    return !tables.empty();
  }

  Draft* draft_;
  ResourceTest spared_;
  std::map<const DraftResource*, ScopeCost> costs_;
};

}  // namespace

void inherit_scopes(Draft& draft, const ResourceTest& spared) {
  Inheritance inheritance(draft, spared);
  while (inheritance.over_required_links() || inheritance.over_optional_links()) {
  }
}

}  // namespace querygate::draft
