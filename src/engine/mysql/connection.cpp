#include <fmt/core.h>
#include <mysqld_error.h>

#include <algorithm>
#include <map>

#include "engine/catalog_rows.hpp"
#include "engine/mysql/catalog.hpp"
#include "engine/mysql/engine.hpp"
#include "engine/mysql/session.hpp"
#include "engine/mysql/session_mark.hpp"
#include "engine/request_tag.hpp"
#include "engine/socket.hpp"
#include "engine/type_checks.hpp"
#include "value/lru.hpp"
#include "value/number.hpp"
#include "value/text.hpp"

namespace querygate::mysql {
namespace {

/// Where the connector puts the values of one row.
class MysqlRow {
 public:
  explicit MysqlRow(MYSQL_STMT* statement)
      : statement_(statement), slots_(mysql_stmt_field_count(statement)), binds_(slots_.size()), cells_(slots_.size()) {
    constexpr unsigned binary_charset = 63;
    const std::unique_ptr<MYSQL_RES, Closer<mysql_free_result>> metadata(mysql_stmt_result_metadata(statement));
    for (unsigned i = 0; i < slots_.size(); ++i) {
      const MYSQL_FIELD& field = *mysql_fetch_field_direct(metadata.get(), i);
      Slot& slot = slots_[i];
      MYSQL_BIND& bind = binds_[i];
      bind.length = &slot.length;
      bind.is_null = &slot.is_null;
      bind.buffer_type = MYSQL_TYPE_STRING;
      bind.buffer = slot.text.data();
      bind.buffer_length = slot.text.size();
      if (field.type == MYSQL_TYPE_DOUBLE || field.type == MYSQL_TYPE_FLOAT) {
        bind.buffer_type = MYSQL_TYPE_DOUBLE;
        bind.buffer = &slot.real;
      }
      slot.is_binary =
          field.charsetnr == binary_charset && (field.type >= MYSQL_TYPE_TINY_BLOB || field.type == MYSQL_TYPE_VARCHAR);
    }
  }

  bool bind() { return mysql_stmt_bind_result(statement_, binds_.data()) == 0; }

  /// The row that was just fetched. Empty if a long value cannot be read.
  std::span<const Cell> cells() {
    bool has_grown = false;
    for (unsigned i = 0; i < slots_.size(); ++i) {
      Slot& slot = slots_[i];
      MYSQL_BIND& into = binds_[i];
      if (slot.is_null != 0 || into.buffer_type == MYSQL_TYPE_DOUBLE) {
        cells_[i] = slot.is_null != 0 ? Cell() : Cell(slot.real);
        continue;
      }
      if (slot.length > slot.text.size()) {
        slot.text.resize(slot.length);
        into.buffer = slot.text.data();
        into.buffer_length = slot.text.size();
        has_grown = true;
        if (mysql_stmt_fetch_column(statement_, &into, i, 0) != 0) return {};
      }
      const std::string_view text(slot.text.data(), slot.length);
      cells_[i] = slot.is_binary ? Cell(Blob{text}) : Cell(text);
    }
    // Binding makes the connector forget the current row, so it comes last.
    if (has_grown && !bind()) return {};
    return cells_;
  }

 private:
  struct Slot {
    std::string text = std::string(128, '\0');
    double real = 0;
    unsigned long length = 0;
    my_bool is_null = 0;
    bool is_binary = false;
  };
  MYSQL_STMT* statement_;
  std::vector<Slot> slots_;
  std::vector<MYSQL_BIND> binds_;
  std::vector<Cell> cells_;
};

MYSQL_BIND mysql_parameter(const Binding& binding) {
  MYSQL_BIND bind{};
  const auto point_at = [&](enum_field_types type, const void* value) {
    bind.buffer_type = type;
    bind.buffer = const_cast<void*>(value);
  };
  std::visit(Overloaded{
                 [&](std::monostate) { point_at(MYSQL_TYPE_NULL, nullptr); },
                 [&](const bool& truth) { point_at(MYSQL_TYPE_TINY, &truth); },
                 [&](const std::int64_t& number) { point_at(MYSQL_TYPE_LONGLONG, &number); },
                 [&](const double& number) { point_at(MYSQL_TYPE_DOUBLE, &number); },
                 [&](const std::string& text) {
                   point_at(MYSQL_TYPE_STRING, text.data());
                   bind.buffer_length = text.size();
                 },
             },
             binding);
  return bind;
}

Native mysql_native(enum_field_types type) {
  if (type == MYSQL_TYPE_DATE || type == MYSQL_TYPE_NEWDATE) return Native::date;
  if (type == MYSQL_TYPE_DATETIME) return Native::timestamp;
  if (type == MYSQL_TYPE_TIMESTAMP) return Native::timestamptz;
  if (type == MYSQL_TYPE_TIME) return Native::time;
  return IS_NUM(type) || type == MYSQL_TYPE_BIT ? Native::decimal : Native::text;
}

/// A comment would make each statement a new one to prepare. The server's logs show parameters, so the request's id is
/// the first of them, in a step that nothing reads.
std::string with_request_step(std::string_view sql) {
  for (const std::string_view start : {"WITH RECURSIVE ", "WITH "}) {
    if (sql.starts_with(start)) return fmt::format("{}qg_request AS (SELECT ?), {}", start, sql.substr(start.size()));
  }
  return fmt::format("WITH qg_request AS (SELECT ?) {}", sql);
}

bool run_directly(MYSQL_STMT* statement, const std::string& sql, std::vector<MYSQL_BIND>& parameters) {
  const auto count = static_cast<unsigned>(parameters.size());
  const bool bound = count == 0 || (mysql_stmt_attr_set(statement, STMT_ATTR_PREBIND_PARAMS, &count) == 0 &&
                                    mysql_stmt_bind_param(statement, parameters.data()) == 0);
  return bound && mariadb_stmt_execute_direct(statement, sql.data(), sql.size()) == 0;
}

Error mysql_failure(MYSQL_STMT* statement, std::string_view sql) {
  // MariaDB takes a step's aggregates for nested ones, and the steps of a fill cannot be written out in place.
  if (mysql_stmt_errno(statement) == ER_INVALID_GROUP_FUNC_USE && sql.starts_with("WITH RECURSIVE")) {
    Error error = too_large_for_engine(mysql_stmt_error(statement));
    error.issues = {
        {.code = "unsupported_on_engine",
         .message = "On this database, a plan with fill cannot read a step inside an aggregate. Join the step."}};
    return error;
  }
  constexpr auto limits =
      std::to_array<unsigned>({ER_TOO_MANY_TABLES, ER_TOO_MANY_FIELDS, ER_PS_MANY_PARAM, ER_STACK_OVERRUN_NEED_MORE,
                               ER_TOO_HIGH_LEVEL_OF_NESTING_FOR_SELECT});
  const bool too_large = std::ranges::count(limits, mysql_stmt_errno(statement)) > 0;
  // The connector notes an error in mid-result on the connection, not on the statement.
  const bool in_mid_result = mysql_stmt_errno(statement) == 0 && statement->mysql;
  return (too_large ? too_large_for_engine : source_failure)(in_mid_result ? mysql_error(statement->mysql)
                                                                           : mysql_stmt_error(statement));
}

class MysqlConnection final : public Connection {
 public:
  MysqlConnection(MysqlSession session, MysqlAddress address, std::string url_database)
      : session_(std::move(session)),
        address_(std::move(address)),
        url_database_(std::move(url_database)),
        is_mariadb_(mariadb_connection(session_.handle()) != 0) {}
  MysqlConnection(const MysqlConnection&) = delete;
  MysqlConnection(MysqlConnection&&) = delete;
  MysqlConnection& operator=(const MysqlConnection&) = delete;
  MysqlConnection& operator=(MysqlConnection&&) = delete;
  ~MysqlConnection() override {
    if (!sound_) session_.shut();
  }

  /// Replaces whatever the server's own settings would change in a result. Past the last two limits, a server cuts a
  /// result short without an error. A search depth of 0 keeps it from trying every order of a long join.
  Status configure(const Deadline& deadline) {
    const Status read_only = session_.command("SET SESSION TRANSACTION READ ONLY", deadline);
    if (!read_only) return read_only.error();
    mark_ = SessionMark::put_on(session_, deadline);
    if (const Status steadied = session_.command(fmt::format("SET SESSION {}", faulty_optimisations_off()), deadline);
        !steadied)
      return steadied.error();

    return session_.command(
        fmt::format(
            "SET NAMES utf8mb4, SESSION collation_connection = "
            "IF(@@character_set_database = 'utf8mb4', @@collation_database, 'utf8mb4_general_ci'), "
            "autocommit = 1, sql_mode = '', time_zone = '+00:00', sql_auto_is_null = 0, sql_big_selects = 1, "
            "sql_select_limit = 18446744073709551615, div_precision_increment = 30, "
            "max_sort_length = 4096, sort_buffer_size = CAST(greatest(@@sort_buffer_size, 8388608) AS UNSIGNED), "
            "optimizer_search_depth = 0, group_concat_max_len = 1073741824, {} = 100000000",
            is_mariadb_ ? "default_regex_flags = '', max_recursive_iterations" : "cte_max_recursion_depth"),
        deadline);
  }

  // Any failure ends the session, so that no later request meets its leftovers.
  Status query(const Statement& statement, const Deadline& deadline, const RowSink& sink) override {
    if (!std::exchange(sound_, false)) return source_failure("The session with MySQL has ended.");
    RowFeed feed(sink, deadline);
    Status status = limit_time(deadline);
    if (status && is_mariadb_) status = limit_pushdown(statement, deadline);
    if (status) status = stream(statement, feed);
    sound_ = static_cast<bool>(status);
    if (!status && feed.deadline().over()) {
      session_.shut();
      mark_.end_session(address_, Deadline::in(std::chrono::milliseconds(1000)));
    }
    if (feed.had_huge_row()) holds_huge_buffer_ = true;
    return feed.satisfied() ? Done{} : status;
  }

  /// The rows that the server expects to examine: within each select, a table is read once for every row before it.
  /// EXPLAIN does not say which select a dependent one belongs to, so it counts once for each row of the largest.
  Result<std::optional<double>> estimate(const Statement& statement, const Deadline& deadline) override {
    Statement explain = statement;
    explain.type_checks.clear();
    explain.sql.insert(0, "EXPLAIN FORMAT=TRADITIONAL ");
    const auto text_of = [](const Cell& cell) {
      const auto* text = std::get_if<std::string_view>(&cell);
      return text ? *text : std::string_view();
    };
    std::map<std::string, double> rows_so_far;
    double largest = 1;
    double examined = 0;
    const Status status = query(explain, deadline, [&](std::span<const Cell> row) {
      const bool dependent = text_of(row[1]).starts_with("DEPENDENT");
      double& rows = rows_so_far.try_emplace(std::string(text_of(row[0])), dependent ? largest : 1).first->second;
      rows *= std::max(1.0, parse_real(text_of(row[is_mariadb_ ? 8 : 9])).value_or(1));
      examined += rows;
      if (!dependent) largest = std::max(largest, rows);
      return true;
    });
    if (!status) return status.error();
    return std::optional(examined);
  }

  [[nodiscard]] std::string_view analyzing_prefix() const override {
    return is_mariadb_ ? "ANALYZE FORMAT=JSON " : "EXPLAIN ANALYZE FORMAT=TREE ";
  }
  Result<std::optional<Indexes>> indexes_of(const CatalogTable& table, std::int64_t rows) override {
    const std::string& schema = table.schema.text();
    return read_indexes(
        *this,
        {"SELECT 1 FROM information_schema.tables WHERE table_schema = ? AND table_name = ? AND table_rows >= ?",
         {schema, table.name.text(), rows}},
        {"SELECT index_name, column_name FROM information_schema.statistics WHERE table_schema = ? AND table_name = ? "
         "ORDER BY index_name, seq_in_index",
         {schema, table.name.text()}});
  }

  Result<Catalog> read_catalog(const std::vector<std::string>& tables, const std::string& schema) override {
    auto catalog = read_mysql_catalog(*this, (is_mariadb_ ? mariadb : engine).capabilities, tables, schema);
    if (!catalog || !is_mariadb_) return catalog;
    const Deadline deadline = catalog_deadline.value_or(Deadline::in(time_to_read_catalog));
    if (const Status marked = mark_mariadb_json(session_, *catalog, deadline); !marked) return marked.error();
    return catalog;
  }
  Result<bool> may_be_tenants(PerCaller::Kind /*kind*/, const std::string& name) override {
    return !same_ignoring_case(name, url_database_);
  }
  Result<WriteAccess> write_access(const std::vector<const CatalogTable*>& tables) override {
    return mysql_write_access(*this, tables);
  }
  [[nodiscard]] bool usable() const override { return sound_ && is_quiet(mysql_get_socket(session_.handle())); }
  [[nodiscard]] bool ended_cleanly() const override { return usable() && !holds_huge_buffer_; }

 private:
  /// These give wrong rows for correct SQL, inside an operator's views too, so no session of ours uses them.
  /// docs/engines.md says what each gets wrong.
  [[nodiscard]] std::string_view faulty_optimisations_off() const {
    return is_mariadb_ ? "optimizer_switch = 'subquery_cache=off', in_predicate_conversion_threshold = 0"
                       : "optimizer_switch = 'semijoin=off,subquery_to_derived=off'";
  }

  /// A second more than the client's own: MySQL can end a stopped statement as if it had succeeded.
  Status limit_time(const Deadline& deadline) {
    const auto timeout = server_timeout(deadline) + std::chrono::seconds(1);
    if (std::exchange(session_timeout_, timeout) == timeout) return Done{};
    return session_.command(is_mariadb_ ? fmt::format("SET SESSION max_statement_time = {}", timeout.count() / 1000)
                                        : fmt::format("SET SESSION max_execution_time = {}", timeout.count()),
                            deadline);
  }

  /// MariaDB copies a condition to push it into a grouped table or view, and its copy of `interval`, which shifts time
  /// zones, gives wrong values. Other statements keep the pushdown, since it brings a scope into a view.
  Status limit_pushdown(const Statement& statement, const Deadline& deadline) {
    const bool unsafe = contains(statement.sql, "elt(interval(");
    if (std::exchange(pushdown_limited_, unsafe) == unsafe) return Done{};
    return session_.command(fmt::format("SET SESSION optimizer_switch = 'condition_pushdown_for_derived={0},"
                                        "condition_pushdown_for_subquery={0},condition_pushdown_from_having={0}'",
                                        unsafe ? "off" : "on"),
                            deadline);
  }

  /// MariaDB carries results of subqueries, in views too, from one run of a prepared statement to the next, which may
  /// be another caller's. So there each statement runs once, and is prepared and run in one round trip.
  Status stream(const Statement& statement, RowFeed& feed) {
    const bool runs_once = is_mariadb_;
    const bool binds_id = !runs_once && !statement.request_id.empty() && !statement.sql.starts_with("EXPLAIN");
    const std::string sql = binds_id ? with_request_step(statement.sql) : with_request_comment(statement);
    const MysqlStatement* cached = runs_once || !binds_id ? nullptr : prepared_.find(sql);
    MYSQL_STMT* prepared =
        (cached ? *cached : prepared_.put(binds_id ? sql : "", MysqlStatement(mysql_stmt_init(session_.handle()))))
            .get();
    if (!prepared) throw std::bad_alloc();
    const Deadline& deadline = feed.deadline();
    const auto failure = [&] { return deadline.over() ? deadline.error() : mysql_failure(prepared, statement.sql); };
    Watchdog::Watch watch = session_.watch(deadline);

    std::vector<MYSQL_BIND> parameters(statement.bindings.size());
    std::ranges::transform(statement.bindings, parameters.begin(), mysql_parameter);
    const Binding request_id = tag_text(statement.request_id);
    if (binds_id) parameters.insert(parameters.begin(), mysql_parameter(request_id));
    if (runs_once) {
      if (!run_directly(prepared, sql, parameters)) return failure();
    } else {
      if (!cached && mysql_stmt_prepare(prepared, sql.data(), sql.size()) != 0) return failure();
      if (parameters.size() != mysql_stmt_param_count(prepared))
        return source_failure("The statement and its parameters differ in number.");
      if (mysql_stmt_bind_param(prepared, parameters.data()) != 0 || mysql_stmt_execute(prepared) != 0)
        return failure();
    }
    if (mysql_stmt_field_count(prepared) == 0) return Done{};

    const auto native_at = [&](std::size_t output) {
      return mysql_native(mariadb_stmt_fetch_fields(prepared)[output].type);
    };
    if (Status typed = check_types(statement, mysql_stmt_field_count(prepared), native_at); !typed) return typed;
    MysqlRow row(prepared);
    if (!row.bind()) return failure();
    while (!deadline.over()) {
      const int outcome = mysql_stmt_fetch(prepared);
      if (outcome == MYSQL_NO_DATA) return Done{};
      const auto cells = outcome == 0 || outcome == MYSQL_DATA_TRUNCATED ? row.cells() : std::span<const Cell>();
      if (cells.empty()) break;
      feed.deliver(cells);
      if (feed.satisfied()) watch.move_to(deadline.at);
    }
    return failure();
  }

  MysqlSession session_;
  MysqlAddress address_;
  std::string url_database_;
  SessionMark mark_;
  bool is_mariadb_;
  bool sound_ = true;
  bool holds_huge_buffer_ = false;
  bool pushdown_limited_ = false;
  std::chrono::milliseconds session_timeout_{0};
  Lru<MysqlStatement> prepared_{64};
};

}  // namespace

Result<std::unique_ptr<Connection>> connect(const Source& source, const Deadline& deadline) {
  auto address = MysqlAddress::parse(source.address);
  if (!address) return address.error();
  std::string url_database = address->database;
  if (url_database.empty() && !source.per_caller)
    return source_failure("The URL names no database: mysql://user:password@host/database.");
  // The sample may be removed, and sessions must still open then.
  if (source.per_caller && url_database == source.per_caller->sample) address->database.clear();
  auto session = MysqlSession::open(*address, deadline);
  if (!session) return session.error();
  auto connection =
      std::make_unique<MysqlConnection>(*std::move(session), *std::move(address), std::move(url_database));
  if (const Status configured = connection->configure(deadline); !configured) return configured.error();
  return std::unique_ptr<Connection>(std::move(connection));
}

}  // namespace querygate::mysql
