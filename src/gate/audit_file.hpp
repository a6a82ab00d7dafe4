#pragma once

#include <memory>
#include <mutex>

#include "policy/settings.hpp"
#include "querygate/events.hpp"

namespace querygate {

/// The audit file: one line for each record, appended by one system call, so that processes can share it and the death
/// of one loses nothing that it had answered. It follows a rotation by itself. Thread-safe.
class AuditFile {
 public:
  /// `stream` stands for standard output.
  AuditFile(AuditSettings settings, int stream) : settings_(std::move(settings)), stream_(stream) {}

  Status append(const Event& event);
  /// Whether the file can be opened, and the last record went in.
  Status ready();

 private:
  Status open_current();
  Status write_to_stream(std::string_view line);
  [[nodiscard]] Error failure(int cause) const;

  AuditSettings settings_;
  int stream_;
  std::mutex mutex_;
  std::shared_ptr<const int> descriptor_;
  std::pair<std::uint64_t, std::uint64_t> identity_;
  /// The file ends in part of a line, which the next record must not continue.
  bool torn_ = false;
  int last_error_ = 0;
};

/// `Event::to_json` as one line, written without a copy of the plan.
std::string audit_line(const Event& event, bool with_values);

}  // namespace querygate
