#include "check/indexes.hpp"

#include "value/text.hpp"

namespace querygate::check {
namespace {

using Columns = std::vector<std::string>;

Columns matched(const Hop& hop, const Field* Match::* side) {
  Columns names;
  for (const Match& match : hop.matches) names.push_back((match.*side)->name.text());
  return names;
}

/// The columns by which a scope finds its rows: those that must equal a caller's value, or a visible row's key.
Columns sought_by(const Rule& rule) {
  Columns names;
  if (const auto* group = std::get_if<RuleGroup>(&rule.kind); group && group->connective != Connective::negation) {
    for (const Rule& part : group->rules) std::ranges::copy(sought_by(part), std::back_inserter(names));
  } else if (const auto* test = std::get_if<FieldTest>(&rule.kind)) {
    const bool of_caller = test->value.is_object() || std::ranges::any_of(test->value.items(), &Json::is_object);
    if (of_caller && (test->op == Operator::equal || test->op == Operator::in) && test->field->json_path.empty())
      names.push_back(test->field->name.text());
  } else if (const auto* link = std::get_if<RelationTest>(&rule.kind); link && link->quantifier == Quantifier::any) {
    names = matched(link->relation->first(), &Match::from);
  }
  return names;
}

/// An index starts with one of the columns, or has only columns that are also `known` before it.
bool is_served(const Indexes& indexes, const Columns& sought, const Columns& known = {}) {
  return std::ranges::any_of(indexes, [&](const Columns& index) {
    const auto first = std::ranges::find_first_of(index, sought);
    return first != index.end() && std::all_of(index.begin(), first, [&](const std::string& name) {
             return std::ranges::count(known, name) > 0;
           });
  });
}

std::string remedy(const Resource& resource, const Columns& columns) {
  return fmt::format("Add an index on {} ({}).", resource.table.text(), join(columns, ", "));
}

}  // namespace

std::vector<Finding> find_unindexed(const Policy& policy, const std::map<const Resource*, Indexes>& large) {
  std::vector<Finding> found;
  for (const Resource& resource : policy.resources) {
    const auto own = large.find(&resource);
    if (const Columns sought = sought_by(resource.scope);
        own != large.end() && !sought.empty() && !is_served(own->second, sought)) {
      found.push_back(
          {"scope_not_indexed", resource.name,
           "No index serves its scope, so a plan may read the whole table. " + remedy(resource, {sought[0]}),
           resource.position});
    }
    for (const Relation& relation : resource.relations) {
      for (const Hop* hop : {relation.link ? &*relation.link : nullptr, &relation.last}) {
        const auto target = hop ? large.find(hop->target) : large.end();
        if (target == large.end()) continue;
        Columns known = sought_by(hop->target->scope);
        if (const auto* test = std::get_if<FieldTest>(&hop->scope.kind)) known.push_back(test->field->name.text());
        if (is_served(target->second, matched(*hop, &Match::to), known)) continue;
        found.push_back({"relation_not_indexed", subject_of(resource, relation.name),
                         "No index serves it, so a plan may read a whole table for each row. " +
                             remedy(*hop->target, matched(*hop, &Match::to)),
                         relation.position});
      }
    }
  }
  return found;
}

}  // namespace querygate::check
