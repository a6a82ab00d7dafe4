#include "http/scheduler.hpp"

#include <algorithm>

#include "http/loop.hpp"

namespace querygate::http {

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
  const auto tasks = by_caller_.try_emplace(caller).first;
  std::list<Task>& waiting = tasks->second.waiting;
  if (waiting.empty() && may_start(tasks->second)) {
    take_slot(tasks->second);
    if (task.is_short && run_here([this, tasks, task] { run(tasks, task, false); })) return true;
    hand_to_worker(tasks, std::move(task));
    lock.unlock();
    started_.notify_one();
    return true;
  }
  if (queued_ + waiting.size() >= capacity.queue) {
    if (waiting.empty() && tasks->second.running == 0) by_caller_.erase(tasks);
    return false;
  }
  if (waiting.empty()) {
    turns_.insert(tasks->second.served
                      ? turns_.end()
                      : std::ranges::find_if(turns_, [](ByCaller::iterator other) { return other->second.served; }),
                  tasks);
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

bool Scheduler::may_start(const CallerTasks& tasks) const {
  return (tasks.running == 0 ? running_ : 2 * running_) < capacity_.slots;
}

void Scheduler::take_slot(CallerTasks& tasks) {
  ++tasks.running;
  tasks.served = true;
  ++running_;
}

void Scheduler::hand_to_worker(ByCaller::iterator tasks, Task task) {
  ready_.emplace_back(tasks, std::move(task));
  if (running_ > threads_.size()) threads_.emplace_back([this] { work(); });
}

void Scheduler::start_waiting(bool by_worker) {
  for (auto turn = turns_.begin(); turn != turns_.end() && running_ < capacity_.slots;) {
    const ByCaller::iterator tasks = *turn;
    if (!may_start(tasks->second)) {
      ++turn;
      continue;
    }
    take_slot(tasks->second);
    hand_to_worker(tasks, std::move(tasks->second.waiting.front()));
    tasks->second.waiting.pop_front();
    --queued_;
    if (!tasks->second.waiting.empty()) turns_.push_back(tasks);
    turn = turns_.erase(turn);
    // A worker that freed the slot comes back for the first of these.
    if (!by_worker || ready_.size() > 1) started_.notify_one();
  }
}

void Scheduler::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    started_.wait(lock, [&] { return ended_ || !ready_.empty(); });
    if (ready_.empty()) return;
    auto [tasks, task] = std::move(ready_.front());
    ready_.pop_front();
    lock.unlock();
    // This may destroy a replaced policy and close its connections, which must not happen under the lock.
    run(tasks, std::exchange(task, {}), true);
    lock.lock();
  }
}

void Scheduler::run(ByCaller::iterator tasks, const Task& task, bool by_worker) {
  task.work();
  std::unique_lock lock(mutex_);
  --running_;
  if (--tasks->second.running == 0 && tasks->second.waiting.empty()) by_caller_.erase(tasks);
  start_waiting(by_worker);
  lock.unlock();
  task.then();
}

}  // namespace querygate::http
