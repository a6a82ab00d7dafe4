#include "http/log.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <climits>
#include <utility>

#include "value/time.hpp"

namespace querygate::http {
namespace {

constexpr std::size_t max_pending_log_bytes = std::size_t{1} << 20U;

}  // namespace

ServerLog::ServerLog() {
  flusher_.emplace([this] { flush(); }, std::chrono::milliseconds(100));
}

ServerLog::~ServerLog() {
  flusher_.reset();
  flush();
}

void ServerLog::write(std::string_view event, const Json& fields) {
  std::string members;
  for (const auto& [key, value] : fields.members()) members += fmt::format(R"(,"{}":{})", key, value.dump());
  write_members(event, members);
  if (flusher_) flusher_->run_soon();
}

void ServerLog::write_members(std::string_view event, std::string_view members) {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  const std::string time = spell_instant({std::chrono::duration_cast<std::chrono::microseconds>(now).count()}, 0);
  const std::string line = fmt::format("{{\"time\":\"{}\",\"event\":\"{}\"{}}}\n", time, event, members);
  const std::scoped_lock lock(mutex_);
  if (pending_.size() < max_pending_log_bytes) {
    pending_ += line;
  } else {
    ++dropped_;
  }
}

void ServerLog::flush() {
  std::unique_lock lock(mutex_);
  const std::string text = std::exchange(pending_, {});
  lock.unlock();
  std::string_view rest = text;
  pollfd output{.fd = STDERR_FILENO, .events = POLLOUT, .revents = 0};
  // A pipe that polls as writable takes PIPE_BUF bytes without blocking.
  while (!rest.empty() && ::poll(&output, 1, 100) > 0) {
    const ssize_t written = ::write(STDERR_FILENO, rest.data(), std::min<std::size_t>(rest.size(), PIPE_BUF));
    if (written <= 0) break;
    rest.remove_prefix(static_cast<std::size_t>(written));
  }
  lock.lock();
  pending_.insert(0, rest);
  const std::size_t dropped = rest.empty() ? std::exchange(dropped_, 0) : 0;
  lock.unlock();
  if (dropped > 0) write_members("log_lines_dropped", fmt::format(R"(,"count":{})", dropped));
}

}  // namespace querygate::http
