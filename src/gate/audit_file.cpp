#include "gate/audit_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <climits>
#include <system_error>

namespace querygate {
namespace {

bool ends_in_mid_line(const std::string& file, const struct stat& facts) {
  if (!S_ISREG(facts.st_mode) || facts.st_size == 0) return false;
  const int reader = open(file.c_str(), O_RDONLY | O_CLOEXEC);
  if (reader < 0) return false;
  char last = '\n';
  const bool torn = pread(reader, &last, 1, facts.st_size - 1) == 1 && last != '\n';
  close(reader);
  return torn;
}

}  // namespace

Error AuditFile::failure(int cause) const {
  return {.failure = Failure::unavailable,
          .message = "The request could not be audited.",
          .detail = fmt::format("Audit file {}: {}", settings_.file, std::generic_category().message(cause))};
}

Status AuditFile::open_current() {
  struct stat facts{};
  const auto identity = [&] { return std::pair<std::uint64_t, std::uint64_t>(facts.st_dev, facts.st_ino); };
  if (descriptor_ && stat(settings_.file.c_str(), &facts) == 0 && identity() == identity_) return Done{};
  const int opened = open(settings_.file.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (opened < 0) return failure(errno);
  descriptor_ = std::shared_ptr<const int>(std::make_unique<int>(opened).release(), [](const int* descriptor) {
    close(*std::unique_ptr<const int>(descriptor));
  });
  if (fstat(opened, &facts) != 0) return failure(errno);
  identity_ = identity();
  torn_ = ends_in_mid_line(settings_.file, facts);
  last_error_ = 0;
  return Done{};
}

// A pipe may take a record in parts, and may be full.
Status AuditFile::write_to_stream(std::string_view line) {
  constexpr int longest_wait_ms = 5000;
  pollfd output{.fd = stream_, .events = POLLOUT, .revents = 0};
  for (last_error_ = 0; !line.empty() && last_error_ == 0;) {
    const int ready = poll(&output, 1, longest_wait_ms);
    // A pipe that polls as writable takes PIPE_BUF bytes without blocking.
    const ssize_t written = ready > 0 ? write(stream_, line.data(), std::min<std::size_t>(line.size(), PIPE_BUF)) : -1;
    if (written > 0) line.remove_prefix(static_cast<std::size_t>(written));
    if (written > 0) torn_ = !line.empty();
    if (written < 0 && (ready == 0 || (errno != EINTR && errno != EAGAIN)))
      last_error_ = ready == 0 ? ETIMEDOUT : errno;
  }
  return last_error_ == 0 ? Status(Done{}) : failure(last_error_);
}

Status AuditFile::append(const Event& event) {
  std::string line = audit_line(event, settings_.values);
  std::unique_lock lock(mutex_);
  if (!settings_.is_to_file()) return write_to_stream(torn_ ? '\n' + line : line);
  if (Status opened = open_current(); !opened) return opened;
  if (torn_) line.insert(0, 1, '\n');
  const ssize_t written = write(*descriptor_, line.data(), line.size());
  last_error_ = written < 0 ? errno : 0;
  if (written >= 0) torn_ = static_cast<std::size_t>(written) < line.size();
  if (written >= 0 && torn_) last_error_ = ENOSPC;
  if (last_error_ != 0) return failure(last_error_);
  // Others may write while this waits for the disk, and one flush then serves them all.
  const auto descriptor = descriptor_;
  lock.unlock();
  if (settings_.sync && fdatasync(*descriptor) != 0 && errno != EINVAL) return failure(errno);
  return Done{};
}

Status AuditFile::ready() {
  const std::lock_guard lock(mutex_);
  if (!settings_.is_to_file()) return last_error_ == 0 ? Status(Done{}) : write_to_stream("\n");
  if (Status opened = open_current(); !opened) return opened;
  // A blank line is no record, and shows whether a full disk has room again.
  if (last_error_ != 0 && write(*descriptor_, "\n", 1) != 1) return failure(errno);
  if (std::exchange(last_error_, 0) != 0) torn_ = false;
  return Done{};
}

}  // namespace querygate
