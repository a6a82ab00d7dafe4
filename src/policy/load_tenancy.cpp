#include <algorithm>

#include "policy/loader.hpp"

// A source's `session` and `per_caller`.
namespace querygate {
namespace {

/// A default may not choose the tenant, so an attribute that has one is refused here.
const Attribute* tenant_attribute(const Policy& policy, const std::string& name, const Setting& place) {
  const Attribute* attribute = policy.attribute(name);
  if (!attribute) {
    place.fail("unknown_name", fmt::format("Declare {} under caller first.", quote(name)),
               suggest(name, names_of(policy.attributes)));
  } else if (!attribute->fallback.is_null()) {
    place.fail("invalid_value",
               fmt::format("The claim for {} has a default, and a default may not choose the tenant.", quote(name)));
  }
  return attribute;
}

Json load_session_value(const Policy& policy, const Setting& setting) {
  if (setting.json().find("caller")) {
    setting.allow({"caller"});
    const std::string name = setting["caller"].required().text();
    tenant_attribute(policy, name, setting["caller"]);
    return Json::object({{"caller", name}});
  }
  if (setting.json().is_string()) return setting.text();
  Json value = setting.required().json();
  if (value.is_object()) {
    for (const Setting& entry : setting.entries()) value.set(entry.key(), load_session_value(policy, entry));
  } else if (value.is_array()) {
    std::ranges::transform(setting.items(), value.edit_items().begin(),
                           [&](const Setting& item) { return load_session_value(policy, item); });
  }
  return value;
}

Session load_session(const Policy& policy, const Source& source, const Setting& setting) {
  setting.allow({"role", "settings"});
  if (source.engine != &no_engine && !source.engine->has_row_security)
    setting.fail_at_key("invalid_value", fmt::format("{} has no row security for a session.", source.engine->name));
  Session session{.role = setting["role"].text()};
  if (setting["role"] && (session.role.empty() || session.role == "none"))
    setting["role"].fail("invalid_value", "Expected the name of a role. To keep the account's own, leave role out.");
  for (const Setting& entry : setting["settings"].entries()) {
    const auto parts = split(entry.key(), '.');
    // A name without a dot is one of the server's own, such as `role` or `search_path`.
    if (parts.size() < 2 || !std::ranges::all_of(parts, is_word))
      entry.fail_at_key("invalid_name", "Expected the name of a custom setting, such as app.tenant_id.");
    session.settings.set(entry.key(), load_session_value(policy, entry));
  }
  return session;
}

void load_pattern(const Policy& policy, PerCaller& made, const Setting& setting) {
  made.pattern = setting.text();
  const auto pieces = split(made.pattern, '{');
  made.texts.emplace_back(pieces[0]);
  for (const std::string_view piece : std::span(pieces).subspan(1)) {
    const auto sides = split(piece, '}');
    if (sides.size() != 2) break;
    const Attribute* attribute = tenant_attribute(policy, std::string(sides[0]), setting);
    if (!attribute) return;
    if (attribute->list || !WordSet{Type::string, Type::integer, Type::uuid}.has(attribute->type))
      setting.fail("invalid_value", fmt::format("{} is not one string, integer or uuid.", quote(attribute->name)));
    if (!made.attributes.empty() && std::ranges::all_of(made.texts.back(), is_digit))
      setting.fail("invalid_value", "Put a separator, such as _, between two attributes.");
    made.attributes.push_back(*attribute);
    made.texts.emplace_back(sides[1]);
  }
  if (made.attributes.empty() || made.texts.size() != pieces.size() || contains(pieces[0], "}"))
    setting.fail("invalid_value",
                 "Expected a name with a caller's attribute in braces, such as \"tenant_{tenant_id}\".");
}

void load_sample_caller(PerCaller& made, const Setting& sample) {
  Caller caller;
  for (const Setting& entry : sample.required("It is the caller whose tables the policy is checked against.").entries())
    caller.set(entry.key(), entry.text());
  if (!sample || made.attributes.empty()) return;
  const auto name = made.name_for(caller);
  if (name) made.sample = *name;
  if (!name) {
    sample.fail("invalid_value", name.error().detail);
  } else if (made.is_reserved(*name)) {
    sample.fail("invalid_value",
                fmt::format("{} cannot be the sample's: it is under except, or a resource names it as its schema, "
                            "which shares it with every tenant. A tenant's own table has no schema key.",
                            quote(made.sample)));
  }
}

PerCaller load_per_caller(const Policy& policy, const Source& source, const Setting& setting,
                          const Setting& resources) {
  setting.allow({"schema", "database", "sample", "except"});
  const Capabilities& engine = *source.engine;
  const Setting named = setting[setting["database"] ? "database" : "schema"];
  PerCaller made{.except = setting["except"].texts()};
  if (setting["database"] && !engine.schemas_are_databases) made.kind = PerCaller::Kind::database;
  if (!named || (setting["database"] && setting["schema"])) {
    setting.fail("invalid_value", "Give exactly one of schema and database.");
    return made;
  }
  const bool by_schema = made.kind == PerCaller::Kind::schema;
  if (&engine != &no_engine && (by_schema ? engine.is_file : !engine.is_file && !engine.has_other_databases)) {
    named.fail_at_key("invalid_value", fmt::format("On {}, tenants are told apart by {}.", engine.name,
                                                   by_schema ? "database, which is a file" : "schema"));
  }
  for (const Setting& resource : by_schema ? resources.entries() : std::vector<Setting>()) {
    const std::string schema = resource["schema"].text();
    if (!schema.empty() && !made.is_reserved(schema)) made.shared.push_back(schema);
  }
  load_pattern(policy, made, named);
  load_sample_caller(made, setting["sample"]);
  return made;
}

}  // namespace

void load_tenancy(Loader& loader, const Setting& root) {
  for (Source& source : loader.policy.sources) {
    const Setting setting = root["sources"] ? root["sources"][source.name] : root["source"];
    if (setting["session"]) source.session = load_session(loader.policy, source, setting["session"]);
    if (!setting["per_caller"]) continue;
    source.per_caller = load_per_caller(loader.policy, source, setting["per_caller"], root["resources"]);
    source.tenant = source.per_caller->sample;
  }
}

Result<Source> load_one_source(const Document& document, const Json& source, const LoadServices& services) {
  const Json needed = Json::object(
      {{"source", source}, {"caller", document.root["caller"]}, {"resources", document.root["resources"]}});
  std::vector<Issue> issues;
  const Setting root = Setting(needed, issues).with_variables();
  Policy policy;
  Loader loader{policy, document, services};
  load_sources(loader, root);
  load_settings(loader, root);
  load_tenancy(loader, root);
  if (!issues.empty()) return invalid_policy(document, std::move(issues));
  return policy.sources[0];
}

}  // namespace querygate
