#pragma once

#include <atomic>

#include "http/deployment.hpp"
#include "http/log.hpp"
#include "http/metrics.hpp"

namespace querygate {

/// Differs whenever the file, or the one that its links lead to, has been written or replaced.
std::string file_stamp(const std::string& path);

/// Holds the deployment in force, and replaces it when the policy file changes and still loads. Thread-safe.
class Reloader {
 public:
  /// `stamp` is the file's, from before `first` was loaded.
  Reloader(const Site& site, std::shared_ptr<const Deployment> first, std::string stamp, ServerLog& log,
           Metrics& metrics);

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
  std::string tried_stamp_;
  std::string seen_stamp_;
  Clock::time_point retry_at_ = Clock::time_point::max();
  Errand watcher_;
};

}  // namespace querygate
