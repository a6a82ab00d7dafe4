#include "cli/session.hpp"

#include "cli/terminal.hpp"

namespace querygate::cli {

Result<CallerSession> CallerSession::open(const Invocation& invocation, SchemaFit fit) {
  auto caller = invocation.caller();
  if (!caller) return caller.error();
  auto options = invocation.run_options();
  if (!options) return options.error();
  auto gate = invocation.load({}, fit);
  if (!gate) return gate.error();
  return CallerSession{*std::move(gate), *std::move(caller), *std::move(options)};
}

Result<CallerSession> open_for_plan(const Invocation& invocation, const QueryOptions& options) {
  auto session = CallerSession::open(invocation);
  if (!session) return session;
  if (options.timeout_ms > 0) session->options.timeout = std::chrono::milliseconds(options.timeout_ms);
  if (options.max_rows > 0) session->options.max_rows = options.max_rows;
  session->options.source = options.source;
  session->options.prompt = options.prompt;
  return session;
}

int report_outcome(const Error& error) {
  if (exit_status(error) != exit_refused) return report(error);
  print_json(error.to_json());
  if (!error.detail.empty()) print_note("querygate: " + error.detail);
  return exit_refused;
}

}  // namespace querygate::cli
