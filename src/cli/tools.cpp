#include "cli/commands.hpp"
#include "cli/interruption.hpp"
#include "cli/session.hpp"
#include "cli/terminal.hpp"
#include "syntax/tidy.hpp"
#include "value/file.hpp"

namespace querygate::cli {

int run_tools(const Invocation& invocation, const ToolsOptions& options) {
  const auto session = CallerSession::open(invocation);
  if (!session) return report(session.error());
  const auto definitions = Toolset(session->gate).definitions(session->caller, options.provider, options.strict);
  if (!definitions) return report_outcome(definitions.error());
  print_json(*definitions);
  return exit_done;
}

int run_call(const Invocation& invocation, const CallOptions& options) {
  const auto arguments =
      options.arguments == "-" ? read_file("-", max_plan_bytes) : Result<std::string>(options.arguments);
  if (!arguments) return report(arguments.error());
  const Interruption interruption;
  auto session = CallerSession::open(invocation);
  if (!session) return report(session.error());
  session->options.prompt = options.prompt;
  session->options.stop = interruption.token();
  const ToolReply reply = Toolset(session->gate).call(options.tool, *arguments, session->caller, session->options);
  print_result(reply.text);
  if (!reply.error) return exit_done;
  return exit_status(*reply.error) == exit_refused ? exit_refused : report(*reply.error);
}

}  // namespace querygate::cli
