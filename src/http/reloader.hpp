#pragma once

#include <atomic>

#include "http/deployment.hpp"
#include "http/log.hpp"
#include "http/metrics.hpp"
#include "http/policy_files.hpp"

namespace querygate {

/// A deployment, and the state that its files were in before it was loaded.
struct FirstLoad {
  static Result<FirstLoad> of(const Site& site);
  PolicyFiles files;
  std::string stamp;
  std::shared_ptr<const Deployment> deployment;
};

/// Holds the deployment in force, and replaces it when the policy changes and still loads. Thread-safe.
class Reloader {
 public:
  Reloader(const Site& site, FirstLoad first, ServerLog& log, Metrics& metrics);

  [[nodiscard]] std::shared_ptr<const Deployment> current() const;
  /// Loads soon, whether or not the file has changed.
  void reload();

 private:
  using Clock = std::chrono::steady_clock;
  void watch();

  const Site* site_;
  ServerLog* log_;
  Metrics* metrics_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Deployment> current_;
  std::atomic<bool> forced_ = false;
  PolicyFiles files_;
  std::string tried_stamp_;
  std::string seen_stamp_;
  Clock::time_point retry_at_ = Clock::time_point::max();
  Clock::time_point survey_at_;
  Errand watcher_;
};

}  // namespace querygate
