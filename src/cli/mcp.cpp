#include <csignal>

#include "cli/interruption.hpp"
#include "cli/serving.hpp"
#include "cli/terminal.hpp"
#include "mcp/stdio.hpp"

namespace querygate {

int run_mcp(const Invocation& invocation) {
  const auto caller = invocation.caller();
  if (!caller) return report(caller.error());
  auto options = invocation.run_options();
  if (!options) return report(options.error());
  const Interruption interruption;
  options->stop = interruption.token();
  const auto print_cause = [](const Event& event) {
    if (event.error && !event.error->detail.empty()) print_note("querygate: " + event.error->describe());
  };
  const auto gate = invocation.load({.observe = print_cause});
  if (!gate) return report(gate.error());
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  serve_stdio(Toolset(*gate), *caller, *options);
  return 0;
}

}  // namespace querygate
