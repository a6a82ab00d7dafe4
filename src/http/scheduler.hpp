#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace querygate::http {

struct Capacity {
  /// How many tasks run at once.
  std::size_t slots = 1;
  std::size_t queue = 0;
};

/// Shares worker threads fairly among callers. A caller with a task running starts another only while over half of
/// the slots are free, which keeps the rest for other callers. Waiting callers take turns, and those that have had
/// no task started go first. A caller may queue a task only while it has fewer waiting than the queue has room left.
/// Thread-safe.
class Scheduler {
 public:
  struct Task {
    std::function<void()> work;
    /// Runs after the slot is given back, so that a client's next request finds it free.
    std::function<void()> then;
    /// If it can start at once, it need not wake a worker. See `run_here`.
    bool is_short = false;
  };

  Scheduler() = default;
  Scheduler(const Scheduler&) = delete;
  Scheduler(Scheduler&&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;
  Scheduler& operator=(Scheduler&&) = delete;
  ~Scheduler();

  /// False when the task can neither start nor wait. The capacity holds from now on, for every caller.
  [[nodiscard]] bool submit(const std::string& caller, Capacity capacity, Task task);
  [[nodiscard]] std::size_t running() const;
  [[nodiscard]] std::size_t queued() const;

 private:
  struct CallerTasks {
    std::size_t running = 0;
    /// One of the caller's tasks has started since the caller was last idle.
    bool served = false;
    std::list<Task> waiting;
  };
  using ByCaller = std::map<std::string, CallerTasks>;

  [[nodiscard]] bool may_start(const CallerTasks& tasks) const;
  void take_slot(CallerTasks& tasks);
  void hand_to_worker(ByCaller::iterator tasks, Task task);
  void start_waiting(bool by_worker);
  void run(ByCaller::iterator tasks, const Task& task, bool by_worker);
  void work();

  mutable std::mutex mutex_;
  std::condition_variable started_;
  Capacity capacity_;
  ByCaller by_caller_;
  /// The callers that have a task waiting, next in turn first.
  std::list<ByCaller::iterator> turns_;
  /// Tasks that hold a slot and that no thread has picked up yet.
  std::deque<std::pair<ByCaller::iterator, Task>> ready_;
  std::size_t running_ = 0;
  std::size_t queued_ = 0;
  bool ended_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace querygate::http
