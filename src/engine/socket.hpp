#pragma once

#include "engine/connection.hpp"

namespace querygate {

/// Waits for `poll` events. Gives those that came, or 0 once the deadline is over.
short wait_for_socket(int socket, short events, const Deadline& deadline);

/// A server says nothing to an idle session, except that it is closing it.
bool is_quiet(int socket);

/// Sends TCP keepalives after a minute of silence, so that a firewall keeps the session, or its loss is noticed.
void probe_when_idle(int socket);

/// The time left, rounded up to whole seconds so that a session's setting rarely changes. The client stops a statement
/// on time; the server's own timeout is for when the client is gone.
std::chrono::milliseconds server_timeout(const Deadline& deadline);

/// Passes rows to a sink. Once the sink has had enough, the rest is read and thrown away only while that is cheaper
/// than a new connection.
class RowFeed {
 public:
  RowFeed(const RowSink& sink, Deadline deadline) : sink_(&sink), deadline_(std::move(deadline)) {}

  void deliver(std::span<const Cell> row);
  [[nodiscard]] bool satisfied() const { return satisfied_; }
  /// A driver keeps the buffer of its largest row for as long as its session lasts.
  [[nodiscard]] bool had_huge_row() const { return had_huge_row_; }
  /// When to stop reading.
  [[nodiscard]] const Deadline& deadline() const { return deadline_; }

 private:
  const RowSink* sink_;
  Deadline deadline_;
  bool satisfied_ = false;
  bool had_huge_row_ = false;
};

}  // namespace querygate
