#include "engine/pool.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <exception>
#include "engine/registry.hpp"

namespace querygate {
namespace {

/// A failure sooner than this is put down to the session's age. A later one may be the statement's own doing.
constexpr std::chrono::milliseconds stale_session_fails_within{250};

}  // namespace

/// The right to one of the pool's connections, given back however the work ends.
class Pool::Lease {
 public:
  /// The pool is locked.
  explicit Lease(Pool& pool) : pool_(&pool) {
    ++pool.lent_;
    if (pool.idle_.empty()) return;
    connection = std::move(pool.idle_.back());
    pool.idle_.pop_back();
  }
  Lease(const Lease&) = delete;
  Lease(Lease&&) = delete;
  Lease& operator=(const Lease&) = delete;
  Lease& operator=(Lease&&) = delete;
  ~Lease() {
    if (connection && (std::uncaught_exceptions() > exceptions_ || !connection->ended_cleanly())) connection.reset();
    const std::lock_guard lock(pool_->mutex_);
    --pool_->lent_;
    if (connection) pool_->idle_.push_back(std::move(connection));
    pool_->freed_.notify_one();
  }

  std::unique_ptr<Connection> connection;

 private:
  Pool* pool_;
  int exceptions_ = std::uncaught_exceptions();
};

Pool::Pool(Source source, std::unique_ptr<Connection> first) : source_(std::move(source)) {
  idle_.reserve(source_.pool_size);
  if (first) idle_.push_back(std::move(first));
}

bool Pool::is_full() {
  const std::lock_guard lock(mutex_);
  return lent_ >= source_.pool_size;
}

Status Pool::lend(const Deadline& deadline, const std::function<Status(Connection&)>& work) {
  std::unique_lock lock(mutex_);
  const auto has_room = [&] { return lent_ < source_.pool_size; };
  if (!has_room() && !freed_.wait_until(lock, deadline.stop,
                                        std::min(deadline.at, Deadline::Clock::now() + source_.pool_wait), has_room)) {
    if (deadline.stop.stop_requested()) return deadline.error();
    return source_failure(fmt::format("All {} connections to source {} stayed busy. See pool_size and pool_wait_ms.",
                                      source_.pool_size, source_.name));
  }
  Lease lease(*this);
  lock.unlock();
  if (deadline.over()) return deadline.error();

  if (lease.connection && lease.connection->usable()) {
    const auto started = Deadline::Clock::now();
    Status status = work(*lease.connection);
    if (status || status.error().failure != Failure::unavailable || lease.connection->usable() ||
        Deadline::Clock::now() - started > stale_session_fails_within) {
      return status;
    }
  }
  lease.connection.reset();
  auto opened = connect(source_, deadline);
  if (!opened) return opened.error();
  lease.connection = *std::move(opened);
  return work(*lease.connection);
}

}  // namespace querygate
