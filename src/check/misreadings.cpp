#include "check/misreadings.hpp"

#include <set>

#include "draft/deletion_marks.hpp"

namespace querygate::check {
namespace {

using Fields = std::set<const Field*>;

void add_tested(const Rule& rule, Fields& needed, bool negated = false) {
  if (const auto* group = std::get_if<RuleGroup>(&rule.kind)) {
    for (const Rule& part : group->rules)
      add_tested(part, needed, negated || group->connective == Connective::negation);
  } else if (const auto* related = std::get_if<RelationTest>(&rule.kind)) {
    add_tested(related->inner[0], needed, negated || related->quantifier == Quantifier::none);
  } else if (const auto* test = std::get_if<FieldTest>(&rule.kind);
             test && (negated || test->op != Operator::is_null)) {
    needed.insert(test->field);
  }
}

void add_needed(const Resource& resource, Fields& needed, std::set<std::string>& read_by_terms) {
  add_tested(resource.scope, needed);
  if (const Field* marker = resource.soft_delete; marker && draft::is_flag_type(marker->type)) needed.insert(marker);
  for (const Column& column : resource.columns) {
    needed.insert({column.redacted ? nullptr : column.field, column.unit_field});
    read_by_terms.insert(column.unlisted_inputs.begin(), column.unlisted_inputs.end());
  }
  for (const Relation& relation : resource.relations) {
    add_tested(relation.when, needed);
    for (const Hop* hop : {&relation.first(), &relation.last}) {
      add_tested(hop->scope, needed);
      for (const Match& match : hop->matches) needed.insert({match.from, match.to});
    }
  }
}

}  // namespace

std::vector<Finding> find_misreadings(const Policy& policy) {
  Fields needed;
  std::set<std::string> read_by_terms;
  for (const Resource& resource : policy.resources) add_needed(resource, needed, read_by_terms);
  std::vector<Finding> found;
  for (const Resource& resource : policy.resources) {
    for (const Field& field : resource.fields) {
      if (field.misreading.empty()) continue;
      if (!needed.contains(&field) && !read_by_terms.contains(subject_of(resource, field.name.text()))) continue;
      const Column* listed = resource.listing_of(&field);
      found.push_back({"column_unreadable", "", field.misreading, listed ? listed->position : resource.position});
    }
  }
  return found;
}

}  // namespace querygate::check
