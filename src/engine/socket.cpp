#include "engine/socket.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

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

void probe_when_idle(int socket) {
  const auto set = [&](int level, int option, int value) { setsockopt(socket, level, option, &value, sizeof value); };
  set(SOL_SOCKET, SO_KEEPALIVE, 1);
  set(IPPROTO_TCP, TCP_KEEPINTVL, 10);
#ifdef __APPLE__
  set(IPPROTO_TCP, TCP_KEEPALIVE, 60);
#else
  set(IPPROTO_TCP, TCP_KEEPIDLE, 60);
#endif
}

std::chrono::milliseconds server_timeout(const Deadline& deadline) {
  return std::chrono::ceil<std::chrono::seconds>(
      std::min<std::chrono::milliseconds>(deadline.left(), std::chrono::days(20)));
}

void RowFeed::deliver(std::span<const Cell> row) {
  constexpr std::size_t huge_row_bytes = std::size_t{4} << 20U;
  std::size_t bytes = 0;
  for (const Cell& cell : row) {
    if (const auto* text = std::get_if<std::string_view>(&cell)) bytes += text->size();
    if (const auto* blob = std::get_if<Blob>(&cell)) bytes += blob->bytes.size();
  }
  if (bytes > huge_row_bytes) had_huge_row_ = true;
  if (satisfied_ || (*sink_)(row)) return;
  satisfied_ = true;
  deadline_.at = std::min(deadline_.at, Deadline::Clock::now() + std::chrono::milliseconds(50));
}

}  // namespace querygate
