#include "check/implication.hpp"

#include <algorithm>

#include "value/json_compare.hpp"

namespace querygate::check {
namespace {

bool same_field(const Field* one, const Field* other) {
  if (!one || !other) return one == other;
  return one->name == other->name && one->json_path == other->json_path && one->type == other->type &&
         one->stored_as == other->stored_as && one->stored_zone.name() == other->stored_zone.name();
}

bool same_hop(const Hop& one, const Hop& other) {
  const auto same_match = [](const Match& a, const Match& b) {
    return same_field(a.from, b.from) && same_field(a.to, b.to);
  };
  return one.target->name == other.target->name && std::ranges::is_permutation(one.matches, other.matches, same_match);
}

bool same_codes(const Enumeration* one, const Enumeration* other) {
  if (!one || !other) return one == other;
  return std::ranges::is_permutation(one->entries, other->entries, [](const auto& a, const auto& b) {
    return a.label == b.label && a.stored == b.stored;
  });
}

bool equivalent(const Rule& one, const Rule& other) { return implies(one, other) && implies(other, one); }

bool same_hop_rules(const Hop& one, const Hop& other) {
  return equivalent(one.scope, other.scope) && one.target->table == other.target->table &&
         one.target->schema == other.target->schema && same_field(one.target->soft_delete, other.target->soft_delete);
}

bool test_implies(const RelationTest& test, const RelationTest& wider) {
  const Relation& one = *test.relation;
  const Relation& other = *wider.relation;
  if (test.through != wider.through || test.quantifier != wider.quantifier || !joins_alike(one, other) ||
      one.with_deleted != other.with_deleted || !equivalent(one.when, other.when) ||
      !same_hop_rules(one.last, other.last) || (one.link && !same_hop_rules(one.first(), other.first()))) {
    return false;
  }
  if (test.through) return implies(one.target().scope, other.target().scope);
  return test.quantifier == Quantifier::none ? implies(wider.inner[0], test.inner[0])
                                             : implies(test.inner[0], wider.inner[0]);
}

bool test_implies(const FieldTest& test, const FieldTest& wider) {
  return same_field(test.field, wider.field) && test.op == wider.op &&
         comparable(test.value) == comparable(wider.value) && same_codes(test.enumeration, wider.enumeration);
}

bool test_implies(const CallerTest& test, const CallerTest& wider) {
  return test.attribute.name == wider.attribute.name && test.attribute.type == wider.attribute.type &&
         test.attribute.list == wider.attribute.list && test.op == wider.op &&
         std::ranges::is_permutation(test.values, wider.values);
}

/// Under `not`, unknown differs from false, so only the same conditions will do.
bool test_implies(const RuleGroup& group, const RuleGroup& wider) {
  const auto same = [](const Rule& a, const Rule& b) {
    const auto* one = std::get_if<RuleGroup>(&a.kind);
    const auto* other = std::get_if<RuleGroup>(&b.kind);
    return one && other ? test_implies(*one, *other) : !one && !other && equivalent(a, b);
  };
  return group.connective == wider.connective && std::ranges::equal(group.rules, wider.rules, same);
}

const RuleGroup* group_of(const Rule& rule, Connective connective) {
  const auto* group = std::get_if<RuleGroup>(&rule.kind);
  return group && group->connective == connective ? group : nullptr;
}

}  // namespace

bool joins_alike(const Relation& one, const Relation& other) {
  return one.link.has_value() == other.link.has_value() && same_hop(one.first(), other.first()) &&
         same_hop(one.last, other.last);
}

bool implies(const Rule& rule, const Rule& wider) {
  const auto is_implied = [&](const Rule& part) { return implies(rule, part); };
  const auto implies_wider = [&](const Rule& part) { return implies(part, wider); };
  if (const auto* all = group_of(wider, Connective::all)) return std::ranges::all_of(all->rules, is_implied);
  if (const auto* any = group_of(rule, Connective::any)) return std::ranges::all_of(any->rules, implies_wider);
  if (const auto* any = group_of(wider, Connective::any); any && std::ranges::any_of(any->rules, is_implied))
    return true;
  if (const auto* all = group_of(rule, Connective::all)) return std::ranges::any_of(all->rules, implies_wider);
  return std::visit(
      Overloaded{[&](RowSecurityTest) { return std::holds_alternative<RowSecurityTest>(wider.kind); },
                 [](const ScopeCallback&) { return false; }, [](const VisibilityCallback&) { return false; },
                 [&]<typename Test>(const Test& test) {
                   const auto* other = std::get_if<Test>(&wider.kind);
                   return other && test_implies(test, *other);
                 }},
      rule.kind);
}

}  // namespace querygate::check
