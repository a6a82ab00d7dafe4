#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace querygate::http {

/// Does one blocking job on a thread of its own, at intervals and on demand. Thread-safe.
class PeriodicTask {
 public:
  PeriodicTask(std::function<void()> job, std::chrono::milliseconds interval);

  /// Starts a run without waiting for the interval, and calls `then` after it. Calls close together share one run.
  void run_soon(std::function<void()> then = {});

 private:
  void loop(const std::stop_token& stop);

  std::function<void()> job_;
  std::chrono::milliseconds interval_;
  std::mutex mutex_;
  std::condition_variable_any requested_;
  std::vector<std::function<void()>> waiting_;
  std::jthread thread_;
};

}  // namespace querygate::http
