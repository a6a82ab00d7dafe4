#include "querygate/toolset.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gate/live_pipeline.hpp"
#include "tools/reply.hpp"
#include "value/suggest.hpp"
#include "value/text.hpp"

namespace querygate {
namespace {

/// The names of the tools that the style gives. There are none when the caller can see no resource.
std::vector<std::string> style_tool_names(const Toolbox& box) {
  if (box.resources.empty()) return {};
  switch (box.options.style) {
    case ToolStyle::two_tools:
      return {std::string(describe_tool_name), std::string(query_tool_name)};
    case ToolStyle::per_resource:
      return resource_tool_names(box);
    case ToolStyle::table:
      return {std::string(table_tool_name)};
    case ToolStyle::none:
      break;
  }
  return {};
}

Tool style_tool(const Toolbox& box, std::size_t index, std::string name, bool strict) {
  if (box.options.style == ToolStyle::per_resource)
    return resource_tool(box, *box.resources[index], std::move(name), strict);
  if (box.options.style == ToolStyle::table) return table_tool(box);
  return name == describe_tool_name ? describe_tool(box) : query_tool(box, strict);
}

ToolReply call_style_tool(const Toolbox& box, std::size_t index, const ToolCall& call) {
  if (box.options.style == ToolStyle::per_resource) return call_resource_tool(box, *box.resources[index], call);
  if (box.options.style == ToolStyle::table) return call_table_tool(box, call);
  return call.tool == describe_tool_name ? call_describe_tool(box, call) : call_query_tool(box, call);
}

Error no_such_tool(const Toolbox& box, std::string_view name) {
  std::vector<std::string> names = style_tool_names(box);
  for (const NamedTool* tool : box.view.tools()) {
    if (is_offered(box, *tool)) names.push_back(tool->name);
  }
  const std::string message = fmt::format("There is no tool {}. The tools are: {}.", quote(name),
                                          names.empty() ? "none" : clip(join(names, ", "), 600));
  return {.failure = Failure::unknown_tool,
          .message = message,
          .issues = {{"", "unknown_tool", message, suggest(name, names)}}};
}

}  // namespace

Toolset::Toolset(Gate gate) : gate_(std::move(gate)), options_(gate_.live().current()->policy().toolset) {}

Result<Toolset> Toolset::create(Gate gate, ToolsetOptions options) {
  const auto pipeline = gate.live().current();
  const Policy& policy = pipeline->policy();
  std::vector<Issue> issues;
  for (const std::string& name : options.resources.value_or(std::vector<std::string>())) {
    if (const Resource* resource = policy.resource(name);
        resource ? resource->root : policy.closed.contains("resources." + name))
      continue;
    issues.push_back({"resources", "unknown_name", fmt::format("There is no root resource named {}.", quote(name)),
                      suggest(name, names_of(View::complete(policy).roots()))});
  }
  for (const std::string& name : options.tools.value_or(std::vector<std::string>())) {
    if (find_named(policy.tools, name) || policy.closed.contains("tools." + name)) continue;
    issues.push_back({"tools", "unknown_name", fmt::format("There is no tool named {}.", quote(name)),
                      suggest(name, names_of(policy.tools))});
  }
  if (options.filter_depth < 1 || options.filter_depth > 5)
    issues.push_back({"filter_depth", "invalid_value", "Expected a whole number from 1 to 5."});
  if (!issues.empty())
    return Error{.failure = Failure::invalid_usage,
                 .message = "The toolset does not fit the policy.",
                 .issues = std::move(issues)};
  return Toolset(std::move(gate), std::move(options));
}

Result<Json> Toolset::definitions(const Caller& caller, Provider provider, bool strict) const {
  const auto pipeline = gate_.pipeline();
  const auto view = pipeline->view(caller);
  if (!view) return view.error();
  const Toolbox box{*pipeline, **view, options_, offered(**view, options_.resources)};
  std::vector<Tool> tools;
  for (std::string& name : style_tool_names(box))
    tools.push_back(style_tool(box, tools.size(), std::move(name), strict));
  for (const NamedTool* tool : box.view.tools()) {
    if (is_offered(box, *tool)) tools.push_back(named_tool(*tool));
  }
  return provider_definitions(tools, provider, strict);
}

ToolReply Toolset::call(std::string_view tool, std::string_view arguments_json, const Caller& caller,
                        const RunOptions& options) const {
  const auto current = gate_.pipeline();
  const Pipeline& pipeline = *current;
  const std::string audited_name = clip(tool);
  const ToolCall call{audited_name, arguments_json, caller, options};
  const auto refuse = [&](Error error) {
    return failed_reply(pipeline.refuse(std::move(error), call.request(options_.resources)));
  };
  const auto view = pipeline.view(caller);
  if (!view) return refuse(view.error());
  const Toolbox box{pipeline, **view, options_, offered(**view, options_.resources)};

  const std::vector<std::string> names = style_tool_names(box);
  if (const auto found = std::ranges::find(names, tool); found != names.end()) {
    return call_style_tool(box, static_cast<std::size_t>(found - names.begin()), call);
  }
  const auto named = std::ranges::find(box.view.tools(), tool, &NamedTool::name);
  if (named != box.view.tools().end() && is_offered(box, **named)) return call_named_tool(box, **named, call);
  return refuse(no_such_tool(box, tool));
}

}  // namespace querygate
