#pragma once

#include "contract/schema.hpp"
#include "gate/pipeline.hpp"
#include "querygate/toolset.hpp"

// What the tool styles share. Each style is one file that defines its tools and answers their calls.
namespace querygate::tools {

namespace schema = contract::schema;

/// A tool, before it takes a provider's form.
struct Tool {
  std::string name;
  std::string description;
  Json schema;
  /// What to try for a strict variant, best first. If there are none, `schema` is tried.
  std::vector<Json> strict_schemas;
  /// For those, if `description` teaches what they do not admit.
  std::string strict_description;
  bool writes_file = false;
};

struct ToolCall {
  std::string_view tool;
  std::string_view arguments;
  const Caller& caller;
  const RunOptions& options;

  [[nodiscard]] Request request(const Offer& offer) const { return {caller, options, offer, tool}; }
};

/// One toolset as one caller sees it.
struct ToolContext {
  const Pipeline& pipeline;
  const View& view;
  const ToolsetOptions& options;
  /// Filled on first use, since most calls name their resource and need no list.
  mutable std::optional<std::vector<const Resource*>> listed;

  /// The root resources on offer.
  [[nodiscard]] const std::vector<const Resource*>& resources() const {
    if (!options.resources) return view.roots();
    return listed ? *listed : listed.emplace(offered(view, options.resources));
  }
  /// For a call that reads rows.
  [[nodiscard]] Request request(const ToolCall& call, const Offer& offer) const {
    Request made = call.request(offer);
    made.max_bytes = options.max_reply_bytes;
    return made;
  }
};

inline constexpr std::string_view describe_tool_name = "describe_query_resource";
inline constexpr std::string_view query_tool_name = "query_data";
inline constexpr std::string_view table_tool_name = "query_table";
inline constexpr std::string_view export_tool_name = "export_data";

// toolset.cpp
/// Names the span of a call after its tool, by OpenTelemetry's conventions.
void describe_call(Span& span, std::string_view operation, std::string_view tool, const ToolReply& reply);

// describe_tool.cpp
Tool describe_tool(const ToolContext& context);
ToolReply call_describe_tool(const ToolContext& context, const ToolCall& call);

// values_tool.cpp
ToolReply call_for_values(const ToolContext& context, const ToolCall& call, const Json& arguments);

// query_tools.cpp
Tool query_tool(const ToolContext& context, bool strict);
ToolReply call_query_tool(const ToolContext& context, const ToolCall& call);
/// The name of each resource's own tool, in the same order.
std::vector<std::string> resource_tool_names(const View& view, const std::vector<const Resource*>& resources);
/// The offered resource whose own tool has this name, or null.
const Resource* resource_of_tool(const ToolContext& context, std::string_view tool);
Tool resource_tool(const ToolContext& context, const Resource& resource, std::string name, bool strict);
ToolReply call_resource_tool(const ToolContext& context, const Resource& resource, const ToolCall& call);

// table_tool.cpp
Tool table_tool(const ToolContext& context);
ToolReply call_table_tool(const ToolContext& context, const ToolCall& call);

// export_tool.cpp
bool offers_exports(const ToolContext& context);
Tool export_tool(const ToolContext& context);
ToolReply call_export_tool(const ToolContext& context, const ToolCall& call);

// named_tool.cpp
bool is_offered(const ToolContext& context, const NamedTool& tool);
Tool named_tool(const NamedTool& tool);
ToolReply call_named_tool(const ToolContext& context, const NamedTool& tool, const ToolCall& call);

// providers.cpp
Json provider_definitions(const std::vector<Tool>& tools, Provider provider, bool strict);

}  // namespace querygate::tools
