#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace querygate {

/// Lets a thread leave its usual work for a job that is probably short, without waking another. If the job lasts, a
/// thread that stands by calls `step_in`, two to four milliseconds after the start.
class StandBy {
 public:
  explicit StandBy(std::function<void()> step_in) : step_in_(std::move(step_in)) {}

  /// Jobs are numbered, and only the latest is watched.
  std::uint64_t begin();
  /// If `step_in` is running for this job, calls `recall` and waits for it to return.
  void end(std::uint64_t job, const std::function<void()>& recall = {});

 private:
  void watch(const std::stop_token& stop);

  std::function<void()> step_in_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::uint64_t latest_ = 0;
  /// The job that `step_in` is running for.
  std::uint64_t covered_ = 0;
  bool is_open_ = false;
  bool is_asleep_ = false;
  std::jthread thread_;
};

}  // namespace querygate
