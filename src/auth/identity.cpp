#include "auth/identity.hpp"

#include <algorithm>

#include "value/text.hpp"

namespace querygate::auth {
namespace {

using AttributeNames = std::set<std::string, std::less<>>;

/// Gathers the attributes that a rule looks for in a column. A column with a fixed list of values holds no tenant.
void add_sought_attributes(const Rule& rule, AttributeNames& found) {
  if (const auto* group = std::get_if<RuleGroup>(&rule.kind)) {
    for (const Rule& part : group->rules) add_sought_attributes(part, found);
  } else if (const auto* related = std::get_if<RelationTest>(&rule.kind)) {
    for (const Rule& part : related->inner) add_sought_attributes(part, found);
  } else if (const auto* test = std::get_if<FieldTest>(&rule.kind)) {
    if (test->enumeration || !test->field->members.empty() || (test->op != Operator::equal && test->op != Operator::in))
      return;
    found.insert(test->value["caller"].text());
    for (const Json& item : test->value.items()) found.insert(item["caller"].text());
  }
}

bool names_a_role(std::string_view name) {
  constexpr auto words = std::to_array<std::string_view>({"role", "permission", "privilege", "clearance", "level"});
  return std::ranges::any_of(words, [lowered = lower(name)](std::string_view word) { return contains(lowered, word); });
}

/// Those that choose a tenant's tables, or that the database's row security is told.
void add_source_attributes(const Source& source, AttributeNames& found) {
  for (const std::string& name : attributes_in(source.session.settings)) found.insert(name);
  if (!source.per_caller) return;
  for (const Attribute& attribute : source.per_caller->attributes) found.insert(attribute.name);
}

}  // namespace

std::vector<const Attribute*> identifying_attributes(const Policy& policy) {
  const auto& named = policy.server.identity;
  AttributeNames wanted;
  if (named) {
    wanted.insert(named->begin(), named->end());
  } else {
    for (const Source& source : policy.sources) add_source_attributes(source, wanted);
    for (const Resource& resource : policy.resources) {
      add_sought_attributes(resource.scope, wanted);
      for (const Relation& relation : resource.relations) add_sought_attributes(relation.first().scope, wanted);
    }
  }
  std::vector<const Attribute*> attributes;
  for (const std::string& name : wanted) {
    const Attribute* attribute = name == "id" ? nullptr : policy.attribute(name);
    if (!attribute || attribute->list) continue;
    const bool may_be_tenant = attribute->type != Type::boolean && !is_calendar(attribute->type) && !names_a_role(name);
    if (named || may_be_tenant) attributes.push_back(attribute);
  }
  return attributes;
}

std::vector<const Attribute*> tenant_attributes(const Policy& policy) {
  std::vector<const Attribute*> attributes;
  attributes.reserve(policy.server.tenant_by.size());
  for (const std::string& name : policy.server.tenant_by) attributes.push_back(policy.attribute(name));
  if (!attributes.empty()) return attributes;
  attributes = identifying_attributes(policy);
  // Among several, one may differ for each user, who would then have a tenant's allowance.
  if (attributes.size() != 1) attributes.clear();
  return attributes;
}

std::string key_of(const Caller& caller, std::span<const Attribute* const> attributes) {
  Json parts = Json::array();
  for (const Attribute* attribute : attributes) parts.push(attribute->plain_value(caller));
  return parts.dump();
}

}  // namespace querygate::auth
