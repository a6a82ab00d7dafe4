#include "querygate/toolset.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "contract/knowledge_words.hpp"
#include "gate/live_pipeline.hpp"
#include "tools/reply.hpp"
#include "value/digest.hpp"
#include "value/suggest.hpp"
#include "value/text.hpp"

namespace querygate::tools {
namespace {

/// The names of the tools that the style gives. There are none when the caller can see no resource.
std::vector<std::string> style_tool_names(const ToolContext& context) {
  if (context.resources().empty()) return {};
  switch (context.options.style) {
    case ToolStyle::two_tools:
      return {std::string(describe_tool_name), std::string(query_tool_name)};
    case ToolStyle::per_resource:
      return resource_tool_names(context.view, context.resources());
    case ToolStyle::table:
      return {std::string(table_tool_name)};
    case ToolStyle::none:
      break;
  }
  return {};
}

Tool style_tool(const ToolContext& context, std::size_t index, std::string name, bool strict) {
  if (context.options.style == ToolStyle::per_resource)
    return resource_tool(context, *context.resources()[index], std::move(name), strict);
  if (context.options.style == ToolStyle::table) return table_tool(context);
  return name == describe_tool_name ? describe_tool(context) : query_tool(context, strict);
}

/// Empty if the style gives this caller no tool of that name.
std::optional<ToolReply> call_style_tool(const ToolContext& context, const ToolCall& call) {
  const Offer& offer = context.options.resources;
  const auto is_visible = [&](const std::string& name) { return context.view.root(name) != nullptr; };
  if (offer ? std::ranges::none_of(*offer, is_visible) : context.view.roots().empty()) return std::nullopt;
  const ToolStyle style = context.options.style;
  if (style == ToolStyle::two_tools && call.tool == describe_tool_name) return call_describe_tool(context, call);
  if (style == ToolStyle::two_tools && call.tool == query_tool_name) return call_query_tool(context, call);
  if (style == ToolStyle::table && call.tool == table_tool_name) return call_table_tool(context, call);
  const Resource* resource = style == ToolStyle::per_resource ? resource_of_tool(context, call.tool) : nullptr;
  return resource ? std::optional(call_resource_tool(context, *resource, call)) : std::nullopt;
}

Error no_such_tool(const ToolContext& context, std::string_view name) {
  std::vector<std::string> names = style_tool_names(context);
  if (offers_exports(context)) names.emplace_back(export_tool_name);
  for (const NamedTool* tool : context.view.tools()) {
    if (is_offered(context, *tool)) names.push_back(tool->name);
  }
  const std::string message = fmt::format("There is no tool {}. The tools are: {}.", quote(name),
                                          names.empty() ? "none" : clip(join(names, ", "), 600));
  return {.failure = Failure::unknown_tool,
          .message = message,
          .issues = {{"", "unknown_tool", message, suggest(name, names)}}};
}

ToolReply call_tool(const Pipeline& pipeline, const ToolsetOptions& options, std::string_view tool,
                    const ToolCall& call) {
  const auto refuse = [&](Error error) {
    return failed_reply(pipeline.refuse(std::move(error), call.request(options.resources)));
  };
  const auto view = pipeline.view(call.caller);
  if (!view) return refuse(view.error());
  const ToolContext context{pipeline, **view, options};

  if (auto reply = call_style_tool(context, call)) return *std::move(reply);
  if (tool == export_tool_name && offers_exports(context)) return call_export_tool(context, call);
  const auto named = std::ranges::find(context.view.tools(), tool, &NamedTool::name);
  if (named != context.view.tools().end() && is_offered(context, **named))
    return call_named_tool(context, **named, call);
  return refuse(no_such_tool(context, tool));
}

}  // namespace

void describe_call(Span& span, std::string_view operation, std::string_view tool, const ToolReply& reply) {
  if (!span) return;
  span.set("gen_ai.operation.name", "execute_tool");
  // A name that is no tool's is the agent's own text. A caller without a tenant is refused before the name is read.
  const bool is_known = !reply.error || reply.error->failure == Failure::invalid_query_plan ||
                        reply.error->failure == Failure::too_costly;
  if (!is_known) return;
  span.rename(fmt::format("{} {}", operation, tool));
  span.set("gen_ai.tool.name", tool);
}

}  // namespace querygate::tools

namespace querygate {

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
  if (options.max_reply_bytes < 256) issues.push_back({"max_reply_bytes", "invalid_value", "Expected 256 or more."});
  if (!issues.empty())
    return Error{.failure = Failure::invalid_usage,
                 .message = "The toolset does not fit the policy.",
                 .issues = std::move(issues)};
  return Toolset(std::move(gate), std::move(options));
}

Result<Json> Toolset::definitions(const Caller& caller, Provider provider, bool strict) const {
  const auto pipeline = gate_.pipeline(caller);
  const auto view = pipeline->view(caller);
  if (!view) return view.error();
  const tools::ToolContext context{*pipeline, **view, options_};
  std::vector<tools::Tool> list;
  for (std::string& name : tools::style_tool_names(context))
    list.push_back(tools::style_tool(context, list.size(), std::move(name), strict));
  if (offers_exports(context)) list.push_back(tools::export_tool(context));
  for (const NamedTool* tool : context.view.tools()) {
    if (is_offered(context, *tool)) list.push_back(tools::named_tool(*tool));
  }
  return provider_definitions(list, provider, strict);
}

Result<std::string> Toolset::instructions(const Caller& caller) const {
  const auto pipeline = gate_.pipeline(caller);
  const auto view = pipeline->view(caller);
  if (!view) return view.error();
  return contract::notes_text(**view);
}

ToolReply Toolset::call(std::string_view tool, std::string_view arguments_json, const Caller& caller,
                        const RunOptions& options) const {
  const auto pipeline = gate_.pipeline(caller);
  const std::string audited_name = clip(tool);
  if (options.span || !pipeline->policy().tracing)
    return tools::call_tool(*pipeline, options_, tool, {audited_name, arguments_json, caller, options});
  Span span = pipeline->start_span(options, "execute_tool");
  RunOptions traced = options;
  traced.span = &span;
  if (traced.request_id.empty()) traced.request_id = new_request_id();
  ToolReply reply = tools::call_tool(*pipeline, options_, tool, {audited_name, arguments_json, caller, traced});
  span.set("querygate.request_id", traced.request_id);
  tools::describe_call(span, "execute_tool", tool, reply);
  if (reply.error) span.fail(name(reply.error->failure));
  return reply;
}

}  // namespace querygate
