#include "http/scheduler.hpp"

#include <algorithm>

namespace querygate {

Scheduler::~Scheduler() {
  {
    const std::scoped_lock lock(mutex_);
    ended_ = true;
  }
  started_.notify_all();
  threads_.clear();
}

bool Scheduler::submit(const std::string& caller, Capacity capacity, Task task) {
  std::unique_lock lock(mutex_);
  capacity_ = capacity;
  const auto lane = lanes_.try_emplace(caller).first;
  std::list<Task>& waiting = lane->second.waiting;
  if (waiting.empty() && may_start(lane->second)) {
    start(lane, std::move(task));
    lock.unlock();
    started_.notify_one();
    return true;
  }
  if (queued_ + waiting.size() >= capacity.queue) {
    if (waiting.empty() && lane->second.running == 0) lanes_.erase(lane);
    return false;
  }
  if (waiting.empty()) {
    turns_.insert(lane->second.served
                      ? turns_.end()
                      : std::ranges::find_if(turns_, [](Lanes::iterator other) { return other->second.served; }),
                  lane);
  }
  waiting.push_back(std::move(task));
  ++queued_;
  return true;
}

std::size_t Scheduler::running() const {
  const std::scoped_lock lock(mutex_);
  return running_;
}

std::size_t Scheduler::queued() const {
  const std::scoped_lock lock(mutex_);
  return queued_;
}

bool Scheduler::may_start(const Lane& lane) const {
  return (lane.running == 0 ? running_ : 2 * running_) < capacity_.slots;
}

void Scheduler::start(Lanes::iterator lane, Task task) {
  ++lane->second.running;
  lane->second.served = true;
  ready_.emplace_back(lane, std::move(task));
  if (++running_ > threads_.size()) threads_.emplace_back([this] { work(); });
}

void Scheduler::start_waiting() {
  for (auto turn = turns_.begin(); turn != turns_.end() && running_ < capacity_.slots;) {
    const Lanes::iterator lane = *turn;
    if (!may_start(lane->second)) {
      ++turn;
      continue;
    }
    start(lane, std::move(lane->second.waiting.front()));
    lane->second.waiting.pop_front();
    --queued_;
    if (!lane->second.waiting.empty()) turns_.push_back(lane);
    turn = turns_.erase(turn);
    // The thread that freed the slot comes back for the first of these.
    if (ready_.size() > 1) started_.notify_one();
  }
}

void Scheduler::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    started_.wait(lock, [&] { return ended_ || !ready_.empty(); });
    if (ready_.empty()) return;
    auto [lane, task] = std::move(ready_.front());
    ready_.pop_front();
    lock.unlock();
    task.work();
    lock.lock();
    --running_;
    if (--lane->second.running == 0 && lane->second.waiting.empty()) lanes_.erase(lane);
    start_waiting();
    lock.unlock();
    task.then();
    // This may drop the last hold on a replaced policy and close its connections, so the lock stays free.
    task = {};
    lock.lock();
  }
}

}  // namespace querygate
