#include "engine/mysql/watchdog.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

namespace querygate::mysql {

Watchdog::Watch::Watch(Watchdog& watchdog, const Deadline& deadline)
    : watchdog_(&watchdog), on_stop_(deadline.stop, [&watchdog] { watchdog.shut(); }) {
  move_to(deadline.at);
}

Watchdog::Watch::~Watch() { move_to(never); }

Watchdog::Watchdog() : thread_([this](const std::stop_token& finished) { keep_time(finished); }) {}

Watchdog::~Watchdog() {
  thread_.request_stop();
  thread_.join();
  if (socket_ < 0) return;
  // Only a reset frees a server that is waiting for room to write more rows.
  const linger reset{.l_onoff = 1, .l_linger = 0};
  if (is_shut_) setsockopt(socket_, SOL_SOCKET, SO_LINGER, &reset, sizeof reset);
  close(socket_);
}

bool Watchdog::guard(int socket) {
  const std::lock_guard lock(mutex_);
  if (socket_ >= 0) close(socket_);
  socket_ = fcntl(socket, F_DUPFD_CLOEXEC, 0);
  if (is_shut_ || socket_ < 0) shutdown(socket, SHUT_RDWR);
  return socket_ >= 0;
}

void Watchdog::shut() {
  const std::lock_guard lock(mutex_);
  is_shut_ = true;
  if (socket_ >= 0) shutdown(socket_, SHUT_RDWR);
}

// Most deadlines are later than the one before, and those wake no thread.
void Watchdog::set_alarm(Deadline::Clock::time_point at) {
  const std::lock_guard lock(mutex_);
  alarm_ = at;
  if (at < sleeps_until_) changed_.notify_one();
}

void Watchdog::keep_time(const std::stop_token& finished) {
  // The program's signals are for its own threads.
  sigset_t all{};
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);

  std::unique_lock lock(mutex_);
  while (!finished.stop_requested()) {
    const auto now = Deadline::Clock::now();
    if (now >= alarm_) {
      is_shut_ = true;
      if (socket_ >= 0) shutdown(socket_, SHUT_RDWR);
      return;
    }
    sleeps_until_ = std::min(alarm_, now + std::chrono::hours(1));
    changed_.wait_until(lock, finished, sleeps_until_, [&] { return alarm_ < sleeps_until_; });
  }
}

}  // namespace querygate::mysql
