#include "cli/invocation.hpp"

#include <unistd.h>

#include <filesystem>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "value/clock.hpp"
#include "value/text.hpp"

namespace querygate::cli {

Result<Gate> Invocation::load(Hooks hooks, SchemaFit fit) const {
  hooks.audit_stream = STDERR_FILENO;
  auto gate = Gate::load(policy_file, std::move(hooks), fit);
  if (!gate) return with_advice(gate.error());
  print_degraded(gate->degraded());
  return gate;
}

Error Invocation::with_advice(Error failure) const {
  if (std::error_code unknown; !std::filesystem::exists(policy_file, unknown)) {
    failure.message += " Name the policy with --policy, or draft one with `querygate init URL`.";
  }
  return failure;
}

Result<Caller> Invocation::caller() const { return Caller::parse(caller_json.empty() ? "{}" : caller_json); }

Result<RunOptions> Invocation::run_options() const {
  RunOptions options{.now = parse_clock(now)};
  if (now.empty() || options.now) return options;
  return usage_error("--now is " + quote(now) + ". " + std::string(clock_forms));
}

int exit_status(const Error& error) {
  switch (error.failure) {
    case Failure::invalid_query_plan:
    case Failure::unknown_resource:
    case Failure::unknown_tool:
    case Failure::too_costly:
    case Failure::not_approved:
    case Failure::caller_incomplete:
    case Failure::rate_limited:
      return exit_refused;
    case Failure::invalid_policy:
    case Failure::invalid_usage:
      return exit_usage;
    case Failure::timeout:
    case Failure::cancelled:
    case Failure::unavailable:
      break;
  }
  return exit_failed;
}

void print_degraded(const std::vector<Issue>& parts) {
  if (parts.empty()) return;
  const Error account{.message = "Degraded. These parts of the policy do not fit the database, and are closed:",
                      .issues = parts};
  print_note({{"querygate: ", Tone::warning}, {account.describe()}});
}

int report(const Error& error) {
  print_note({{"querygate: ", Tone::bad}, {error.describe()}});
  return exit_status(error);
}

}  // namespace querygate::cli
