#include <fmt/core.h>
#include <poll.h>

#include <algorithm>
#include <charconv>
#include <future>
#include <thread>

#include "engine/catalog_rows.hpp"
#include "engine/postgres/catalog.hpp"
#include "engine/postgres/engine.hpp"
#include "engine/postgres/loophole.hpp"
#include "engine/postgres/row_security.hpp"
#include "engine/postgres/sender.hpp"
#include "engine/socket.hpp"
#include "engine/type_checks.hpp"
#include "value/closer.hpp"
#include "value/encoding.hpp"
#include "value/number.hpp"
#include "value/text.hpp"

// A query and the settings that it needs go out in one pipeline, which is one round trip and one transaction.
namespace querygate::postgres {
namespace {

using PostgresHandle = std::unique_ptr<PGconn, Closer<PQfinish>>;
using PostgresResult = std::unique_ptr<PGresult, Closer<PQclear>>;

/// $1 is whether the settings end with the transaction, and $3 the search path if it is not the account's own.
/// JIT compilation cannot be interrupted, and is slow for CASE.
constexpr const char* apply_settings = R"(
  SELECT set_config('transaction_read_only', 'on', true), set_config('default_transaction_read_only', 'on', $1),
         set_config('statement_timeout', $2, $1), set_config('TimeZone', 'UTC', $1), set_config('DateStyle', 'ISO, YMD', $1),
         set_config('IntervalStyle', 'iso_8601', $1), set_config('extra_float_digits', '1', $1),
         set_config('bytea_output', 'hex', $1), set_config('jit', 'off', $1),
         set_config('client_encoding', $4, $1),
         CASE WHEN $3 <> '' THEN set_config('search_path', 'pg_catalog, ' || $3, $1)
           WHEN (current_schemas(true))[1] <> 'pg_catalog'
           THEN set_config('search_path', 'pg_catalog, ' || current_setting('search_path'), $1) END)";

/// pgvector filters after its index has picked candidates. The most candidates that it allows, and an exact search if
/// too few of them pass, finds more of the true neighbours than its iterative scan (from 0.8) does. An IVFFlat
/// index misses the neighbours in each list that it does not probe, so it probes them all.
constexpr const char* apply_search_settings = R"(
  SELECT set_config('hnsw.ef_search', '1000', true), set_config('ivfflat.probes', '32768', true),
         set_config('enable_indexscan', $1, true),
         CASE WHEN current_setting('hnsw.iterative_scan', true) IS NOT NULL
           THEN set_config('hnsw.iterative_scan', 'off', true) END)";

/// A server process keeps what it has learnt of each table until it ends. So a session serves only so many tenants.
constexpr std::size_t most_schemas_per_session = 250;

Cell postgres_cell(const PGresult* result, int column, std::string& decoded) {
  enum : std::uint8_t { boolean = 16, bytea = 17, int8 = 20, int2 = 21, int4 = 23 };
  if (PQgetisnull(result, 0, column) != 0) return {};
  const std::string_view text(PQgetvalue(result, 0, column), static_cast<std::size_t>(PQgetlength(result, 0, column)));
  switch (PQftype(result, column)) {
    case boolean:
      return std::int64_t{text == "t" ? 1 : 0};
    case int2:
    case int4:
    case int8:
      return parse_integer(text).value_or(0);
    case bytea:
      decoded.clear();
      for (std::size_t i = 2; i + 1 < text.size(); i += 2) {
        unsigned byte = 0;
        std::from_chars(&text[i], &text[i] + 2, byte, 16);
        decoded += static_cast<char>(byte);
      }
      return Blob{decoded};
    default:
      return text;
  }
}

Status check_postgres_types(const Statement& statement, const PGresult* result) {
  enum : std::uint16_t { date = 1082, timestamp = 1114, timestamptz = 1184 };
  return check_types(statement, static_cast<std::size_t>(PQnfields(result)), [&](std::size_t output) {
    const Oid type = PQftype(result, static_cast<int>(output));
    if (type == date) return Native::date;
    if (type == timestamp) return Native::timestamp;
    return type == timestamptz ? Native::timestamptz : Native::unknown;
  });
}

Error postgres_failure(const PGresult* result) {
  // Statement too complex, too many columns, too many arguments.
  constexpr auto limits = std::to_array<std::string_view>({"54001", "54011", "54023"});
  const char* state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
  if (const char* said = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY)) {
    const std::string_view message = said;
    if (const std::size_t start = message.find(guard_failure_start); start != std::string_view::npos)
      return source_failure(std::string(message.substr(start, message.rfind('"') - start)));
  }
  const bool too_large = state && std::ranges::count(limits, state) > 0;
  return (too_large ? too_large_for_engine : source_failure)(std::string(trim(PQresultErrorMessage(result))));
}

/// The database that a session with this URL opens.
std::string database_in(const std::string& url) {
  const std::unique_ptr<PQconninfoOption, Closer<PQconninfoFree>> options(PQconninfoParse(url.c_str(), nullptr));
  std::map<std::string_view, std::string> given;
  for (const PQconninfoOption* option = options.get(); option && option->keyword; ++option) {
    if (option->val) given[option->keyword] = option->val;
  }
  return given[given.contains("dbname") ? "dbname" : "user"];
}

class PostgresConnection final : public Connection {
 public:
  PostgresConnection(PostgresHandle handle, const Source& source)
      : handle_(std::move(handle)),
        sender_(handle_.get()),
        session_(source.session),
        url_database_(database_in(source.address)) {
    for (const std::string& schema : source.schemas)
      search_path_ += (search_path_.empty() ? "" : ", ") + quoted_name(schema, '"');
    const char* encoding = PQparameterStatus(handle_.get(), "server_encoding");
    if (encoding && std::string_view(encoding) != "UTF8") encoding_ = encoding;
  }

  /// A pooler makes up the process id that it tells a client. Behind one, nothing may outlive a transaction.
  /// Operators are found by the search path alone, so it gains the schemas of the extensions that we use.
  Status look_around(const Deadline& deadline) {
    const Statement question{fmt::format(
        "SELECT pg_backend_pid(), current_setting('search_path'), s.nspname FROM (SELECT) one LEFT JOIN ({}) s "
        "ON s.nspname <> ALL (current_schemas(true))",
        schemas_with_operators)};
    return query(question, deadline, [&](std::span<const Cell> row) {
      pooled_ = std::get<std::int64_t>(row[0]) != PQbackendPID(handle_.get());
      if (const auto* schema = std::get_if<std::string_view>(&row[2])) {
        if (search_path_.empty()) search_path_ = std::get<std::string_view>(row[1]);
        search_path_ += ", " + quoted_name(added_schemas_.emplace_back(*schema), '"');
      }
      return true;
    });
  }

  // Any failure ends the session, so that no later request meets its leftovers.
  Status query(const Statement& statement, const Deadline& deadline, const RowSink& sink) override {
    if (!std::exchange(sound_, false)) return source_failure("The session with PostgreSQL has ended.");
    const auto started = Deadline::Clock::now();
    RowFeed feed(sink, deadline);
    const std::optional<int> preliminaries = send(statement, deadline);
    Status status = preliminaries ? flush(deadline) : lost();
    for (int i = 0; status && i < *preliminaries; ++i) status = receive(feed, nullptr);
    if (status) status = receive(feed, &statement);
    if (status) status = await_result(feed.deadline());
    if (status) {
      sound_ = PQresultStatus(PostgresResult(PQgetResult(handle_.get())).get()) == PGRES_PIPELINE_SYNC &&
               PQtransactionStatus(handle_.get()) == PQTRANS_IDLE;
    } else if (feed.deadline().over()) {
      cancel();
    }
    sender_.note_duration(statement, Deadline::Clock::now() - started);
    if (!statement.tenant_schema.empty()) tenant_schemas_.insert(statement.tenant_schema);
    if (feed.had_huge_row()) holds_huge_buffer_ = true;
    return feed.satisfied() ? Done{} : status;
  }

  Result<std::optional<double>> estimate(const Statement& statement, const Deadline& deadline) override {
    Statement explain = statement;
    explain.type_checks.clear();
    explain.sql.insert(0, "EXPLAIN ");
    std::optional<double> cost;
    // The first line is the whole plan's: `Limit  (cost=0.29..8.31 rows=1 width=4)`.
    const Status status = query(explain, deadline, [&](std::span<const Cell> row) {
      std::string_view line = std::get<std::string_view>(row[0]);
      line.remove_prefix(line.rfind("..") + 2);
      cost = parse_real(line.substr(0, line.find(' ')));
      return false;
    });
    if (!status) return status.error();
    if (!cost) return source_failure("PostgreSQL gave no estimate that could be read.");
    return cost;
  }

  [[nodiscard]] std::string_view analyzing_prefix() const override { return "EXPLAIN (ANALYZE, BUFFERS) "; }
  Result<std::optional<Indexes>> indexes_of(const CatalogTable& table, std::int64_t rows) override {
    return postgres_indexes(*this, table, rows);
  }

  Result<Catalog> read_catalog(const std::vector<std::string>& tables, const std::string& schema) override {
    if (!schema.empty()) tenant_schemas_.insert(schema);
    auto catalog = read_postgres_catalog(*this, session_, tables, schema);
    if (!catalog) return catalog;
    catalog->encoding = encoding_;
    for (CatalogTable& table : catalog->tables) {
      if (std::ranges::count(added_schemas_, table.schema.text()) > 0) table.in_default_schema = false;
    }
    return catalog;
  }
  Result<WriteAccess> write_access(const std::vector<const CatalogTable*>& tables) override {
    return postgres_write_access(*this, session_, tables);
  }
  Result<bool> may_be_tenants(PerCaller::Kind kind, const std::string& name) override {
    // A database without UTF-8 raises an error at a character that it cannot hold.
    if (!can_encode(encoding_, name)) return false;
    if (kind == PerCaller::Kind::schema) return may_be_tenants_schema(*this, name);
    return name == url_database_ ? false : may_be_tenants_database(*this, name);
  }
  Result<std::optional<UsualSession>> usual_session() override { return guess_session(*this); }
  [[nodiscard]] bool usable() const override { return sound_ && is_quiet(PQsocket(handle_.get())); }
  [[nodiscard]] bool ended_cleanly() const override {
    return sound_ && !holds_huge_buffer_ && tenant_schemas_.size() < most_schemas_per_session;
  }

 private:
  /// Queues the pipeline, and gives the number of commands before the statement.
  std::optional<int> send(const Statement& statement, const Deadline& deadline) {
    // Under a stricter level, a guard would read the catalog as it was before the statement locked its tables.
    if (!statement.guards.empty()) sender_.before("SET LOCAL transaction_isolation = 'read committed'");
    if (const auto timeout = server_timeout(deadline); pooled_ || timeout != session_timeout_) {
      // A SQL_ASCII database keeps any bytes, and would refuse to send us those that are not UTF-8.
      sender_.before(apply_settings, {pooled_, std::to_string(timeout.count()), search_path_,
                                      std::string(encoding_ == "SQL_ASCII" ? "SQL_ASCII" : "UTF8")});
      if (!pooled_) session_timeout_ = timeout;
    }
    const bool searches = !statement.vector_slots.empty();
    if (searches) sender_.before(apply_search_settings, {std::string(statement.exact_search ? "off" : "on")});
    become_caller(statement.settings);
    for (const Statement& guard : statement.guards) sender_.before(guard.sql, guard.bindings);
    // A search's settings decide its plan. A kept plan would also hold the first caller's value of a function that is
    // wrongly declared immutable, and would outlast a role's loss of BYPASSRLS.
    const bool plans_afresh = searches || !statement.settings.empty() || !statement.guards.empty();
    return sender_.finish(statement, !pooled_ && !plans_afresh);
  }

  /// The role and the settings end with the transaction.
  void become_caller(SessionValues settings) {
    if (!session_.role.empty()) settings.emplace_back("role", session_.role);
    Statement set{"SELECT "};
    for (auto& [name, value] : settings) {
      const std::size_t before = set.bindings.size();
      set.sql += fmt::format("{}set_config(${}, ${}, true)", before == 0 ? "" : ", ", before + 1, before + 2);
      set.bindings.insert(set.bindings.end(), {std::move(name), std::move(value)});
    }
    if (!settings.empty()) sender_.before(set.sql, set.bindings);
  }

  Status flush(const Deadline& deadline) {
    for (int pending = PQflush(handle_.get()); pending != 0; pending = PQflush(handle_.get())) {
      if (pending < 0) return lost();
      if (wait_for_socket(PQsocket(handle_.get()), POLLIN | POLLOUT, deadline) == 0) return deadline.error();
      if (PQconsumeInput(handle_.get()) == 0) return lost();
    }
    return Done{};
  }

  Status await_result(const Deadline& deadline) {
    while (PQisBusy(handle_.get()) != 0) {
      if (wait_for_socket(PQsocket(handle_.get()), POLLIN, deadline) == 0) return deadline.error();
      if (PQconsumeInput(handle_.get()) == 0) return lost();
    }
    return Done{};
  }

  /// Reads the results of one command: the statement, or with null one that comes before it.
  Status receive(RowFeed& feed, const Statement* statement) {
    if (statement && PQsetSingleRowMode(handle_.get()) == 0) return source_failure("libpq refused to stream rows.");
    std::vector<Cell> row;
    std::vector<std::string> decoded;
    while (true) {
      if (Status arrived = await_result(feed.deadline()); !arrived) return arrived;
      const PostgresResult result(PQgetResult(handle_.get()));
      if (!result) return Done{};
      const ExecStatusType kind = PQresultStatus(result.get());
      if (statement && row.empty() && (kind == PGRES_SINGLE_TUPLE || kind == PGRES_TUPLES_OK)) {
        if (Status typed = check_postgres_types(*statement, result.get()); !typed) return typed;
      }
      if (kind == PGRES_COMMAND_OK || kind == PGRES_TUPLES_OK) continue;
      if (kind != PGRES_SINGLE_TUPLE)
        return feed.deadline().over() ? feed.deadline().error() : postgres_failure(result.get());
      row.resize(static_cast<std::size_t>(PQnfields(result.get())));
      decoded.resize(row.size());
      for (std::size_t i = 0; i < row.size(); ++i)
        row[i] = postgres_cell(result.get(), static_cast<int>(i), decoded[i]);
      feed.deliver(row);
    }
  }

  /// libpq's cancel has no timeout, so it gets a thread of its own and a short wait.
  void cancel() {
    std::packaged_task<void()> task(
        [request = std::unique_ptr<PGcancel, Closer<PQfreeCancel>>(PQgetCancel(handle_.get()))] {
          std::array<char, 256> ignored{};
          PQcancel(request.get(), ignored.data(), static_cast<int>(ignored.size()));
        });
    const std::future<void> sent = task.get_future();
    std::thread sender(std::move(task));
    sent.wait_for(std::chrono::milliseconds(300)) == std::future_status::ready ? sender.join() : sender.detach();
  }

  [[nodiscard]] Error lost() const { return source_failure(std::string(trim(PQerrorMessage(handle_.get())))); }

  PostgresHandle handle_;
  Sender sender_;
  Session session_;
  std::string url_database_;
  std::set<std::string> tenant_schemas_;
  std::string search_path_;
  std::vector<std::string> added_schemas_;
  std::string encoding_;
  bool sound_ = true;
  bool holds_huge_buffer_ = false;
  bool pooled_ = true;
  std::chrono::milliseconds session_timeout_{0};
};

/// libpq's own words for a malformed URL can quote the password.
std::optional<Error> check_postgres_url(const std::string& url) {
  char* said = nullptr;
  const std::unique_ptr<PQconninfoOption, Closer<PQconninfoFree>> options(PQconninfoParse(url.c_str(), &said));
  const std::unique_ptr<char, Closer<PQfreemem>> owned(said);
  if (options) return std::nullopt;
  if (said && std::string_view(said).starts_with("invalid URI query parameter"))
    return source_failure(std::string(trim(said)));
  return source_failure(
      "The URL is not of the form postgres://user:password@host:port/database?option=value. Write % as %25.");
}

}  // namespace

Result<std::unique_ptr<Connection>> connect(const Source& source, const Deadline& deadline) {
  if (std::string missing = libpq.obstacle(); !missing.empty()) return source_failure(std::move(missing));
  if (auto malformed = check_postgres_url(source.address)) return *std::move(malformed);
  // The URL overrides the keys that come before it. libpq takes a second `dbname` as a plain name, and skips an empty
  // one.
  const char* database = source.is_per(PerCaller::Kind::database) ? source.tenant.c_str() : "";
  const auto keys = std::to_array<const char*>({"keepalives_idle", "keepalives_interval", "fallback_application_name",
                                                "dbname", "client_encoding", "dbname", nullptr});
  const auto values =
      std::to_array<const char*>({"60", "10", "querygate", source.address.c_str(), "UTF8", database, nullptr});
  PostgresHandle handle(PQconnectStartParams(keys.data(), values.data(), 1));
  PQsetNoticeProcessor(handle.get(), +[](void*, const char*) {}, nullptr);
  auto state = PQstatus(handle.get()) == CONNECTION_BAD ? PGRES_POLLING_FAILED : PGRES_POLLING_WRITING;
  for (; state != PGRES_POLLING_OK && state != PGRES_POLLING_FAILED; state = PQconnectPoll(handle.get())) {
    if (wait_for_socket(PQsocket(handle.get()), state == PGRES_POLLING_READING ? POLLIN : POLLOUT, deadline) != 0)
      continue;
    if (deadline.stop.stop_requested()) return deadline.error();
    return source_failure(
        fmt::format("PostgreSQL at {}:{} did not answer in time.", PQhost(handle.get()), PQport(handle.get())));
  }
  if (state == PGRES_POLLING_FAILED || PQsetnonblocking(handle.get(), 1) != 0 ||
      PQenterPipelineMode(handle.get()) != 1) {
    return source_failure(std::string(trim(PQerrorMessage(handle.get()))));
  }
  auto connection = std::make_unique<PostgresConnection>(std::move(handle), source);
  if (const Status seen = connection->look_around(deadline); !seen) return seen.error();
  return std::unique_ptr<Connection>(std::move(connection));
}

}  // namespace querygate::postgres
