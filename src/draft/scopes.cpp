#include <algorithm>
#include <map>

#include <fmt/core.h>
#include "draft/draft.hpp"
#include "querygate/policy_builder.hpp"

namespace querygate::draft {
namespace {

using TenantColumns = std::map<const DraftResource*, const Field*>;

bool can_name_tenant(const Field& field) {
  return is_numeric(field.type) || field.type == Type::string || field.type == Type::uuid ||
         field.type == Type::untyped;
}

/// Of the column names that suggest a tenant, prefers one that starts with `tenant`, then the commonest.
std::pair<std::string, TenantColumns> likeliest_tenant(const Draft& draft) {
  std::map<std::string, TenantColumns> candidates;
  for (const DraftResource& resource : draft.resources) {
    for (const Field& field : resource.table->fields) {
      if (looks_like_tenant(field.name.text()) && can_name_tenant(field))
        candidates[snake_case(field.name.text())].emplace(&resource, &field);
    }
  }
  if (candidates.empty()) return {};
  return *std::ranges::max_element(
      candidates, {}, [](const auto& each) { return std::pair(each.first.starts_with("tenant"), each.second.size()); });
}

/// The table of tenants has no tenant column. It is scoped by its key, which the tenant columns point to.
void add_table_of_tenants(TenantColumns& columns) {
  TenantColumns found;
  for (const auto& [resource, field] : columns) {
    for (const DraftRelation& relation : resource->relations) {
      const auto [own, theirs] = relation.match[0];
      if (relation.to_parent && relation.match.size() == 1 && own == field && can_name_tenant(*theirs))
        found.emplace(relation.target, theirs);
    }
  }
  columns.merge(found);
}

/// Every column accepts a string attribute, so that is the type where they disagree.
Type attribute_type(const TenantColumns& columns) {
  const auto type_of = [](const auto& each) { return each.first->reading_of(*each.second).type; };
  // An empty table says nothing of whether its text column holds uuids.
  const auto is_text = [&](const auto& each) { return type_of(each) == Type::uuid || type_of(each) == Type::string; };
  if (std::ranges::all_of(columns, is_text) && std::ranges::any_of(columns, [&](const auto& each) {
        return type_of(each) == Type::uuid && each.second->type == Type::string;
      }))
    return Type::uuid;
  const Type first = columns.begin()->second->type;
  const bool agreed = std::ranges::all_of(columns, [&](const auto& each) { return each.second->type == first; });
  return agreed && first != Type::untyped ? first : Type::string;
}

}  // namespace

void guess_scopes(Draft& draft) {
  auto [attribute, columns] = likeliest_tenant(draft);
  if (scope_by_membership(draft, attribute) || columns.empty()) return;
  add_table_of_tenants(columns);
  draft.caller.set(attribute, spell(attribute_type(columns)));
  for (DraftResource& resource : draft.resources) {
    if (columns.contains(&resource))
      resource.scope = rule::where(columns.at(&resource)->name.text(), "=", rule::caller(attribute));
  }
  inherit_scopes(draft);
}

void name_recurring_scopes(Draft& draft) {
  std::map<std::string, std::vector<DraftResource*>> holders;
  for (DraftResource& resource : draft.resources) {
    if (resource.scope.find("column")) holders[resource.scope.dump()].push_back(&resource);
  }
  NameRegister names;
  for (const auto& [spelling, resources] : holders) {
    if (resources.size() < 2) continue;
    const Json scope = resources[0]->scope;
    const std::string name = names.claim(fmt::format("own_{}", split(scope["value"]["caller"].text(), '_')[0]));
    draft.scopes.set(name, scope);
    for (DraftResource* resource : resources) resource->scope = name;
  }
}

}  // namespace querygate::draft
