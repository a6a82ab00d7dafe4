#include "policy/view.hpp"

#include <algorithm>

#include "policy/variants.hpp"
#include "value/letters.hpp"
#include "value/suggest.hpp"

namespace querygate {

View::View(const Policy& policy, std::string outcomes)
    : policy_(&policy),
      outcomes_(std::move(outcomes)),
      complete_(outcomes_.find('0') == std::string::npos),
      entries_(complete_ ? 0 : policy.resources.size()),
      usable_(policy.tools.size() + policy.knowledge.size()) {
  for (const NamedTool& tool : policy.tools) {
    if (sees(tool.visibility)) tools_.push_back(&tool);
  }
}

View View::complete(const Policy& policy, const Visibility& failing) {
  std::string outcomes(policy.visibility_rules.size(), '1');
  for (const std::size_t rule : failing) outcomes[rule] = '0';
  return {policy, std::move(outcomes)};
}

const std::vector<const Resource*>& View::roots() const {
  if (complete_) return policy_->all_roots;
  std::call_once(roots_listed_, [&] {
    std::vector<const Resource*> seen = policy_->all_roots;
    std::erase_if(seen, [&](const Resource* root) { return !sees(root->visibility); });
    roots_ = std::move(seen);
  });
  return roots_;
}

const View::Entry& View::entry(const Resource& of) const {
  std::atomic<const Entry*>& slot = entries_[of.index];
  if (const Entry* known = slot) return *known;
  const std::scoped_lock lock(making_);
  if (const Entry* known = slot) return *known;
  Entry made;
  if (sees(of.visibility)) {
    made.relations = of.all_relations;
    for (const Column& column : of.columns) {
      if (const Column* form = form_of(column)) made.columns.push_back(form);
    }
  }
  std::erase_if(made.relations, [&](const Relation* relation) {
    return !sees(relation->visibility) || !sees(relation->first().target->visibility) ||
           !sees(relation->target().visibility);
  });
  slot = &made_.emplace_back(std::move(made));
  return made_.back();
}

const std::vector<const Column*>& View::columns(const Resource& of) const {
  return complete_ || (!of.columns_vary && sees(of.visibility)) ? of.all_columns : entry(of).columns;
}

const std::vector<const Relation*>& View::relations(const Resource& of) const {
  return complete_ ? of.all_relations : entry(of).relations;
}

bool View::sees(const Visibility& visibility) const {
  return std::ranges::all_of(visibility, [&](std::size_t rule) { return outcomes_[rule] == '1'; });
}

const Column* View::form_of(const Column& column) const {
  if (!sees(column.visibility)) return nullptr;
  if (column.variants.empty()) return &column;
  const auto found = std::ranges::find_if(column.variants, [&](const Column& variant) { return sees(variant.when); });
  return found == column.variants.end() ? nullptr : &*found;
}

bool View::conceals(const Resource& of, const Field* field) const {
  const Column* listed = of.conceals ? of.listing_of(field) : nullptr;
  if (!listed || !listed->conceals_from_some()) return false;
  const Column* form = form_of(*listed);
  return !form || !is_whole(*form);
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

bool View::can_use(const NamedTool& tool, const std::function<bool()>& binds) const {
  std::atomic<Usable>& known = usable_[static_cast<std::size_t>(&tool - policy_->tools.data())];
  if (known == Usable::unknown) known = binds() ? Usable::yes : Usable::no;
  return known == Usable::yes;
}

bool View::can_use(const Knowledge& item, const std::function<bool()>& binds) const {
  std::atomic<Usable>& known = usable_[policy_->tools.size() + item.index];
  if (known != Usable::unknown) return known == Usable::yes;
  const auto sees_one = [&](const std::vector<Named>& alike) {
    return std::ranges::any_of(alike, [&](const Named& named) { return sees(named); });
  };
  const bool usable = sees(item.visibility) && (!item.subject.resource || sees(item.subject)) &&
                      std::ranges::all_of(item.mentions, sees_one) && (item.plan.is_null() || binds());
  known = usable ? Usable::yes : Usable::no;
  return usable;
}

bool View::sees(const Named& named) const {
  if (!named.resource || !sees(named.resource->visibility)) return false;
  if (named.relation) return relation(*named.resource, named.relation->name) != nullptr;
  return !named.column || form_of(*named.column) != nullptr;
}

std::vector<const Synonym*> View::synonyms(const Resource& resource) const {
  std::vector<const Synonym*> seen;
  for (const Synonym& synonym : resource.synonyms) {
    if (sees(synonym.visibility)) seen.push_back(&synonym);
  }
  return seen;
}

std::vector<const Synonym*> View::synonyms(const Column& column) const {
  const bool knows_values = column.shows_values() || (column.enumeration && !column.redacted);
  std::vector<const Synonym*> seen;
  for (const Synonym& synonym : column.synonyms) {
    if (sees(synonym.visibility) && (knows_values || synonym.value.is_null())) seen.push_back(&synonym);
  }
  return seen;
}

std::string suggest_resource(const View& view, const Offer& offer, std::string_view name) {
  const std::vector<const Resource*> roots = offered(view, offer);
  for (const Resource* root : roots) {
    for (const Synonym* synonym : view.synonyms(*root)) {
      if (same_words(synonym->word, name)) return root->name;
    }
  }
  return suggest(name, names_of(roots));
}

const Resource* find_offered(const View& view, const Offer& offer, std::string_view name) {
  return !offer || std::ranges::count(*offer, name) > 0 ? view.root(name) : nullptr;
}

const Resource* find_offered_in_any_case(const View& view, const Offer& offer, std::string_view name) {
  const Resource* exact = find_offered(view, offer, name);
  return exact ? exact : find_offered(view, offer, name_meant(name, names_of(offered(view, offer))));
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
