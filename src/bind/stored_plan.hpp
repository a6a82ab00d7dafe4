#pragma once

#include "policy/view.hpp"

namespace querygate {

/// The plan of a named tool with checked arguments in place of its parameters.
Result<Json> fill_stored_plan(const NamedTool& tool, const Json& arguments);

/// Restates the binder's issues with a filled plan as issues with the arguments. The agent has not seen the plan, so
/// nothing about its other parts is kept.
std::vector<Issue> blame_arguments(const NamedTool& tool, const Json& arguments, const std::vector<Issue>& issues);

/// Checks a named tool as the policy loads. Paths start at the tool.
std::vector<Issue> check_tool(const Policy& policy, const NamedTool& tool);

/// Whether the tool's plan, with every condition in place, names only what the view holds.
bool tool_binds(const View& view, const NamedTool& tool);

}  // namespace querygate
