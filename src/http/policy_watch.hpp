#pragma once

#include <chrono>
#include <functional>
#include <optional>

#include "http/policy_files.hpp"
#include "querygate/error.hpp"

namespace querygate::http {

/// Decides when a policy's files are to be loaded again. Make it before the first load, and use it from one thread.
class PolicyWatch {
 public:
  static constexpr std::chrono::milliseconds interval{250};

  explicit PolicyWatch(std::string file);

  struct Outcome {
    Status loaded;
    bool will_retry = false;
  };
  /// Call it at each `interval`. It calls `load` if that is due or `forced`. Without an outcome, whatever `load` made
  /// must not be used: the files changed under it.
  std::optional<Outcome> poll(bool forced, const std::function<Status()>& load);

 private:
  using Clock = std::chrono::steady_clock;

  PolicyFiles files_;
  std::string tried_stamp_;
  std::string seen_stamp_;
  Clock::time_point retry_at_ = Clock::time_point::max();
  Clock::time_point survey_at_;
};

}  // namespace querygate::http
