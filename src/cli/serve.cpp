#include <pthread.h>
#include <sys/resource.h>

#include <csignal>

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>
#include <iostream>
#include "auth/parent.hpp"
#include "cli/commands.hpp"
#include "console/page.hpp"
#include "http/service.hpp"

namespace querygate::cli {
namespace {

/// Threads inherit the mask, so these signals interrupt none of them and wait for `sigwait`.
sigset_t hold_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGHUP, SIGINT, SIGTERM}) sigaddset(&signals, signal);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  // A write that fails must fail its request, not end the process.
  for (const int signal : {SIGPIPE, SIGXFSZ}) static_cast<void>(std::signal(signal, SIG_IGN));
  return signals;
}

/// The usual soft limit of 1,024 open files is far below `max_connections`.
void allow_more_files() {
  rlimit limit{};
  if (::getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

Result<http::LaunchOptions> launch_options_of(const Invocation& invocation, const ServeOptions& options,
                                              const http::Listener& listener) {
  auto run_options = invocation.run_options();
  if (!run_options) return run_options.error();
  http::LaunchOptions launch{.policy_file = invocation.policy_file,
                             .on_loopback = listener.is_loopback(),
                             .options = *std::move(run_options),
                             .view_page = console::result_view()};
  if (!invocation.caller_json.empty()) {
    auto caller = invocation.caller();
    if (!caller) return caller.error();
    launch.fixed_caller = std::make_shared<const Caller>(*std::move(caller));
  }
  if (!options.for_parent) return launch;
  // Other programs of the same user can read a process's arguments and environment.
  std::getline(std::cin, launch.parent_key);
  if (launch.parent_key.size() >= auth::shortest_parent_key) return launch;
  return usage_error(fmt::format("--for-parent reads a key of {} bytes or more from the first line of standard input.",
                                 auth::shortest_parent_key));
}

/// However the parent ends, that closes standard input.
void end_with_parent(const std::stop_token& stop) {
  pollfd input{.fd = STDIN_FILENO, .events = POLLRDHUP, .revents = 0};
  while (!stop.stop_requested() && ::poll(&input, 1, 100) <= 0) continue;
  if (!stop.stop_requested()) ::kill(::getpid(), SIGTERM);
}

}  // namespace

int run_serve(const Invocation& invocation, const ServeOptions& options) {
  const sigset_t signals = hold_signals();
  allow_more_files();
  if (invocation.policy_file == "-") {
    return report(usage_error("serve watches its policy, so -p must name a file."));
  }
  const auto listener = http::Listener::open(options.listen);
  if (!listener) return report(listener.error());
  auto launch = launch_options_of(invocation, options, **listener);
  if (!launch) return report(launch.error());
  auto first = http::FirstLoad::of(*launch);
  if (!first) return report(first.error());

  http::Service service(**listener, *std::move(launch), *std::move(first));
  const std::jthread transport([&] { service.run(); });
  const std::jthread watcher = options.for_parent ? std::jthread(end_with_parent) : std::jthread();
  int signal = 0;
  while (sigwait(&signals, &signal) == 0 && signal == SIGHUP) service.reload();
  service.drain();
  return exit_done;
}

}  // namespace querygate::cli
