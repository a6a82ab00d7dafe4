#include "http/loop.hpp"

#include <boost/asio/post.hpp>
#include <utility>

namespace querygate::http {
namespace {

/// Null on a thread that only stands in.
Loop*& own_loop() {
  thread_local Loop* loop = nullptr;
  return loop;
}

}  // namespace

void Loop::run() {
  own_loop() = this;
  while (io_.run_one() > 0) {
    while (job_) {
      const std::uint64_t number = stand_by_.begin();
      own_loop() = nullptr;
      std::exchange(job_, {})();
      own_loop() = this;
      stand_by_.end(number, [this] {
        is_recalled_ = true;
        boost::asio::post(io_, [] {});
      });
      is_recalled_ = false;
    }
  }
  own_loop() = nullptr;
}

bool run_here(std::function<void()> job) {
  Loop* loop = own_loop();
  if (!loop || loop->job_) return false;
  loop->job_ = std::move(job);
  return true;
}

}  // namespace querygate::http
