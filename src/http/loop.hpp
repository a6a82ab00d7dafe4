#pragma once

#include <atomic>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <functional>

#include "value/stand_by.hpp"

namespace querygate::http {

/// Runs the handlers of some connections, on one thread at a time.
class Loop {
 public:
  boost::asio::io_context& io() { return io_; }

  /// Returns after `finish`, once no handler is left to wait for.
  void run();
  /// From within a handler.
  void finish() { until_finished_.reset(); }

 private:
  friend bool run_here(std::function<void()> job);

  boost::asio::io_context io_{1};
  boost::asio::executor_work_guard<boost::asio::io_context::executor_type> until_finished_{io_.get_executor()};
  std::function<void()> job_;
  std::atomic<bool> is_recalled_ = false;
  StandBy stand_by_{[this] {
    while (!is_recalled_ && io_.run_one() > 0) continue;
  }};
};

/// From within a handler: runs the job on this thread once the handler has returned, which saves waking another. It may
/// block, since another thread takes over the loop if it lasts. False if this thread cannot run it.
bool run_here(std::function<void()> job);

}  // namespace querygate::http
