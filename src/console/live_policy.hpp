#pragma once

#include "http/periodic_task.hpp"
#include "http/policy_watch.hpp"
#include "policy/policy.hpp"
#include "querygate/gate.hpp"

namespace querygate::console {

/// The last policy that loaded, and the error if the files have since been edited and no longer load.
struct LoadedPolicy {
  Gate gate;
  /// Counts the policies that have loaded.
  std::size_t number = 1;
  std::optional<Error> problem;
};

/// Follows the edits of a policy. Unlike the server's `Reloader`, it needs none of the secrets under `server`, and
/// keeps a failed edit's errors for the page. Thread-safe.
class LivePolicy {
 public:
  /// Fails if the policy does not load to begin with.
  static Result<std::unique_ptr<LivePolicy>> open(const std::string& file);
  LivePolicy(http::PolicyWatch files, Gate gate);

  [[nodiscard]] const std::string& file() const { return files_.file(); }
  [[nodiscard]] LoadedPolicy current() const;

 private:
  void watch();

  mutable std::mutex mutex_;
  LoadedPolicy loaded_;
  std::shared_ptr<const Policy> fitted_;
  http::PolicyWatch files_;
  http::PeriodicTask watcher_;
};

}  // namespace querygate::console
