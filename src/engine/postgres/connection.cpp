#include <fmt/core.h>
#include <libpq-fe.h>
#include <poll.h>

#include <algorithm>
#include <charconv>
#include <future>
#include <thread>

#include "engine/catalog_rows.hpp"
#include "engine/postgres/catalog.hpp"
#include "engine/postgres/engine.hpp"
#include "engine/socket.hpp"
#include "engine/type_checks.hpp"
#include "value/closer.hpp"
#include "value/lru.hpp"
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

/// After five runs the server may keep one plan for a prepared statement, made without its values. That saves a quick
/// statement most of its time, and can double a slow one's.
constexpr std::chrono::milliseconds worth_planning{10};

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
  const bool too_large = state && std::ranges::count(limits, state) > 0;
  return (too_large ? too_large_for_engine : source_failure)(std::string(trim(PQresultErrorMessage(result))));
}

class PostgresConnection final : public Connection {
 public:
  PostgresConnection(PostgresHandle handle, const std::vector<std::string>& schemas) : handle_(std::move(handle)) {
    for (const std::string& schema : schemas)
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
    if (Known* known = known_.find(statement.sql)) known->slow = Deadline::Clock::now() - started > worth_planning;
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

  Result<Catalog> read_catalog(const std::vector<std::string>& tables) override {
    auto catalog = read_postgres_catalog(*this, tables);
    if (!catalog) return catalog;
    catalog->encoding = encoding_;
    for (CatalogTable& table : catalog->tables) {
      if (std::ranges::count(added_schemas_, table.schema.text()) > 0) table.in_default_schema = false;
    }
    return catalog;
  }
  Result<WriteAccess> write_access(const std::vector<const CatalogTable*>& tables) override {
    return postgres_write_access(*this, tables);
  }
  [[nodiscard]] bool usable() const override { return sound_ && is_quiet(PQsocket(handle_.get())); }
  [[nodiscard]] bool ended_cleanly() const override { return sound_ && !holds_huge_buffer_; }

 private:
  /// A statement that this session has run. It is prepared when it comes again, unless its last run was slow.
  struct Known {
    std::string name;
    bool slow = false;
  };

  /// Queues the pipeline, and gives the number of commands before the statement.
  std::optional<int> send(const Statement& statement, const Deadline& deadline) {
    PGconn* handle = handle_.get();
    int preliminaries = 0;
    bool queued = true;
    const auto before = [&](const char* sql, std::initializer_list<const char*> values) {
      queued = queued && PQsendQueryParams(handle, sql, static_cast<int>(values.size()), nullptr, values.begin(),
                                           nullptr, nullptr, 0) == 1;
      ++preliminaries;
    };
    if (const auto timeout = server_timeout(deadline); pooled_ || timeout != session_timeout_) {
      // A SQL_ASCII database keeps any bytes, and would refuse to send us those that are not UTF-8.
      before(apply_settings, {pooled_ ? "true" : "false", std::to_string(timeout.count()).c_str(), search_path_.c_str(),
                              encoding_ == "SQL_ASCII" ? "SQL_ASCII" : "UTF8"});
      if (!pooled_) session_timeout_ = timeout;
    }
    const bool searches = !statement.vector_slots.empty();
    if (searches) before(apply_search_settings, {statement.exact_search ? "off" : "on"});

    std::vector<std::string> texts(statement.bindings.size());
    std::vector<const char*> values;
    values.reserve(texts.size());
    for (const Binding& binding : statement.bindings) {
      std::string& text = texts[values.size()];
      values.push_back(std::visit(Overloaded{
                                      [](std::monostate) -> const char* { return nullptr; },
                                      [](bool truth) { return truth ? "true" : "false"; },
                                      [&](std::int64_t number) { return text.assign(std::to_string(number)).c_str(); },
                                      [&](double number) { return text.assign(spell_real(number)).c_str(); },
                                      [](const std::string& own) { return own.c_str(); },
                                  },
                                  binding));
    }
    const int count = static_cast<int>(values.size());
    Known* known = known_.find(statement.sql);
    if (!known && !pooled_) {
      const std::string oldest = known_.full() ? known_.take_oldest().name : "";
      if (!oldest.empty()) before(("DEALLOCATE " + oldest).c_str(), {});
      known_.put(statement.sql, {});
    }
    // A search is planned afresh each time, since its settings decide the plan.
    if (!known || searches || known->slow) {
      queued = queued && PQsendQueryParams(handle, statement.sql.c_str(), count, nullptr, values.data(), nullptr,
                                           nullptr, 0) == 1;
    } else {
      if (known->name.empty()) {
        known->name = fmt::format("qg_{}", ++names_);
        queued = queued && PQsendPrepare(handle, known->name.c_str(), statement.sql.c_str(), 0, nullptr) == 1;
        ++preliminaries;
      }
      queued =
          queued && PQsendQueryPrepared(handle, known->name.c_str(), count, values.data(), nullptr, nullptr, 0) == 1;
    }
    return queued && PQpipelineSync(handle) == 1 ? std::optional(preliminaries) : std::nullopt;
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
          PQcancel(request.get(), ignored.data(), ignored.size());
        });
    const std::future<void> sent = task.get_future();
    std::thread sender(std::move(task));
    sent.wait_for(std::chrono::milliseconds(300)) == std::future_status::ready ? sender.join() : sender.detach();
  }

  [[nodiscard]] Error lost() const { return source_failure(std::string(trim(PQerrorMessage(handle_.get())))); }

  PostgresHandle handle_;
  std::string search_path_;
  std::vector<std::string> added_schemas_;
  std::string encoding_;
  bool sound_ = true;
  bool holds_huge_buffer_ = false;
  bool pooled_ = true;
  std::chrono::milliseconds session_timeout_{0};
  Lru<Known> known_{128};
  std::uint64_t names_ = 0;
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
  if (auto malformed = check_postgres_url(source.address)) return *std::move(malformed);
  // The URL overrides the keys that come before it.
  const auto keys = std::to_array<const char*>(
      {"keepalives_idle", "keepalives_interval", "fallback_application_name", "dbname", "client_encoding", nullptr});
  const auto values = std::to_array<const char*>({"60", "10", "querygate", source.address.c_str(), "UTF8", nullptr});
  PostgresHandle handle(PQconnectStartParams(keys.data(), values.data(), 1));
  PQsetNoticeProcessor(handle.get(), [](void*, const char*) {}, nullptr);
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
  auto connection = std::make_unique<PostgresConnection>(std::move(handle), source.schemas);
  if (const Status seen = connection->look_around(deadline); !seen) return seen.error();
  return std::unique_ptr<Connection>(std::move(connection));
}

}  // namespace querygate::postgres
