#pragma once

#include <optional>

#include "engine/postgres/libpq.hpp"
#include "sql/statement.hpp"
#include "value/lru.hpp"

namespace querygate::postgres {

/// Queues the commands of one session's pipelines, and knows which statements the server has prepared.
class Sender {
 public:
  explicit Sender(PGconn* handle) : handle_(handle) {}

  /// Queues a command that comes before the statement.
  void before(const std::string& sql, const std::vector<Binding>& bindings = {});
  /// Queues the statement and ends the pipeline. Gives the number of commands before it, unless libpq has failed.
  /// With `may_prepare`, a quick statement is prepared when it comes again.
  std::optional<int> finish(const Statement& statement, bool may_prepare);
  void note_duration(const Statement& statement, std::chrono::steady_clock::duration took);

 private:
  struct Known {
    std::string name;
    bool slow = false;
  };
  void send_once(const std::string& sql, const std::vector<Binding>& bindings);
  void send_prepared(const Statement& statement, Known& known);

  PGconn* handle_;
  bool queued_ = true;
  int preliminaries_ = 0;
  Lru<Known> known_{128};
  std::uint64_t names_ = 0;
};

}  // namespace querygate::postgres
