#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <stop_token>

#include "policy/settings.hpp"
#include "sql/statement.hpp"

namespace querygate {

struct Blob {
  std::string_view bytes;
};
/// One value as the driver gave it. It is valid until the sink returns.
using Cell = std::variant<std::monostate, std::int64_t, double, std::string_view, Blob>;
/// Returning false ends the statement early, which is no error.
using RowSink = std::function<bool(std::span<const Cell>)>;

struct Deadline {
  using Clock = std::chrono::steady_clock;
  Clock::time_point at;
  std::stop_token stop;

  static Deadline in(std::chrono::milliseconds time, std::stop_token stop = {}) {
    return {Clock::now() + time, std::move(stop)};
  }
  [[nodiscard]] bool over() const { return stop.stop_requested() || Clock::now() >= at; }
  /// At least a millisecond, since engines read zero as no limit.
  [[nodiscard]] std::chrono::milliseconds left() const;
  /// `cancelled` or `timeout`.
  [[nodiscard]] Error error() const;
};

/// The agent learns only that the source is unavailable; `cause` is for the operator.
Error source_failure(std::string cause);
/// The statement passes a limit of the engine, which the agent can mend and the operator cannot.
Error too_large_for_engine(std::string cause);

struct WriteAccess {
  bool can_write = false;
  /// What an administrator would run to make an account that can only read these tables, a statement a line.
  std::string read_only_grants;
};

/// What an application most likely sets before it reads the tables that have row security.
struct UsualSession {
  /// Empty for the account's own.
  std::string role;
  /// Each setting that the policies read. If they read it as JSON, with the keys that they follow in it.
  std::map<std::string, std::set<std::vector<std::string>>> settings;
};

using Indexes = std::vector<std::vector<std::string>>;

/// A read-only session with one database, used by one thread at a time.
class Connection {
 public:
  Connection() = default;
  Connection(const Connection&) = delete;
  Connection(Connection&&) = delete;
  Connection& operator=(const Connection&) = delete;
  Connection& operator=(Connection&&) = delete;
  virtual ~Connection() = default;

  /// Streams the rows. Past the deadline, or on a stop, the statement is ended in the database too.
  virtual Status query(const Statement& statement, const Deadline& deadline, const RowSink& sink) = 0;
  /// The optimiser's cost, in the engine's own units. Empty where the engine gives none.
  virtual Result<std::optional<double>> estimate(const Statement& statement, const Deadline& deadline) = 0;
  /// Before a statement, it asks how the database runs that. The answer is in the last column.
  [[nodiscard]] virtual std::string_view analyzing_prefix() const { return "EXPLAIN ANALYZE "; }
  /// The columns of each index, as far as they are plain ones. Empty for a table of under `rows` rows, for a view, and
  /// on an engine without `uses_indexes`.
  virtual Result<std::optional<Indexes>> indexes_of(const CatalogTable& /*table*/, std::int64_t /*rows*/) {
    return std::optional<Indexes>();
  }
  /// Every table and view that the account can see. With `tables`, the others may come without their columns. With a
  /// `schema`, those of other schemas may be left out.
  virtual Result<Catalog> read_catalog(const std::vector<std::string>& tables, const std::string& schema) = 0;
  /// False for a schema or database that serves the server or the whole application, and may be for one that is absent.
  virtual Result<bool> may_be_tenants(PerCaller::Kind /*kind*/, const std::string& /*name*/) { return true; }
  /// Empty if no policy of row security reads a setting.
  virtual Result<std::optional<UsualSession>> usual_session() { return std::optional<UsualSession>(); }
  virtual Result<WriteAccess> write_access(const std::vector<const CatalogTable*>& tables) = 0;
  /// False once the session is lost or in a state that the next request must not inherit.
  [[nodiscard]] virtual bool usable() const = 0;
  /// As much of `usable` as is known without asking the system. Also false if closing it gives back much memory.
  [[nodiscard]] virtual bool ended_cleanly() const { return usable(); }

  /// Set while a request waits for the catalog, which then has no more time than that request.
  std::optional<Deadline> catalog_deadline;
};

}  // namespace querygate
