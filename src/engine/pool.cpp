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
  Lease(Pool& pool, std::string database) : database(std::move(database)), pool_(&pool) {
    ++pool.lent_;
    std::vector<Idle>& idle = pool.idle_;
    const auto own = std::ranges::find(idle.rbegin(), idle.rend(), this->database, &Idle::database);
    if (own != idle.rend()) {
      connection = std::move(own->connection);
      idle.erase(std::prev(own.base()));
    } else if (pool.lent_ + idle.size() > pool.source_.pool_size) {
      displaced = std::move(idle.front().connection);
      idle.erase(idle.begin());
    }
  }
  Lease(const Lease&) = delete;
  Lease(Lease&&) = delete;
  Lease& operator=(const Lease&) = delete;
  Lease& operator=(Lease&&) = delete;
  ~Lease() {
    if (connection && (std::uncaught_exceptions() > exceptions_ || !connection->ended_cleanly())) connection.reset();
    const std::lock_guard lock(pool_->mutex_);
    --pool_->lent_;
    if (connection) pool_->idle_.push_back({std::move(database), std::move(connection)});
    pool_->freed_.notify_one();
  }

  std::string database;
  std::unique_ptr<Connection> connection;
  /// Another database's, which makes room. It is closed once the pool is unlocked.
  std::unique_ptr<Connection> displaced;

 private:
  Pool* pool_;
  int exceptions_ = std::uncaught_exceptions();
};

Pool::Pool(Source source, std::unique_ptr<Connection> first) : source_(std::move(source)) {
  idle_.reserve(source_.pool_size);
  if (first) idle_.push_back({source_.is_per(PerCaller::Kind::database) ? source_.tenant : "", std::move(first)});
}

bool Pool::is_full() {
  const std::lock_guard lock(mutex_);
  return lent_ >= source_.pool_size;
}

// The URL's own database may be a tenant's, and may since have been dropped.
Status Pool::lend_any(const Deadline& deadline, const Work& work) {
  Status status = lend({}, deadline, work);
  if (status || status.error().failure != Failure::unavailable) return status;
  std::unique_lock lock(mutex_);
  const std::string latest = idle_.empty() ? "" : idle_.back().database;
  lock.unlock();
  return latest.empty() ? status : lend(latest, deadline, work);
}

Status Pool::lend(const std::string& tenant, const Deadline& deadline, const Work& work) {
  std::unique_lock lock(mutex_);
  const auto has_room = [&] { return lent_ < source_.pool_size; };
  if (!has_room() && !freed_.wait_until(lock, deadline.stop,
                                        std::min(deadline.at, Deadline::Clock::now() + source_.pool_wait), has_room)) {
    if (deadline.stop.stop_requested()) return deadline.error();
    return source_failure(fmt::format("All {} connections to source {} stayed busy. See pool_size and pool_wait_ms.",
                                      source_.pool_size, source_.name));
  }
  Lease lease(*this, source_.is_per(PerCaller::Kind::database) ? tenant : "");
  lock.unlock();
  lease.displaced.reset();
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
  Source source = source_;
  source.tenant = lease.database;
  auto opened = connect(source, deadline);
  if (!opened) return opened.error();
  lease.connection = *std::move(opened);
  return work(*lease.connection);
}

}  // namespace querygate
