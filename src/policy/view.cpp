#include "policy/view.hpp"

#include <algorithm>

namespace querygate {

View::View(const Policy& policy, std::string outcomes)
    : policy_(&policy), outcomes_(std::move(outcomes)), complete_(outcomes_.find('0') == std::string::npos) {
  for (const NamedTool& tool : policy.tools) {
    if (sees(tool.visibility)) tools_.push_back(&tool);
  }
  if (complete_) return;
  entries_.resize(policy.resources.size());
  for (const Resource& resource : policy.resources) {
    if (!sees(resource.visibility)) continue;
    if (resource.root) roots_.push_back(&resource);
    Entry& entry = entries_[resource.index];
    entry.whole = !resource.columns_vary;
    if (!entry.whole) {
      std::ranges::copy_if(resource.all_columns, std::back_inserter(entry.columns),
                           [&](const Column* column) { return sees(column->visibility); });
    }
    for (const Relation& relation : resource.relations) {
      if (sees(relation.visibility) && sees(relation.first().target->visibility) &&
          sees(relation.target().visibility)) {
        entry.relations.push_back(&relation);
      }
    }
  }
}

const std::vector<const Column*>& View::columns(const Resource& of) const {
  return complete_ || entries_[of.index].whole ? of.all_columns : entries_[of.index].columns;
}

const std::vector<const Relation*>& View::relations(const Resource& of) const {
  return complete_ ? of.all_relations : entries_[of.index].relations;
}

bool View::sees(const Visibility& visibility) const {
  return std::ranges::all_of(visibility, [&](std::size_t rule) { return outcomes_[rule] == '1'; });
}

const Resource* View::root(std::string_view name) const {
  const Resource* resource = policy_->resource(name);
  return resource && resource->root && sees(resource->visibility) ? resource : nullptr;
}

const Column* View::column(const Resource& of, std::string_view name) const {
  const auto found = std::ranges::find(columns(of), name, &Column::name);
  return found == columns(of).end() ? nullptr : *found;
}

const Relation* View::relation(const Resource& of, std::string_view name) const {
  const auto found = std::ranges::find(relations(of), name, &Relation::name);
  return found == relations(of).end() ? nullptr : *found;
}

const Resource* find_offered(const View& view, const Offer& offer, std::string_view name) {
  return !offer || std::ranges::count(*offer, name) > 0 ? view.root(name) : nullptr;
}

std::vector<const Resource*> offered(const View& view, const Offer& offer) {
  std::vector<const Resource*> roots = view.roots();
  if (offer) std::erase_if(roots, [&](const Resource* root) { return std::ranges::count(*offer, root->name) == 0; });
  return roots;
}

std::shared_ptr<const View> ViewCache::of(const Caller& caller) const {
  std::string outcomes;
  for (const Rule& rule : policy_->visibility_rules) outcomes += shows(rule, caller).value_or(false) ? '1' : '0';
  const std::scoped_lock lock(mutex_);
  if (const auto* known = views_.find(outcomes)) return *known;
  return views_.put(outcomes, std::make_shared<const View>(*policy_, outcomes));
}

}  // namespace querygate
