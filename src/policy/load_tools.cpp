#include <algorithm>

#include "policy/loader.hpp"
#include "syntax/tidy.hpp"

namespace querygate {
namespace {

/// The names that every provider accepts.
bool is_portable_name(const std::string& name) {
  return is_word(name) && is_ascii(name) && name.size() <= 64 && name == lower(name) && name[0] != '_';
}
constexpr std::string_view portable_form =
    "Expected a lowercase letter, then up to 63 lowercase letters, digits and _.";

ToolParameter load_parameter(const Setting& setting) {
  if (!is_portable_name(setting.key())) setting.fail_at_key("invalid_name", std::string(portable_form));
  setting.allow({"type", "description", "enum", "required", "default", "min", "max"});
  ToolParameter parameter{.name = setting.key(), .description = setting["description"].text()};
  const Setting declared = setting["type"];
  const std::vector<Setting> types = declared.required().items();
  parameter.list = declared.json().is_array();
  if (types.size() == 1 && types[0].choice({"string", "integer", "number", "boolean", "date", "datetime", "time",
                                            "uuid", "window", "week", "month", "quarter", "year"})) {
    parameter.window = types[0].text() == "window";
    parameter.period = parse_word<Bucket>(types[0].text());
    parameter.type = parse_word<Type>(types[0].text()).value_or(Type::string);
  } else if (declared && types.size() != 1) {
    declared.fail("invalid_value", "Expected a type, such as integer, or a list of one, such as [string].");
  }
  for (const Setting& item : setting["enum"].items()) parameter.allowed.push_back(item.json());
  for (const Setting& bound : {setting["min"], setting["max"]}) {
    if (bound && (!bound.json().is_number() || !is_numeric(parameter.type))) {
      bound.fail("invalid_value", "min and max are numbers, and bound an integer or number parameter.");
    }
  }
  parameter.minimum = setting["min"].json();
  parameter.maximum = setting["max"].json();
  parameter.fallback = setting["default"].json();
  parameter.required = setting["required"].flag(parameter.fallback.is_null());
  if (parameter.required && setting["default"])
    setting["default"].fail("invalid_value", "A required parameter has no default.");
  return parameter;
}

}  // namespace

std::string_view fault_in_tool_name(const Policy& policy, const std::string& name) {
  if (!is_portable_name(name)) return portable_form;
  const bool is_built_in = name == "query_data" || name == "query_table" || name == "describe_query_resource" ||
                           (name == "export_data" && policy.exports) ||
                           (name.starts_with("query_") && policy.resource(std::string_view(name).substr(6)));
  return is_built_in ? "A built-in tool has this name." : "";
}

void load_tools(Loader& loader, const Setting& tools) {
  for (const Setting& setting : loader.open_entries(tools)) {
    const std::string& name = setting.key();
    if (const std::string_view fault = fault_in_tool_name(loader.policy, name); !fault.empty())
      setting.fail_at_key("invalid_name", std::string(fault));
    setting.allow({"description", "parameters", "plan", "visible_when"});
    NamedTool tool{
        .name = name,
        .description = std::string(trim(setting["description"].required("The agent chooses a tool by it.").text())),
        .plan = setting["plan"].required().json(),
        .visibility = load_visibility(loader, setting["visible_when"])};
    if (auto issue = expand_plan(tool.plan, tool.paths)) setting["plan"].adopt(*std::move(issue));
    for (const Setting& parameter : setting["parameters"].entries())
      tool.parameters.push_back(load_parameter(parameter));
    loader.policy.tools.push_back(std::move(tool));
  }
}

void load_toolset(Loader& loader, const Setting& toolset) {
  toolset.allow({"style", "resources", "tools", "detail", "filter_depth", "rows", "max_reply_bytes"});
  const Policy& policy = loader.policy;
  ToolsetOptions& options = loader.policy.toolset;
  options.style =
      static_cast<ToolStyle>(toolset["style"].choice({"two_tools", "per_resource", "table", "none"}).value_or(0));
  if (const auto detail = toolset["detail"].choice({"enumerated", "generic"}))
    options.detail = static_cast<SchemaDetail>(*detail);
  options.rows = static_cast<RowForm>(toolset["rows"].choice({"objects", "arrays"}).value_or(0));
  options.filter_depth = static_cast<int>(toolset["filter_depth"].count(options.filter_depth, 1, 5));
  options.max_reply_bytes = toolset["max_reply_bytes"].count(options.max_reply_bytes, 256, 1LL << 31);
  if (toolset["resources"]) options.resources.emplace();
  for (const Setting& name : toolset["resources"].items()) {
    const Resource* resource = policy.resource(name.text());
    if (resource ? !resource->root : !policy.closed.contains("resources." + name.text()))
      name.fail_unknown("root resource", names_of(policy.resources));
    if (options.resources) options.resources->push_back(name.json().text());
  }
  if (toolset["tools"]) options.tools.emplace();
  for (const Setting& name : toolset["tools"].items()) {
    if (!find_named(policy.tools, name.text()) && !policy.closed.contains("tools." + name.text()))
      name.fail_unknown("tool", names_of(policy.tools));
    if (options.tools) options.tools->push_back(name.json().text());
  }
}

}  // namespace querygate
