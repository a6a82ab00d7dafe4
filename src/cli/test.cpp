#include <fmt/core.h>

#include "assertions/assertions.hpp"
#include "cli/commands.hpp"
#include "cli/session.hpp"
#include "cli/terminal.hpp"

namespace querygate::cli {

int run_test(const Invocation& invocation, const std::string& file) {
  const auto session = CallerSession::open(invocation, SchemaFit::whole);
  if (!session) return report(session.error());
  const auto assertions = assertions::read(file, session->caller, session->options);
  if (!assertions) return report(assertions.error());

  const Toolset toolset(session->gate);
  std::size_t failed = 0;
  bool inconclusive = false;
  for (const assertions::Assertion& assertion : *assertions) {
    const assertions::Verdict verdict = assertions::run(assertion, toolset);
    if (verdict.differences.empty()) {
      print_result({{"ok    ", Tone::good}, {assertion.name}});
      continue;
    }
    ++failed;
    inconclusive = inconclusive || verdict.inconclusive;
    print_result({{"FAIL  ", Tone::bad}, {fmt::format("{} ({}:{})", assertion.name, file, assertion.position.line)}});
    for (const std::string& difference : verdict.differences) print_result("      " + difference);
  }
  print_result(fmt::format("{} passed, {} failed.", assertions->size() - failed, failed));
  if (inconclusive) return exit_failed;
  return failed == 0 ? exit_done : exit_refused;
}

}  // namespace querygate::cli
