#include "http/periodic_task.hpp"

#include <utility>

namespace querygate::http {

PeriodicTask::PeriodicTask(std::function<void()> job, std::chrono::milliseconds interval)
    : job_(std::move(job)), interval_(interval), thread_([this](const std::stop_token& stop) { loop(stop); }) {}

void PeriodicTask::run_soon(std::function<void()> then) {
  {
    const std::scoped_lock lock(mutex_);
    if (then || waiting_.empty()) waiting_.push_back(std::move(then));
  }
  requested_.notify_one();
}

void PeriodicTask::loop(const std::stop_token& stop) {
  while (true) {
    std::unique_lock lock(mutex_);
    requested_.wait_for(lock, stop, interval_, [&] { return !waiting_.empty(); });
    if (stop.stop_requested()) return;
    const auto served = std::exchange(waiting_, {});
    lock.unlock();
    job_();
    for (const auto& then : served) {
      if (then) then();
    }
  }
}

}  // namespace querygate::http
