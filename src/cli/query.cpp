#include "cli/commands.hpp"
#include "cli/interruption.hpp"
#include "cli/session.hpp"
#include "cli/terminal.hpp"
#include "gate/pipeline.hpp"
#include "syntax/tidy.hpp"
#include "value/file.hpp"

namespace querygate::cli {
namespace {

void print_answer(const Answer& answer, const QueryOptions& options) {
  if (options.format == "table" || (options.format.empty() && !options.compact && prints_to_terminal())) {
    const std::string table = to_table(answer);
    const std::string_view heading = std::string_view(table).substr(0, table.find('\n'));
    print_result({{heading, Tone::strong}, {std::string_view(table).substr(heading.size())}});
  } else if (options.format == "csv") {
    print_result(answer.to_csv());
    if (answer.truncated)
      print_note("querygate: The result is truncated. Raise limit or --max-rows, or narrow the plan.");
  } else {
    print_result(answer.to_json(options.compact ? RowForm::arrays : RowForm::objects));
  }
}

}  // namespace

int run_query(const Invocation& invocation, const QueryOptions& options) {
  const auto plan = read_file(options.file, max_plan_bytes);
  if (!plan) return report(plan.error());
  const Interruption interruption;
  auto session = open_for_plan(invocation, options);
  if (!session) return report(session.error());
  session->options.stop = interruption.token();
  const auto answer = session->gate.run(*plan, session->caller, session->options);
  if (!answer) return report_outcome(answer.error());
  print_answer(*answer, options);
  return exit_done;
}

int run_explain(const Invocation& invocation, const QueryOptions& options) {
  const auto plan = read_file(options.file, max_plan_bytes);
  if (!plan) return report(plan.error());
  const auto session = open_for_plan(invocation, options);
  if (!session) return report(session.error());
  const auto explained = [&]() -> Result<Json> {
    if (options.analyze)
      return session->gate.pipeline(session->caller)
          ->analyze(plan_from_text(*plan), {session->caller, session->options, Offer()});
    const auto explanation = session->gate.explain(*plan, session->caller, session->options);
    return explanation ? Result<Json>(explanation->to_json()) : explanation.error();
  }();
  if (!explained) return report_outcome(explained.error());
  print_json(*explained);
  return exit_done;
}

}  // namespace querygate::cli
