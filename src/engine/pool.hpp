#pragma once

#include <condition_variable>
#include <mutex>

#include "engine/connection.hpp"

namespace querygate {

/// The connections to one source: at most `pool_size`, opened on demand. Thread-safe.
class Pool {
 public:
  /// `first` is a connection that is already open, if there is one.
  Pool(Source source, std::unique_ptr<Connection> first);

  /// Lends a connection to `work`, waiting at most `pool_wait` for one. If a used connection fails at once, `work` runs
  /// again on a new one, so it must start afresh each time.
  Status lend(const Deadline& deadline, const std::function<Status(Connection&)>& work);

  [[nodiscard]] bool is_full();

 private:
  class Lease;

  Source source_;
  std::mutex mutex_;
  std::condition_variable_any freed_;
  std::vector<std::unique_ptr<Connection>> idle_;
  std::size_t lent_ = 0;
};

}  // namespace querygate
