#pragma once

#include "engine/mysql/session.hpp"

namespace querygate::mysql {

/// Lets one session be ended from another. A session's number will not do for that: behind a balancer, or after a
/// restart, the other reaches a server on which the number is a stranger's. So the session holds a lock with a random
/// name, and `KILL` goes to whoever holds that lock.
class SessionMark {
 public:
  /// A server that has no named locks leaves the session unmarked, and its own timeout then ends the statement.
  static SessionMark put_on(MysqlSession& session, const Deadline& deadline);

  /// Connects a few times, until it reaches the session's server.
  void end_session(const MysqlAddress& address, const Deadline& deadline) const;

 private:
  std::string lock_;
  std::string server_;
};

}  // namespace querygate::mysql
