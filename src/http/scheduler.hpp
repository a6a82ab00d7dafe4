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

/// Shares worker threads among callers. A caller that holds a slot gets another only while over half are free, so the
/// other half is kept for callers that hold none. Callers that wait take turns, and one that has only just come goes
/// before those that have been served. A caller gets a place in the queue only while it holds fewer than are free.
/// Thread-safe.
class Scheduler {
 public:
  struct Task {
    std::function<void()> work;
    /// Runs after the slot is given back, so that a client's next request finds it free.
    std::function<void()> then;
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
    /// One of its tasks has started since it last had none.
    bool served = false;
    std::list<Task> waiting;
  };
  using ByCaller = std::map<std::string, CallerTasks>;

  [[nodiscard]] bool may_start(const CallerTasks& tasks) const;
  void start(ByCaller::iterator tasks, Task task);
  void start_waiting();
  void work();

  mutable std::mutex mutex_;
  std::condition_variable started_;
  Capacity capacity_;
  ByCaller by_caller_;
  /// The lanes that have a task waiting, next in turn first.
  std::list<ByCaller::iterator> turns_;
  /// Tasks that hold a slot and that no thread has picked up yet.
  std::deque<std::pair<ByCaller::iterator, Task>> ready_;
  std::size_t running_ = 0;
  std::size_t queued_ = 0;
  bool ended_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace querygate::http
