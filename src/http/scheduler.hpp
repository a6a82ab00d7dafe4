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

namespace querygate {

struct Capacity {
  /// How many tasks run at once.
  std::size_t slots = 1;
  std::size_t queue = 0;
};

/// Shares worker threads among callers. A caller gets another slot only while it holds fewer than are free, and
/// likewise a place in the queue. So one caller takes half at most, the next half of the rest, and a newcomer finds
/// room. Callers that wait take turns. Thread-safe.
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
  struct Lane {
    std::size_t running = 0;
    std::list<Task> waiting;
  };
  using Lanes = std::map<std::string, Lane>;

  [[nodiscard]] bool may_start(const Lane& lane) const { return running_ + lane.running < capacity_.slots; }
  void start(Lanes::iterator lane, Task task);
  void start_waiting();
  void work();

  mutable std::mutex mutex_;
  std::condition_variable started_;
  Capacity capacity_;
  Lanes lanes_;
  /// The lanes that have a task waiting, next in turn first.
  std::list<Lanes::iterator> turns_;
  /// Tasks that hold a slot and that no thread has picked up yet.
  std::deque<std::pair<Lanes::iterator, Task>> ready_;
  std::size_t running_ = 0;
  std::size_t queued_ = 0;
  bool ended_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace querygate
