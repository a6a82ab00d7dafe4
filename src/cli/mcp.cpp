#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <mutex>

#include "cli/commands.hpp"
#include "cli/interruption.hpp"
#include "cli/terminal.hpp"
#include "console/page.hpp"
#include "gate/pipeline.hpp"
#include "http/policy_watch.hpp"
#include "mcp/stdio.hpp"

namespace querygate::cli {
namespace {

void print_cause(const Event& event) {
  if (event.error && !event.error->detail.empty()) print_note("querygate: " + event.error->describe());
}

/// The policy's toolset, through edits of its files and changes of the schema.
class ReloadingToolset {
 public:
  ReloadingToolset(std::optional<http::PolicyWatch> watch, Gate gate, const Caller& caller)
      : watch_(std::move(watch)),
        caller_(&caller),
        toolset_(std::make_shared<const Toolset>(std::move(gate))),
        announced_(toolset_->gate().pipeline(*caller_)->shared_policy()) {}

  [[nodiscard]] std::shared_ptr<const Toolset> current() const {
    const std::scoped_lock lock(mutex_);
    return toolset_;
  }

  /// Whether the policy or the schema has changed since the last call.
  bool poll() {
    if (watch_) follow_files(*watch_);
    const Gate gate = current()->gate();
    const auto before = std::exchange(announced_, gate.pipeline(*caller_)->shared_policy());
    if (before == announced_) return false;
    print_degraded(gate.degraded());
    if (announced_->closed.empty() && !before->closed.empty())
      print_note("querygate: Recovered. The whole policy fits the database again.");
    return true;
  }

 private:
  void follow_files(http::PolicyWatch& watch) {
    const auto gate = watch.poll([&] {
      return Gate::load(watch.file(), {.observe = print_cause, .audit_stream = STDERR_FILENO}, SchemaFit::partial);
    });
    if (!gate) return;
    if (!*gate) {
      print_note("querygate: The edit is not applied. " + gate->error().describe());
      return;
    }
    auto fresh = std::make_shared<const Toolset>(**gate);
    print_note("querygate: The policy is reloaded.");
    const std::scoped_lock lock(mutex_);
    toolset_.swap(fresh);
  }

  std::optional<http::PolicyWatch> watch_;
  const Caller* caller_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Toolset> toolset_;
  std::shared_ptr<const Policy> announced_;
};

Result<Gate> open_everything(const std::string& url) {
  const auto policy = open_draft(url);
  if (!policy) return policy.error();
  print_note(
      {{"querygate: ", Tone::warning},
       {"There is no policy, so there are no scopes: the agent can read every row, and every column but secrets. "
        "To save this draft and narrow it, run `querygate init --open` with the same URL."}});
  return Gate::open(*policy, {.observe = print_cause}, SchemaFit::partial);
}

}  // namespace

int run_mcp(const Invocation& invocation, const std::string& open_url) {
  const auto caller = invocation.caller();
  if (!caller) return report(caller.error());
  auto options = invocation.run_options();
  if (!options) return report(options.error());
  const Interruption interruption;
  options->stop = interruption.token();
  // A pipe can be read only once.
  std::optional<http::PolicyWatch> watch;
  if (std::error_code unknown; open_url.empty() && std::filesystem::is_regular_file(invocation.policy_file, unknown))
    watch.emplace(invocation.policy_file);
  auto gate = open_url.empty() ? invocation.load({.observe = print_cause}) : open_everything(open_url);
  if (!gate) return report(gate.error());
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  ReloadingToolset toolset(std::move(watch), *std::move(gate), *caller);
  mcp::serve_stdio({[&] { return toolset.current(); }, [&] { return toolset.poll(); }, http::PolicyWatch::interval,
                    console::result_view()},
                   *caller, *options);
  return exit_done;
}

}  // namespace querygate::cli
