#pragma once

#include "querygate/gate.hpp"

// What the editor does with a plan. A refusal is an outcome here, and comes back as `{refusal}`.
namespace querygate::console {

struct Trial {
  const Gate& gate;
  const Caller& caller;
  const RunOptions& options;
  std::string_view plan;
};

/// The error as an agent gets it, with the cause that only the operator sees.
Json error_for_operator(const Error& error);

/// The plan in words, and its SQL. Like `explain`, it neither runs nor audits.
Json check_plan(const Trial& trial);

/// Runs the plan through the gate. Each value is given as text, since a browser's numbers would lose digits.
/// With a `cursor`, it gives that page.
Json run_plan(const Trial& trial, const std::string& cursor);

/// An entry for the policy's `tools`. With `parameters`, each value in a condition becomes one.
Result<Json> plan_as_tool(const Trial& trial, const std::string& name, bool parameters);

}  // namespace querygate::console
