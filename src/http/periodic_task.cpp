#include "http/errand.hpp"

#include <utility>

namespace querygate {

Errand::Errand(std::function<void()> job, std::chrono::milliseconds interval)
    : job_(std::move(job)), interval_(interval), thread_([this](const std::stop_token& stop) { loop(stop); }) {}

void Errand::demand(std::function<void()> then) {
  {
    const std::scoped_lock lock(mutex_);
    if (then || waiting_.empty()) waiting_.push_back(std::move(then));
  }
  demanded_.notify_one();
}

void Errand::loop(const std::stop_token& stop) {
  while (true) {
    std::unique_lock lock(mutex_);
    demanded_.wait_for(lock, stop, interval_, [&] { return !waiting_.empty(); });
    if (stop.stop_requested()) return;
    const auto served = std::exchange(waiting_, {});
    lock.unlock();
    job_();
    for (const auto& then : served) {
      if (then) then();
    }
  }
}

}  // namespace querygate
