#include <csignal>
#include <cstdio>

#include "cli/commands.hpp"
#include "cli/interruption.hpp"
#include "cli/terminal.hpp"
#include "console/page.hpp"
#include "console/server.hpp"
#include "value/text.hpp"

namespace querygate::cli {

int run_console(const Invocation& invocation, const ConsoleOptions& options) {
  const auto refuse = [](std::string message) { return report(usage_error(std::move(message))); };
  if (console::page_files().empty()) {
    return refuse(
        "This querygate was built without the console. Install Node.js 20 or later with npm, and build again with "
        "the CMake option -DQUERYGATE_CONSOLE=ON; with pip, add -C cmake.define.QUERYGATE_CONSOLE=ON.");
  }
  if (invocation.policy_file == "-") return refuse("console watches its policy, so -p must name a file.");
  auto caller = invocation.caller();
  if (!caller) return report(caller.error());
  auto run_options = invocation.run_options();
  if (!run_options) return report(run_options.error());

  const Interruption interruption;
  for (const int signal : {SIGPIPE, SIGXFSZ}) static_cast<void>(std::signal(signal, SIG_IGN));
  const auto listener = http::Listener::open(options.listen);
  if (!listener) return report(listener.error());
  if (!(*listener)->is_loopback()) {
    return refuse("The console shows SQL and can act as any caller, so it listens on loopback only, and " +
                  quote(options.listen) + " is not. From another machine, forward its port with ssh -L.");
  }
  auto policy = console::LivePolicy::open(invocation.policy_file);
  if (!policy) return report(invocation.with_advice(policy.error()));

  console::Server server(**listener, {*std::move(policy), *std::move(caller), *std::move(run_options)});
  print_note("Open this link in a browser. It works once; Ctrl-C ends the console.");
  print_result({{server.link(), Tone::strong}});
  static_cast<void>(std::fflush(stdout));
  server.run(interruption.token());
  return exit_done;
}

}  // namespace querygate::cli
