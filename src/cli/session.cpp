#include "cli/session.hpp"

#include "cli/commands.hpp"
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

int report_outcome(const Error& error) {
  if (exit_status(error) != exit_refused) return report(error);
  print_json(error.to_json());
  if (!error.detail.empty()) print_note("querygate: " + error.detail);
  return exit_refused;
}

}  // namespace querygate::cli
