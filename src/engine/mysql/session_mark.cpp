#include "engine/mysql/session_mark.hpp"

#include <fmt/core.h>

#include <random>

namespace querygate::mysql {
namespace {

constexpr int most_tries_for_server = 8;
/// It only says when to stop looking, so two servers may share one without harm.
constexpr std::string_view server_name_sql = "concat_ws(' ', @@hostname, @@port, @@server_id)";

}  // namespace

SessionMark SessionMark::put_on(MysqlSession& session, const Deadline& deadline) {
  std::random_device random;
  const std::string lock = fmt::format("querygate_{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
  SessionMark mark;
  if (auto server =
          session.value(fmt::format("SELECT IF(GET_LOCK('{}', 0), {}, NULL)", lock, server_name_sql), deadline)) {
    mark.lock_ = lock;
    mark.server_ = *std::move(server);
  }
  return mark;
}

void SessionMark::end_session(const MysqlAddress& address, const Deadline& deadline) const {
  for (int i = 0; !lock_.empty() && i < most_tries_for_server && !deadline.over(); ++i) {
    auto other = MysqlSession::open(address, deadline);
    if (!other) continue;
    // One statement, so that no proxy can send the test and the kill to different servers. No session has the number 0.
    if (other->command(fmt::format("KILL CONNECTION coalesce(IS_USED_LOCK('{}'), 0)", lock_), deadline)) return;
    if (other->value(fmt::format("SELECT {}", server_name_sql), deadline) == server_) return;
  }
}

}  // namespace querygate::mysql
