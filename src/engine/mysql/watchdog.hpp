#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "engine/connection.hpp"

namespace querygate::mysql {

/// Shuts a socket at a deadline, which ends any call that waits on it. The connector's own non-blocking calls will not
/// do: over TLS, they block.
class Watchdog {
 public:
  /// Keeps a deadline for as long as it lives. One at a time.
  class Watch {
   public:
    Watch(Watchdog& watchdog, const Deadline& deadline);
    Watch(const Watch&) = delete;
    Watch(Watch&&) = delete;
    Watch& operator=(const Watch&) = delete;
    Watch& operator=(Watch&&) = delete;
    ~Watch();

    void move_to(Deadline::Clock::time_point at) { watchdog_->set_alarm(at); }

   private:
    Watchdog* watchdog_;
    std::stop_callback<std::function<void()>> on_stop_;
  };

  Watchdog();
  Watchdog(const Watchdog&) = delete;
  Watchdog(Watchdog&&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  Watchdog& operator=(Watchdog&&) = delete;
  ~Watchdog();

  /// Takes a descriptor of its own, since the connector may close its one at any time. False if none is left.
  [[nodiscard]] bool guard(int socket);
  /// Shuts the socket now, and any later one.
  void shut();

 private:
  static constexpr auto never = Deadline::Clock::time_point::max();
  void set_alarm(Deadline::Clock::time_point at);
  void keep_time(const std::stop_token& finished);

  std::mutex mutex_;
  std::condition_variable_any changed_;
  int socket_ = -1;
  bool is_shut_ = false;
  Deadline::Clock::time_point alarm_ = never;
  Deadline::Clock::time_point sleeps_until_ = never;
  std::jthread thread_;
};

}  // namespace querygate::mysql
