#include <algorithm>

#include "policy/loader.hpp"

// What has become of a table's columns since the gate started, which its catalog alone cannot tell.
namespace querygate {
namespace {

KnownColumn as_known(const Field& field, bool is_new) {
  return {field.name.text(), is_numeric(field.type) ? Type::number : field.type, !field.members.empty(), is_new};
}

/// A name that only changed its case is the same column.
KnownColumn* find_known(std::vector<KnownColumn>& known, const Resource& resource, const std::string& name) {
  if (KnownColumn* exact = find_named(known, name)) return exact;
  const auto renamed = std::ranges::find_if(known, [&](const KnownColumn& each) {
    const auto is_it = [&](const Field& field) { return field.name.text() == each.name; };
    return same_ignoring_case(each.name, name) && std::ranges::none_of(resource.fields, is_it);
  });
  return renamed == known.end() ? nullptr : &*renamed;
}

void compare_columns(std::vector<KnownColumn>& known, Resource& resource) {
  std::set<std::string> present;
  for (Field& field : resource.fields) {
    const KnownColumn now = as_known(field, true);
    KnownColumn* was = find_known(known, resource, now.name);
    if (!was) was = &known.emplace_back(now);
    was->name = now.name;
    if (!was->settled) *was = as_known(field, was->is_new);
    field.is_new = was->is_new;
    field.retyped = was->kind != now.kind || was->is_enum != now.is_enum;
    present.insert(now.name);
  }
  for (const KnownColumn& column : known) {
    if (!column.is_new && !present.contains(column.name)) resource.withheld.push_back(column.name);
  }
}

void withhold_closed(const ClosedParts& closed, Resource& resource, const Setting& setting) {
  for (const char* section : {"columns", "computed", "segments", "measures"}) {
    for (const Setting& entry : setting[section].entries()) {
      if (!closed.contains(entry.path())) continue;
      resource.withheld.push_back(entry.key());
      if (entry["as"]) resource.withheld.push_back(entry["as"].json().text());
    }
  }
}

/// The fields that the conditions of a policy read.
class Dependencies {
 public:
  explicit Dependencies(const Policy& policy) {
    for (const Resource& resource : policy.resources) {
      add(resource.scope, resource);
      fields.insert(resource.soft_delete);
      fields.insert(resource.key.begin(), resource.key.end());
      for (const Column& column : resource.columns) fields.insert(column.unit_field);
      for (const Relation& relation : resource.relations) {
        add(relation.when, resource);
        if (relation.link) add(*relation.link);
        add(relation.last);
      }
    }
  }

  std::set<const Field*> fields;

 private:
  void add(const Hop& hop) {
    for (const Match& match : hop.matches) fields.insert({match.from, match.to});
    add(hop.scope, *hop.target);
  }

  void add(const Rule& rule, const Resource& resource) {
    if (const auto* group = std::get_if<RuleGroup>(&rule.kind)) {
      for (const Rule& part : group->rules) add(part, resource);
    } else if (const auto* related = std::get_if<RelationTest>(&rule.kind)) {
      add(related->inner[0], related->relation->target());
    } else if (const auto* test = std::get_if<FieldTest>(&rule.kind)) {
      fields.insert(test->field);
    } else if (std::holds_alternative<ScopeCallback>(rule.kind)) {
      for (const Field& field : resource.fields) fields.insert(&field);
    }
  }
};

}  // namespace

void recall_columns(Loader& loader, Resource& resource, const Setting& setting) {
  std::vector<KnownColumn>& known = loader.policy.known_columns[resource.name];
  if (known.empty()) {
    for (const Field& field : resource.fields) known.push_back(as_known(field, false));
  } else {
    compare_columns(known, resource);
  }
  if (!loader.policy.closed.empty()) withhold_closed(loader.policy.closed, resource, setting);
}

void settle_columns(Policy& policy) {
  if (policy.closed.empty()) {
    for (auto& [resource, known] : policy.known_columns) {
      for (KnownColumn& column : known) column.settled = true;
    }
    return;
  }
  // Any other column may have the very type that closed a part, and be changed back.
  const Dependencies needed(policy);
  for (const Resource& resource : policy.resources) {
    for (const Field& field : resource.fields) {
      if (needed.fields.contains(&field))
        find_named(policy.known_columns[resource.name], field.name.text())->settled = true;
    }
  }
}

const Field* depend_on(const Field* field, const Setting& place) {
  if (!field || !field->retyped) return field;
  place.fail("type_does_not_fit",
             fmt::format("The column {} has changed its type. If the policy is right for the new type, load it again.",
                         quote(field->name.text())));
  return nullptr;
}

}  // namespace querygate
