#include "mcp/line_reader.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace querygate::mcp {

LineReader::LineReader(std::size_t max_bytes) : max_bytes_(max_bytes), closing_(eventfd(0, EFD_CLOEXEC)) {
  if (closing_ < 0) throw std::system_error(errno, std::generic_category(), "eventfd");
}

LineReader::~LineReader() { ::close(closing_); }

void LineReader::close() const { eventfd_write(closing_, 1); }

std::optional<std::string> LineReader::next() {
  std::string line;
  while (!unread_.empty() || fill()) {
    const std::size_t end = std::min(unread_.find('\n'), unread_.size());
    if (line.size() <= max_bytes_) line += unread_.substr(0, end);
    const bool complete = end < unread_.size();
    unread_.remove_prefix(complete ? end + 1 : end);
    if (complete) return line;
  }
  return line.empty() ? std::nullopt : std::optional(std::move(line));
}

bool LineReader::fill() {
  std::array watched{pollfd{.fd = closing_, .events = POLLIN}, pollfd{.fd = STDIN_FILENO, .events = POLLIN}};
  while (::poll(watched.data(), watched.size(), -1) < 0 && errno == EINTR) continue;
  const ssize_t count = watched[0].revents == 0 ? ::read(STDIN_FILENO, buffer_.data(), buffer_.size()) : 0;
  unread_ = std::string_view(buffer_.data(), count > 0 ? static_cast<std::size_t>(count) : 0);
  return count > 0;
}

}  // namespace querygate::mcp
