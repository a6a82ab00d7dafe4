#include "engine/socket.hpp"

#include <poll.h>

#include <algorithm>

namespace querygate {

short wait_for_socket(int socket, short events, const Deadline& deadline) {
  const std::chrono::milliseconds slice(deadline.stop.stop_possible() ? 20 : 60'000);
  while (!deadline.over()) {
    pollfd watched{.fd = socket, .events = events, .revents = 0};
    if (poll(&watched, 1, static_cast<int>(std::min(deadline.left(), slice).count())) > 0) return watched.revents;
  }
  return 0;
}

bool is_quiet(int socket) {
  pollfd watched{.fd = socket, .events = POLLIN, .revents = 0};
  return socket >= 0 && poll(&watched, 1, 0) == 0;
}

std::chrono::milliseconds server_timeout(const Deadline& deadline) {
  return std::chrono::ceil<std::chrono::seconds>(
      std::min<std::chrono::milliseconds>(deadline.left(), std::chrono::days(20)));
}

void RowFeed::deliver(std::span<const Cell> row) {
  if (satisfied_ || (*sink_)(row)) return;
  satisfied_ = true;
  deadline_.at = std::min(deadline_.at, Deadline::Clock::now() + std::chrono::milliseconds(50));
}

}  // namespace querygate
