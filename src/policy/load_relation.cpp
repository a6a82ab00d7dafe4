#include "policy/loader.hpp"

namespace querygate {
namespace {

std::optional<Hop> load_hop(const Loader& loader, const Resource& from, const Setting& target_name,
                            const Setting& matches) {
  const Policy& policy = loader.policy;
  Hop hop{.target = policy.resource(target_name.required().text())};
  if (!hop.target && target_name) target_name.fail_unknown("resource", names_of(policy.resources));
  if (!hop.target || hop.target->fields.empty()) return std::nullopt;
  if (hop.target->source != from.source) target_name.fail("invalid_value", "A relation cannot lead to another source.");
  if (matches.json().members().empty()) {
    matches.fail("missing_key", fmt::format("{} maps the columns of {} to those of {}, such as {{id: invoice_id}}.",
                                            matches.key(), from.name, hop.target->name));
    return std::nullopt;
  }
  for (const Setting& pair : matches.entries()) {
    const Match match{depend_on(find_field(from, pair.key(), pair), pair),
                      depend_on(find_field(*hop.target, pair.text(), pair), pair)};
    if (!match.from || !match.to) return std::nullopt;
    const bool comparable = match.from->type == match.to->type ||
                            (is_numeric(match.from->type) && is_numeric(match.to->type)) ||
                            share_stored_text(*match.from, *match.to);
    if (!comparable && !policy.engine_of(from).has_loose_types) {
      pair.fail("type_does_not_fit",
                fmt::format("A column of type {} cannot match one of type {}. Give one of them the other's type.",
                            spell(match.from->type), spell(match.to->type)));
    }
    hop.matches.push_back(match);
  }
  return hop;
}

}  // namespace

void load_relations(Loader& loader, Resource& resource, const Setting& relations) {
  for (const Setting& setting : loader.open_entries(relations)) {
    setting.allow({"resource", "description", "many", "match", "via", "scope", "when", "with_deleted", "visible_when"});
    if (!is_resource_name(setting.key()) || setting.key() == "pivot") {
      setting.fail_at_key("invalid_name", "A relation's name has letters, digits, _ and - only, and is not pivot.");
    }
    const Setting via = setting["via"];
    Relation relation{.name = setting.key(),
                      .description = std::string(trim(setting["description"].text())),
                      .source = &resource,
                      .many = setting["many"].flag(static_cast<bool>(via)),
                      .with_deleted = setting["with_deleted"].flag(false),
                      .visibility = load_visibility(loader, setting["visible_when"]),
                      .position = setting.position()};
    if (via) {
      via.allow({"resource", "from", "to", "scope"});
      if (setting["match"]) setting["match"].fail_at_key("invalid_value", "Give match or via, not both.");
      relation.link = load_hop(loader, resource, via["resource"], via["from"]);
      if (!relation.link) continue;
    }
    auto last = load_hop(loader, relation.link ? *relation.link->target : resource, setting["resource"],
                         via ? via["to"] : setting["match"]);
    if (!last) continue;
    relation.last = *std::move(last);
    guard_matches(loader, relation);
    resource.all_relations.push_back(&resource.relations.emplace_back(std::move(relation)));
  }
}

void load_relation_rules(Loader& loader, Resource& resource, const Setting& relations) {
  for (Relation& relation : resource.relations) {
    const Setting setting = relations[relation.name];
    const auto load = [&](const Resource& on, const Setting& parent, std::string_view key) {
      // A key left empty may have lost its rule to a slip of indentation.
      const Setting rule = parent[key];
      return parent.json().find(key) ? load_scope(loader, on, rule.required("Give a rule, or remove the key."))
                                     : Rule();
    };
    relation.when = load(resource, setting, "when");
    relation.last.scope = load(relation.target(), setting, "scope");
    if (relation.link) relation.link->scope = load(*relation.link->target, setting["via"], "scope");
  }
}

}  // namespace querygate
