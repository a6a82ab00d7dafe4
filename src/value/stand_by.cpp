#include "value/stand_by.hpp"

#include <utility>

namespace querygate {

std::uint64_t StandBy::begin() {
  const std::scoped_lock lock(mutex_);
  if (!thread_.joinable()) thread_ = std::jthread([this](const std::stop_token& stop) { watch(stop); });
  is_open_ = true;
  if (std::exchange(is_asleep_, false)) changed_.notify_all();
  return ++latest_;
}

void StandBy::end(std::uint64_t job, const std::function<void()>& recall) {
  std::unique_lock lock(mutex_);
  if (job == latest_) is_open_ = false;
  if (job != covered_) return;
  if (recall) recall();
  changed_.wait(lock, [&] { return job != covered_; });
}

void StandBy::watch(const std::stop_token& stop) {
  constexpr std::chrono::milliseconds look_every{2};
  std::unique_lock lock(mutex_);
  while (!stop.stop_requested()) {
    const std::uint64_t seen = latest_;
    changed_.wait_for(lock, stop, look_every, [] { return false; });
    if (seen != latest_) continue;
    if (std::exchange(is_open_, false)) {
      covered_ = seen;
      lock.unlock();
      step_in_();
      lock.lock();
      covered_ = 0;
      changed_.notify_all();
    } else {
      is_asleep_ = true;
      changed_.wait(lock, stop, [&] { return !is_asleep_; });
    }
  }
}

}  // namespace querygate
