#pragma once

#include <condition_variable>
#include <mutex>

#include "engine/connection.hpp"

namespace querygate {

/// The connections to one source: at most `pool_size`, opened on demand. With a database for each tenant, that is the
/// number for all of them together. Thread-safe.
class Pool {
 public:
  using Work = std::function<Status(Connection&)>;

  /// `first` is a connection to `source` that is already open, if there is one.
  Pool(Source source, std::unique_ptr<Connection> first);

  /// Lends a connection to `work`, waiting at most `pool_wait` for one. If a used connection fails at once, `work` runs
  /// again on a new one, so it must start afresh each time. `tenant` counts only where each has its own database.
  Status lend(const std::string& tenant, const Deadline& deadline, const Work& work);
  /// For a question that any database of the server can answer.
  Status lend_any(const Deadline& deadline, const Work& work);

  [[nodiscard]] bool is_full();

 private:
  class Lease;
  struct Idle {
    std::string database;
    std::unique_ptr<Connection> connection;
  };

  Source source_;
  std::mutex mutex_;
  std::condition_variable_any freed_;
  /// The one that was used longest ago is first.
  std::vector<Idle> idle_;
  std::size_t lent_ = 0;
};

}  // namespace querygate
