#include <algorithm>

#include "policy/loader.hpp"

namespace querygate {
namespace {

/// Whether every dialect can read a column held as `native` as the declared type.
bool can_read_as(const Field& field, Type type) {
  const Native native = field.native;
  const bool numeric = native == Native::integer || native == Native::decimal || native == Native::real8;
  if (field.stored_as != StoredAs::iso) return is_calendar(type) && (numeric || is_textual(native));
  if (type == Type::interval) return field.type == type || numeric || native == Native::untyped;
  if (type == field.type || native == Native::untyped) return true;
  if (type == Type::vector)
    return native == Native::binary || native == Native::json || native == Native::text || native == Native::array;
  if (native == Native::text || native == Native::padded_text) return true;
  if (type == Type::string) return native != Native::binary && native != Native::bits;
  if (type == Type::uuid) return native == Native::binary;
  if (type == Type::date) return native == Native::timestamp;
  return native == Native::integer ? is_numeric(type) || type == Type::boolean
                                   : native == Native::decimal && type == Type::integer;
}

void load_storage(Field& field, const Setting& setting, const Capabilities& engine) {
  const auto declared = setting["type"].word(WordSet<Type>::all() - WordSet{Type::binary, Type::untyped});
  const Type type = declared.value_or(field.type);
  field.stored_as = setting["stored_as"].word<StoredAs>().value_or(StoredAs::iso);
  // A loosely typed date column holds numbers as readily as text.
  if (engine.has_loose_types && is_calendar(field.type) && field.stored_as != StoredAs::iso)
    field.native = Native::integer;
  const bool raises = !engine.reads_json_as_text && field.type == Type::json && type == Type::string;
  if (!is_json_member(field) ? raises || !can_read_as(field, type) : type == Type::vector || setting["stored_as"]) {
    setting[setting["stored_as"] ? "stored_as" : "type"].fail(
        "type_does_not_fit",
        fmt::format("A column of type {} cannot be read as {} this way. A date held as a number needs both type "
                    "and stored_as; for other conversions, point the resource at a view.",
                    spell(field.type), spell(type)));
  }
  if (type != field.type) field.members.clear();
  field.type = type;
  if (const Setting places = setting["minor_units"]) {
    field.minor_units = static_cast<int>(places.count(2, 1, 9));
    const bool is_whole = field.native == Native::integer || field.native == Native::decimal;
    if (!is_whole || !is_numeric(type) || declared == Type::integer || setting["enum"] ||
        (engine.has_fixed_decimals && field.digits + field.scale > 28))
      places.fail("type_does_not_fit",
                  "minor_units is for an integer or decimal column without an enum, and gives a number.");
    field.type = Type::number;
    field.scale += field.minor_units;
  }
  if (const Setting zone = setting["stored_zone"]) {
    const auto found = Zone::find(zone.text());
    if (!found) zone.fail("invalid_value", Zone::expectation());
    if (type != Type::datetime || field.native == Native::timestamptz || field.stored_as != StoredAs::iso) {
      zone.fail("type_does_not_fit", "stored_zone is for a datetime that is stored without a zone.");
    }
    field.stored_zone = found.value_or(Zone());
  }
}

Field* own_field(Resource& resource, const Setting& setting, const Capabilities& engine) {
  const Setting from = setting["from"];
  const Field* found = find_field(resource, from.text(setting.key()), from ? from : setting);
  if (!found) return nullptr;
  if (!from && !setting["path"]) {
    if (resource.listing_of(found)) setting.fail_at_key("duplicate_key", "This column is already listed.");
    return &*std::ranges::find_if(resource.fields, [&](const Field& each) { return &each == found; });
  }
  const std::vector<std::string> keys = setting["path"].texts();
  Field member = struct_member(*found, keys).value_or(json_member(*found, keys));
  if (!from || member.json_path.empty() || !std::ranges::all_of(member.json_path, is_plain_json_key)) {
    setting.fail("invalid_value",
                 "A JSON field needs from, the column, and path, a list of keys without quotes or backslashes.");
    return nullptr;
  }
  const bool is_struct = found->native == Native::array && engine.has_structs;
  if (found->native != Native::json && found->native != Native::text && found->native != Native::untyped &&
      !is_struct) {
    from.fail("type_does_not_fit", fmt::format("{} holds neither JSON nor text.", quote(found->name.text())));
  }
  return &resource.fields.emplace_back(std::move(member));
}

std::optional<Enumeration> load_enumeration(const Setting& setting, Type type,
                                            const std::vector<std::string>& members) {
  Enumeration enumeration{.labelled = setting.json().is_object(), .order = members};
  if (!setting) {
    for (const std::string& member : members) enumeration.entries.push_back({member, member});
    return members.empty() ? std::nullopt : std::optional(enumeration);
  }
  for (const Setting& item : enumeration.labelled ? setting.entries() : setting.items()) {
    const auto stored = convert(item.json(), type);
    const std::string& text = item.json().text();
    if (!stored) {
      item.fail("invalid_value", fmt::format("Expected an enum value of the column's type, {}.", spell(type)));
      item.blame_schema();
    } else if (!members.empty() && std::ranges::count(members, text) == 0) {
      item.fail("invalid_value", fmt::format("The database's enum has only: {}.", join(members, ", ")),
                suggest(text, members));
      item.blame_schema();
    } else if (std::ranges::count(enumeration.entries, *stored, &Enumeration::Entry::stored) > 0) {
      item.fail("invalid_value", "This value is already in the enum.");
    } else if (enumeration.labelled) {
      enumeration.entries.push_back({item.key(), *stored});
    } else {
      enumeration.entries.push_back({type == Type::string ? Json(text) : item.json(), *stored});
    }
  }
  if (setting.json().items().empty() && setting.json().members().empty() && !setting.json().is_scalar()) {
    setting.fail("invalid_value", "An enum needs at least one value.");
  }
  return enumeration;
}

Column describe_column(Loader& loader, const Resource& resource, const Setting& setting) {
  Column column{.name = setting["as"].text(setting.key()),
                .description = std::string(trim(setting["description"].text())),
                .unit = setting["unit"].text(),
                .visibility = load_visibility(loader, setting["visible_when"]),
                .position = setting.position()};
  const Setting& place = setting["as"] ? setting["as"] : setting;
  if (!is_column_name(column.name)) {
    place.fail_at_key("invalid_name",
                      "An exposed name has 1 to 128 characters and no dot. Give the column another with as.");
  } else if (resource.column(column.name)) {
    place.fail_at_key("duplicate_key", fmt::format("Another column is already exposed as {}.", quote(column.name)));
  }
  if (const Setting unit = setting["unit_column"]) {
    const Column* listed = resource.column(unit.text());
    column.unit_field =
        depend_on(listed && listed->field ? listed->field : find_field(resource, unit.text(), unit), unit);
  }
  return column;
}

void add_column(Resource& resource, Column column) {
  const Column& added = resource.columns.emplace_back(std::move(column));
  resource.columns_vary = resource.columns_vary || !added.visibility.empty() || !added.variants.empty();
  resource.conceals = resource.conceals || added.conceals_from_some();
  resource.all_columns.push_back(added.variants.empty() ? &added : added.variants.data());
}

/// A relation that some caller cannot see does not count, or the grants of its column would give it away.
bool is_key(const Policy& policy, const Resource& resource, const Field* field, const Setting& relations) {
  const auto hideable = [&](const Json& name) {
    const Resource* target = policy.resource(name.text());
    return target && !target->visibility.empty();
  };
  const auto names_it = [&](const Json::Member& member) {
    const Json& relation = member.value;
    return (relation["match"].find(field->name.text()) || relation["via"]["from"].find(field->name.text())) &&
           !relation.find("visible_when") && !hideable(relation["resource"]) && !hideable(relation["via"]["resource"]);
  };
  return field->refers || std::ranges::count(resource.key, field) > 0 ||
         std::ranges::any_of(relations.json().members(), names_it);
}

void load_vector(const Loader& loader, Column& column, const Setting& setting) {
  if (column.type != Type::vector) {
    if (setting["dimensions"] || setting["embedder"])
      setting.fail("type_does_not_fit", "dimensions and embedder need type: vector.");
    return;
  }
  column.dimensions = static_cast<std::size_t>(setting["dimensions"].required().count(1, 1, 16'000));
  column.embedder = setting["embedder"].text("default");
  if (!find_named(loader.policy.embedders, column.embedder)) {
    setting["embedder"].fail("unknown_name", fmt::format("Declare {} under embedders.", quote(column.embedder)),
                             suggest(column.embedder, names_of(loader.policy.embedders)));
  }
}

/// A segment's `term` is a condition. It is false where that is unknown, so that its rows and the others add up.
void load_term(Loader& loader, Resource& resource, Column column, const Setting& setting, const Setting& term) {
  if (!term.required()) return;
  column.term =
      syntax::parse_policy_term(column.is_segment ? Json::array({"if", term.json(), true, false}) : term.json());
  auto facts = loader.services.check_term(loader.policy, resource, *column.term);
  if (!facts) {
    column.term->paths.point_at_sent(facts.error());
    for (Issue& issue : facts.error()) {
      if (column.is_segment) issue.path.erase(0, std::string_view("1.").size());
      term.adopt(std::move(issue));
    }
    return;
  }
  if (facts->aggregated != column.is_measure) {
    term.fail("invalid_value",
              column.is_measure ? "A measure is an aggregate. A term about one row goes under computed."
                                : "A computed column or a segment is about one row. An aggregate goes under measures.");
  }
  column.type = facts->type;
  column.unlisted_inputs = std::move(facts->unlisted_inputs);
  column.visibility.insert(column.visibility.end(), facts->visibility.begin(), facts->visibility.end());
  column.enumeration = load_enumeration(setting["enum"], column.type, {});
  column.synonyms = load_synonyms(loader, setting["synonyms"], &column);
  load_grants(loader, column, setting, Grants::fitting(column.type), resource.open);
  if (column.is_segment) {
    column.grants.operators = column.grants.operators | WordSet{Operator::equal, Operator::not_equal};
    column.grants.groupable = true;
  }
  guard_term(loader, column, facts->concealed_reads, term);
  add_column(resource, std::move(column));
}

}  // namespace

void load_columns(Loader& loader, Resource& resource, const Setting& resource_setting) {
  for (const Setting& setting : loader.open_entries(resource_setting["columns"])) {
    setting.allow({"as",           "description",  "unit",         "unit_column", "type",
                   "enum",         "stored_as",    "stored_zone",  "from",        "path",
                   "open",         "grants",       "selectable",   "filterable",  "sortable",
                   "groupable",    "groupable_by", "aggregatable", "computable",  "redact",
                   "visible_when", "dimensions",   "embedder",     "mask",        "filter_values",
                   "variants",     "minor_units",  "any_key",      "synonyms"});
    Field* field = own_field(resource, setting, loader.policy.engine_of(resource));
    if (!field) continue;
    load_storage(*field, setting, loader.policy.engine_of(resource));
    Column column = describe_column(loader, resource, setting);
    column.field = field;
    column.type = field->type;
    column.enumeration = load_enumeration(setting["enum"], field->type, field->members);
    column.synonyms = load_synonyms(loader, setting["synonyms"], &column);
    column.redacted = setting["redact"].flag(is_secret_name(column.name) || is_secret_name(field->name.text()) ||
                                             std::ranges::any_of(field->json_path, is_secret_name));
    if (setting["redact"] && !column.redacted) loader.declared_harmless.insert(field);
    load_vector(loader, column, setting);
    const bool summable = !column.enumeration && !is_key(loader.policy, resource, field, resource_setting["relations"]);
    const bool ordered =
        field->type == Type::interval || (field->native != Native::interval && field->native != Native::unknown);
    Grants fitting = Grants::fitting(column.type, summable, ordered);
    if (column.enumeration && column.enumeration->labelled) fitting.operators = fitting.operators - pattern_tests;
    if (setting.json().find("variants")) {
      load_variants(loader, column, setting, fitting, resource.open);
    } else {
      load_grants(loader, column, setting, fitting, resource.open);
    }
    add_column(resource, std::move(column));
  }
}

void load_terms(Loader& loader, Resource& resource, const Setting& resource_setting) {
  for (const Setting& setting : loader.open_entries(resource_setting["computed"])) {
    setting.allow({"term", "description", "unit", "unit_column", "enum", "open", "grants", "selectable", "filterable",
                   "sortable", "groupable", "groupable_by", "aggregatable", "computable", "filter_values",
                   "visible_when", "synonyms"});
    load_term(loader, resource, describe_column(loader, resource, setting), setting, setting["term"]);
  }
  for (const Setting& entry : loader.open_entries(resource_setting["segments"])) {
    const bool is_described = entry.json().find("condition") != nullptr;
    if (is_described) entry.allow({"condition", "description", "visible_when", "synonyms"});
    const Json no_settings = Json::object();
    const Setting setting = is_described ? entry : entry.replaced_by(no_settings);
    Column column = describe_column(loader, resource, setting);
    column.is_segment = true;
    load_term(loader, resource, std::move(column), setting, is_described ? entry["condition"] : entry);
  }
  for (const Setting& setting : loader.open_entries(resource_setting["measures"])) {
    setting.allow({"term", "description", "unit", "visible_when", "synonyms"});
    Column column = describe_column(loader, resource, setting);
    column.is_measure = true;
    load_term(loader, resource, std::move(column), setting, setting["term"]);
  }
}

}  // namespace querygate
