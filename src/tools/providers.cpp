#include "tools/strict.hpp"
#include "tools/tool.hpp"
#include "value/text.hpp"

namespace querygate::tools {
namespace {

/// The lowest limit among providers and hosts. Some refuse a longer description, and others cut it.
constexpr std::size_t max_description_bytes = 1024;

/// Moves the end of a long description into the schema, where no such limit applies.
void fit_description(std::string& description, Json& schema) {
  if (description.size() <= max_description_bytes) return;
  constexpr std::string_view notice = "\nThe schema's description continues this.";
  const std::string_view room = utf8_prefix(description, max_description_bytes - notice.size());
  std::size_t end = room.rfind('\n');
  if (end == std::string_view::npos || end < room.size() / 2) end = std::min(room.rfind(' '), room.size());
  schema.set("description", trim(std::string_view(description).substr(end)));
  description.resize(end);
  description += notice;
}

struct Definition {
  std::string description;
  Json schema;
  bool strict = false;
};

Definition plain_definition(const Tool& tool) {
  Definition made{tool.description, without_awkward_enums(tool.schema)};
  fit_description(made.description, made.schema);
  return made;
}

/// The first candidate that `convert` can make strict, or else the plain definition.
template <typename Convert>
Definition strict_definition(const Tool& tool, Convert convert) {
  for (const Json& candidate : tool.strict_schemas.empty() ? std::vector{tool.schema} : tool.strict_schemas) {
    std::optional<Json> converted = convert(without_awkward_enums(candidate));
    if (!converted) continue;
    Definition made{tool.strict_description.empty() ? tool.description : tool.strict_description, *std::move(converted),
                    true};
    fit_description(made.description, made.schema);
    return made;
  }
  return plain_definition(tool);
}

Json annotations_of(const Tool& tool) {
  if (tool.writes_file)
    return Json::object({{"readOnlyHint", false}, {"destructiveHint", false}, {"openWorldHint", false}});
  return Json::object({{"readOnlyHint", true}, {"idempotentHint", true}, {"openWorldHint", false}});
}

Json in_form_of(Provider provider, const Tool& about, const Definition& tool) {
  Json form = Json::object({{"name", about.name}, {"description", tool.description}});
  switch (provider) {
    case Provider::mcp:
      return form.set("inputSchema", portable_form(tool.schema)).set("annotations", annotations_of(about));
    case Provider::openai:
      return Json::object(
          {{"type", "function"}, {"function", form.set("parameters", tool.schema).set("strict", tool.strict)}});
    case Provider::openai_responses:
      // Without `strict`, this API makes the schema strict by itself.
      return form.set("type", "function").set("parameters", tool.schema).set("strict", tool.strict);
    case Provider::anthropic:
      form.set("input_schema", tool.schema);
      return tool.strict ? form.set("strict", true) : form;
    case Provider::gemini:
      break;
  }
  if (tool.schema["properties"].members().empty() && !tool.schema.find("description")) return form;
  const auto plain = plain_for_gemini(tool.schema);
  return form.set(plain ? "parameters" : "parametersJsonSchema", plain.value_or(tool.schema));
}

}  // namespace

Json provider_definitions(const std::vector<Tool>& tools, Provider provider, bool strict) {
  AnthropicBudget budget;
  const auto made_strict = [&](const Json& schema) -> std::optional<Json> {
    if (provider == Provider::openai || provider == Provider::openai_responses) return strict_for_openai(schema);
    return provider == Provider::anthropic && budget.admit(schema) ? std::optional(schema) : std::nullopt;
  };
  Json definitions = Json::array();
  for (const Tool& tool : tools)
    definitions.push(
        in_form_of(provider, tool, strict ? strict_definition(tool, made_strict) : plain_definition(tool)));
  return definitions;
}

}  // namespace querygate::tools
