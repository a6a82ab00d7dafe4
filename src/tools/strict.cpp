#include "tools/strict.hpp"

#include <algorithm>
#include <functional>

#include "contract/schema.hpp"

namespace querygate::tools {
namespace {

/// Applies `edit` to each schema within one, innermost first. `level` counts the objects and lists down to it.
void edit_schemas(Json& form, const std::function<void(Json&, int level)>& edit, int level = 0) {
  if (form.find("properties") || form.find("items")) ++level;
  for (auto& [key, value] : form.edit_members()) {
    if (key == "items") edit_schemas(value, edit, level);
    if (key == "anyOf") {
      for (Json& alternative : value.edit_items()) edit_schemas(alternative, edit, level);
    }
    if (key == "properties" || key == "$defs") {
      for (auto& member : value.edit_members()) edit_schemas(member.value, edit, level);
    }
  }
  edit(form, level);
}

bool is_required(const Json& object, const std::string& key) {
  return std::ranges::count(object["required"].items(), Json(key)) > 0;
}

/// The measures of a schema that providers put limits on.
struct SchemaSize {
  int levels = 0;
  std::size_t properties = 0;
  std::size_t optional = 0;
  std::size_t unions = 0;
  std::size_t enum_values = 0;
  std::size_t characters = 0;
  /// Of the enums with over 250 values, the one with the most characters.
  std::size_t long_enum_characters = 0;
  bool has_open_object = false;
  bool has_empty_object = false;

  explicit SchemaSize(Json form) {
    edit_schemas(form, [&](const Json& part, int level) { count(part, level); });
  }

 private:
  void count(const Json& part, int level) {
    levels = std::max(levels, level);
    if (part.find("anyOf")) ++unions;
    // A schema without any keyword takes any object too.
    has_open_object = has_open_object || part.members().empty();
    if (part["type"].text() == "object") {
      has_open_object = has_open_object || part["additionalProperties"] != Json(false);
      has_empty_object = has_empty_object || part["properties"].members().empty();
    }
    for (const auto& [key, property] : part["properties"].members()) {
      ++properties;
      characters += key.size();
      if (!is_required(part, key)) ++optional;
    }
    for (const auto& [name, definition] : part["$defs"].members()) characters += name.size();
    std::size_t own = 0;
    for (const Json& value : part["enum"].items()) own += value.text().size();
    characters += own;
    enum_values += part["enum"].items().size();
    if (part["enum"].items().size() > 250) long_enum_characters = std::max(long_enum_characters, own);
  }
};

Json nullable(Json form) {
  const std::string description = form["description"].text();
  form.erase("description");
  Json::Array forms = form.find("anyOf") ? form["anyOf"].items() : Json::Array{form};
  forms.push_back(contract::schema::of_type("null"));
  return contract::schema::described(contract::schema::any_of(std::move(forms)), description);
}

void require_everything(Json& part, int /*level*/) {
  part.erase("minimum");
  part.erase("minItems");
  if (!part.find("properties")) return;
  Json properties = Json::object();
  Json required = Json::array();
  for (const auto& [key, property] : part["properties"].members()) {
    properties.set(key, is_required(part, key) ? property : nullable(property));
    required.push(key);
  }
  part.set("properties", std::move(properties)).set("required", std::move(required));
}

}  // namespace

std::optional<Json> strict_for_openai(const Json& schema) {
  const SchemaSize size(schema);
  if (size.has_open_object || size.levels > 10 || size.properties > 5000 || size.enum_values > 1000 ||
      size.characters > 120'000 || size.long_enum_characters > 15'000) {
    return std::nullopt;
  }
  Json strict = schema;
  edit_schemas(strict, require_everything);
  return strict;
}

bool AnthropicBudget::admit(const Json& schema) {
  const SchemaSize size(schema);
  const bool recursive = schema.find("$defs") != nullptr;
  if (recursive || size.has_open_object || tools_ >= 20 || optional_parameters_ + size.optional > 24 ||
      unions_ + size.unions > 16)
    return false;
  ++tools_;
  optional_parameters_ += size.optional;
  unions_ += size.unions;
  return true;
}

Json portable_form(Json schema) {
  edit_schemas(schema, [](Json& part, int) {
    if (!part["additionalProperties"].is_true()) part.erase("additionalProperties");
  });
  return schema;
}

Json without_awkward_enums(Json schema) {
  const auto is_awkward = [](const Json& label) {
    return label.text().empty() || label.dump() != '"' + label.text() + '"';
  };
  edit_schemas(schema, [&](Json& part, int) {
    if (std::ranges::none_of(part["enum"].items(), is_awkward)) return;
    const std::string& before = part["description"].text();
    part.set("description", before + (before.empty() ? "" : " ") + "One of " + part["enum"].dump()).erase("enum");
  });
  return schema;
}

std::optional<Json> plain_for_gemini(const Json& schema) {
  const SchemaSize size(schema);
  if (size.has_empty_object || size.has_open_object) return std::nullopt;
  return portable_form(schema);
}

}  // namespace querygate::tools
