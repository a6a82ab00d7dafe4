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

Json plain_spelling(const Json& value, Type type) {
  if (const auto uuid = type == Type::uuid ? Uuid::parse(value.text()) : std::nullopt) return uuid->text;
  if (const auto number = type == Type::number ? Decimal::parse(value.text()) : std::nullopt) return number->digits;
  return value.text();
}

}  // namespace

std::vector<const Attribute*> identifying_attributes(const Policy& policy) {
  const auto& named = policy.server.identity;
  AttributeNames wanted;
  if (named) {
    wanted.insert(named->begin(), named->end());
  } else {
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

std::string identity_of(const Caller& caller, std::span<const Attribute* const> attributes) {
  Json parts = Json::array({Json(caller.id())});
  for (const Attribute* attribute : attributes) {
    const Json* value = attribute->of(caller);
    parts.push(value ? plain_spelling(*value, attribute->type) : Json());
  }
  return parts.dump();
}

}  // namespace querygate::auth
