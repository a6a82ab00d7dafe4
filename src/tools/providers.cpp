#include <span>

#include "tools/strict.hpp"
#include "tools/tool.hpp"

namespace querygate::tools {
namespace {

Json named_and_described(const Tool& tool) {
  return Json::object({{"name", tool.name}, {"description", tool.description}});
}

std::span<const Json> strict_candidates(const Tool& tool, bool strict) {
  if (!strict) return {};
  return tool.strict_schemas.empty() ? std::span(&tool.schema, 1) : std::span(tool.strict_schemas);
}

Json for_mcp(const Tool& tool) {
  const Json hints = Json::object({{"readOnlyHint", true}, {"idempotentHint", true}, {"openWorldHint", false}});
  return named_and_described(tool).set("inputSchema", portable_form(tool.schema)).set("annotations", hints);
}

Json for_openai(const Tool& tool, bool strict) {
  Json function = named_and_described(tool).set("parameters", tool.schema).set("strict", false);
  for (const Json& candidate : strict_candidates(tool, strict)) {
    if (auto converted = strict_for_openai(candidate)) {
      function.set("parameters", *std::move(converted)).set("strict", true);
      break;
    }
  }
  return Json::object({{"type", "function"}}).set("function", std::move(function));
}

Json for_anthropic(const Tool& tool, bool strict, AnthropicBudget& budget) {
  for (const Json& candidate : strict_candidates(tool, strict)) {
    if (budget.admit(candidate)) return named_and_described(tool).set("input_schema", candidate).set("strict", true);
  }
  return named_and_described(tool).set("input_schema", tool.schema);
}

Json for_gemini(const Tool& tool) {
  Json declaration = named_and_described(tool);
  if (tool.schema["properties"].members().empty()) return declaration;
  const auto plain = plain_for_gemini(tool.schema);
  return declaration.set(plain ? "parameters" : "parametersJsonSchema", plain.value_or(tool.schema));
}

}  // namespace

Json provider_definitions(const std::vector<Tool>& tools, Provider provider, bool strict) {
  AnthropicBudget budget;
  Json definitions = Json::array();
  for (const Tool& tool : tools) {
    switch (provider) {
      case Provider::mcp:
        definitions.push(for_mcp(tool));
        break;
      case Provider::openai:
        definitions.push(for_openai(tool, strict));
        break;
      case Provider::anthropic:
        definitions.push(for_anthropic(tool, strict, budget));
        break;
      case Provider::gemini:
        definitions.push(for_gemini(tool));
        break;
    }
  }
  return definitions;
}

}  // namespace querygate::tools
