#pragma once

#include <atomic>

#include "http/deployment.hpp"
#include "http/log.hpp"
#include "http/metrics.hpp"
#include "http/policy_watch.hpp"

namespace querygate::http {

/// A deployment, and the state that its files were in before it was loaded.
struct FirstLoad {
  static Result<FirstLoad> of(const LaunchOptions& launch);
  PolicyWatch files;
  std::shared_ptr<const Deployment> deployment;
};

/// Holds the deployment in force, and replaces it when the policy changes and still loads. It also makes the gate
/// check for schema changes, and logs the parts of the policy that these disable. Thread-safe.
class Reloader {
 public:
  Reloader(const LaunchOptions& launch, FirstLoad first, ServerLog& log, Metrics& metrics);

  /// Nothing is watched or logged before this.
  void start();
  [[nodiscard]] std::shared_ptr<const Deployment> current() const;
  /// Loads soon, whether or not the file has changed.
  void reload();

 private:
  void watch();
  void follow_files();
  void follow_schema();
  void follow_tracing();

  const LaunchOptions* launch_;
  ServerLog* log_;
  Metrics* metrics_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Deployment> current_;
  std::atomic<bool> forced_ = false;
  std::atomic<bool> started_ = false;
  PolicyWatch files_;
  Json logged_parts_ = Json::array();
  bool loses_spans_ = false;
  PeriodicTask watcher_;
};

}  // namespace querygate::http
