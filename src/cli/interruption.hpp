#pragma once

#include <atomic>
#include <csignal>
#include <stop_token>
#include <thread>

namespace querygate::cli {

/// While it lives, SIGINT and SIGTERM request a stop, so that the statement ends in the database and is audited.
/// A second signal ends the process. Make it before any other thread starts, since threads inherit its signal mask.
class Interruption {
 public:
  Interruption();
  Interruption(const Interruption&) = delete;
  Interruption(Interruption&&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  Interruption& operator=(Interruption&&) = delete;
  ~Interruption();

  [[nodiscard]] std::stop_token token() const { return stop_.get_token(); }

 private:
  sigset_t signals_{};
  sigset_t earlier_mask_{};
  std::stop_source stop_;
  std::atomic<bool> finished_ = false;
  std::thread listener_;
};

}  // namespace querygate::cli
