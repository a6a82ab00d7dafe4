#include <fmt/core.h>
#include <sqlite3.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <algorithm>
#include <filesystem>
#include <limits>
#include <thread>

#include "engine/catalog_rows.hpp"
#include "engine/sqlite/catalog.hpp"
#include "engine/sqlite/engine.hpp"
#include "engine/sqlite/extension.hpp"
#include "engine/type_checks.hpp"
#include "value/lru.hpp"

namespace querygate::sqlite {
namespace {

using SqliteHandle = std::unique_ptr<sqlite3, Closer<sqlite3_close_v2>>;
using SqliteStatement = std::unique_ptr<sqlite3_stmt, Closer<sqlite3_finalize>>;

/// A row takes a few of SQLite's steps however long its texts are, so this also bounds the rows past a deadline.
constexpr int steps_per_look = 250;

/// A prepared statement that is larger is not kept for another run.
constexpr int largest_kept_statement_bytes = 128 << 10;

/// The allocator would otherwise keep, for each thread, as much as its largest statement took.
void return_free_memory([[maybe_unused]] const Quota& quota) {
#ifdef __GLIBC__
  if (quota.memory.peak() > std::int64_t{8} << 20U || quota.memory.exceeded()) malloc_trim(0);
#endif
}

/// Where SQLite's allocations cannot be counted, every term that can hold a long value gets an equal share.
int longest_value(const Statement& statement) {
  constexpr std::int64_t working_copies = 4;
  return static_cast<int>(std::clamp<std::int64_t>(statement.max_memory_bytes / (statement.text_terms + working_copies),
                                                   16 << 10, std::numeric_limits<int>::max()));
}

Error over_quota(const Quota& quota, const Statement& statement) {
  if (quota.memory.exceeded()) {
    return {.failure = Failure::too_costly,
            .message = "This plan needs too much memory. Select fewer or shorter texts, or narrow it with filters.",
            .detail = fmt::format("The statement needs more than limits.max_memory_bytes, which is {}.",
                                  statement.max_memory_bytes)};
  }
  return {.failure = Failure::too_costly,
          .message = "This plan needs too much temporary space. Sort or group fewer rows, or narrower ones.",
          .detail = fmt::format("The statement needs more than limits.max_temp_bytes, which is {}.",
                                statement.max_temp_bytes)};
}

/// The file is opened read-only. This refuses what that leaves: other files, and changes to the session.
int authorize(void* /*unused*/, int action, const char* name, const char* /*argument*/, const char* /*schema*/,
              const char* /*view*/) {
  constexpr auto reading_pragmas = std::to_array<std::string_view>(
      {"table_list", "table_xinfo", "index_list", "index_info", "foreign_key_list", "data_version", "page_size"});
  if (action == SQLITE_PRAGMA) return std::ranges::count(reading_pragmas, name) > 0 ? SQLITE_OK : SQLITE_DENY;
  return action == SQLITE_ATTACH || action == SQLITE_TRANSACTION || action == SQLITE_SAVEPOINT ? SQLITE_DENY
                                                                                               : SQLITE_OK;
}

int bind_sqlite(sqlite3_stmt* statement, int place, const Binding& binding) {
  return std::visit(Overloaded{
                        [&](std::monostate) { return sqlite3_bind_null(statement, place); },
                        [&](bool truth) { return sqlite3_bind_int(statement, place, truth ? 1 : 0); },
                        [&](std::int64_t number) { return sqlite3_bind_int64(statement, place, number); },
                        [&](double number) { return sqlite3_bind_double(statement, place, number); },
                        [&](const std::string& text) {
                          return sqlite3_bind_text64(statement, place, text.data(), text.size(), SQLITE_STATIC,
                                                     SQLITE_UTF8);
                        },
                    },
                    binding);
}

void release_bindings(sqlite3_stmt* statement) {
  sqlite3_reset(statement);
  sqlite3_clear_bindings(statement);
}

class SqliteConnection final : public Connection {
 public:
  SqliteConnection(SqliteHandle handle, std::string path) : handle_(std::move(handle)), path_(std::move(path)) {
    sqlite3_progress_handler(handle_.get(), steps_per_look, &is_over, this);
    sqlite3_busy_handler(handle_.get(), &wait_for_lock, this);
  }

  bool add_functions() { return add_scalars(handle_.get(), deadline_) && add_aggregates(handle_.get()); }

  Status query(const Statement& statement, const Deadline& deadline, const RowSink& sink) override {
    if (statement.max_memory_bytes == 0) return run(statement, deadline, sink);
    // The schema is the connection's, and no statement should pay for it.
    deadline_ = deadline;
    if (!knows_schema_ &&
        sqlite3_exec(handle_.get(), "SELECT 1 FROM sqlite_schema LIMIT 1", nullptr, nullptr, nullptr) != SQLITE_OK)
      return failure();
    knows_schema_ = true;

    Quota quota(statement.max_memory_bytes, statement.max_temp_bytes);
    const int usual_length = sqlite3_limit(handle_.get(), SQLITE_LIMIT_LENGTH, -1);
    is_large_ = false;
    Status status = run(statement, deadline, sink);
    sqlite3_limit(handle_.get(), SQLITE_LIMIT_LENGTH, usual_length);
    if (is_large_) statements_.erase(statement.sql);
    return_free_memory(quota);
    if (!quota.memory.exceeded() && !quota.temp.exceeded()) return status;
    // Reading a changed schema may be what took the memory.
    knows_schema_ = false;
    return over_quota(quota, statement);
  }

  Result<std::optional<double>> estimate(const Statement& /*statement*/, const Deadline& /*deadline*/) override {
    return std::optional<double>();
  }

  [[nodiscard]] std::string_view analyzing_prefix() const override { return "EXPLAIN QUERY PLAN "; }
  Result<std::optional<Indexes>> indexes_of(const CatalogTable& table, std::int64_t rows) override {
    if (table.is_view) return std::optional<Indexes>();
    return read_indexes(
        *this, {fmt::format("SELECT 1 FROM {} LIMIT 1 OFFSET ?1 - 1", quoted_name(table.name.text(), '"')), {rows}},
        {"SELECT l.name, i.name FROM pragma_index_list(?1) l, pragma_index_info(l.name) i ORDER BY l.name, i.seqno",
         {table.name.text()}});
  }

  Result<Catalog> read_catalog(const std::vector<std::string>& tables, const std::string& /*schema*/) override {
    most_lock_waits_ = 500;
    auto catalog = read_sqlite_catalog(*this, tables);
    most_lock_waits_.reset();
    return catalog;
  }

  Result<WriteAccess> write_access(const std::vector<const CatalogTable*>& /*tables*/) override {
    return WriteAccess{};
  }

  // A file that was replaced would otherwise be read as it was, for ever.
  [[nodiscard]] bool usable() const override {
    int moved = 0;
    sqlite3_file_control(handle_.get(), "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    return moved == 0;
  }
  [[nodiscard]] bool ended_cleanly() const override { return true; }

 private:
  static int is_over(void* self) { return static_cast<SqliteConnection*>(self)->deadline_.over() ? 1 : 0; }

  static int wait_for_lock(void* self, int waits) {
    const auto& most = static_cast<SqliteConnection*>(self)->most_lock_waits_;
    if (is_over(self) != 0 || (most && waits >= *most)) return 0;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    return 1;
  }

  Status run(const Statement& statement, const Deadline& deadline, const RowSink& sink) {
    deadline_ = deadline;
    sqlite3_stmt* prepared = prepare(statement.sql);
    if (!prepared) return failure();
    if (sqlite3_stmt_readonly(prepared) == 0) return source_failure("The connection refuses a statement that writes.");
    const std::unique_ptr<sqlite3_stmt, Closer<release_bindings>> in_use(prepared);
    int place = 0;
    for (const Binding& binding : statement.bindings) {
      if (bind_sqlite(prepared, ++place, binding) != SQLITE_OK) return failure();
    }
    if (statement.max_memory_bytes > 0 && !count_sqlite_allocations())
      sqlite3_limit(handle_.get(), SQLITE_LIMIT_LENGTH, longest_value(statement));
    std::vector<Cell> row;
    int outcome = sqlite3_step(prepared);
    if (outcome != SQLITE_ROW && outcome != SQLITE_DONE) return failure();
    if (sqlite3_stmt_status(prepared, SQLITE_STMTSTATUS_REPREPARE, 1) > 0) natives_.clear();
    if (Status typed = check_declared_types(statement); !typed) return typed;
    deadline_ = deadline;
    for (; outcome == SQLITE_ROW; outcome = sqlite3_step(prepared)) {
      row.resize(static_cast<std::size_t>(sqlite3_data_count(prepared)));
      for (std::size_t i = 0; i < row.size(); ++i)
        row[i] = cell_of(sqlite3_column_value(prepared, static_cast<int>(i)));
      if (!sink(row)) return Done{};
    }
    if (outcome != SQLITE_DONE) return failure();
    return Done{};
  }

  Status check_declared_types(const Statement& statement) {
    const std::vector<TypeCheck>& checks = statement.type_checks;
    return check_types(statement, checks.size(), [&](std::size_t i) {
      const auto& [schema, table, field] = checks[i];
      auto key = std::pair(table->text(), field->name.text());
      if (const auto known = natives_.find(key); known != natives_.end()) return known->second;
      const Native native = sqlite_native_of(*this, *table, field->name);
      if (native != Native::unknown) natives_.emplace(std::move(key), native);
      return native;
    });
  }

  sqlite3_stmt* prepare(const std::string& sql) {
    if (const SqliteStatement* cached = statements_.find(sql)) return cached->get();
    natives_.clear();
    sqlite3_stmt* made = nullptr;
    sqlite3_prepare_v3(handle_.get(), sql.c_str(), static_cast<int>(sql.size()) + 1, SQLITE_PREPARE_PERSISTENT, &made,
                       nullptr);
    if (made && sqlite3_stmt_status(made, SQLITE_STMTSTATUS_MEMUSED, 0) > largest_kept_statement_bytes)
      is_large_ = true;
    return made ? statements_.put(sql, SqliteStatement(made)).get() : nullptr;
  }

  [[nodiscard]] Error failure() const {
    if (deadline_.over()) return deadline_.error();
    if (Quota* quota = Quota::current(); quota && sqlite3_errcode(handle_.get()) == SQLITE_TOOBIG)
      quota->memory.mark_exceeded();
    // SQLite has no code of its own for its limits.
    constexpr auto limits = std::to_array<std::string_view>(
        {"parser stack overflow", "Recursion limit", "Expression tree is too large", "at most ", "too many "});
    const std::string_view cause = sqlite3_errmsg(handle_.get());
    const bool too_large =
        std::ranges::any_of(limits, [&](std::string_view words) { return cause.starts_with(words); });
    return (too_large ? too_large_for_engine : source_failure)(fmt::format("{}: {}", path_, cause));
  }

  SqliteHandle handle_;
  std::string path_;
  Lru<SqliteStatement> statements_{64};
  /// The types of columns, by table and name. SQLite takes note of a new schema only when it prepares a statement.
  std::map<std::pair<std::string, std::string>, Native> natives_;
  Deadline deadline_;
  bool knows_schema_ = false;
  /// The statement at hand is not worth keeping.
  bool is_large_ = false;
  /// A load gives up on a locked file after about a second; a query waits until its deadline.
  std::optional<int> most_lock_waits_;
};

}  // namespace

Status create(const Source& source, const std::string& script) {
  count_sqlite_allocations();
  sqlite3* opened = nullptr;
  const int outcome = sqlite3_open(source.address.c_str(), &opened);
  const SqliteHandle handle(opened);
  if (outcome == SQLITE_OK && sqlite3_exec(opened, script.c_str(), nullptr, nullptr, nullptr) == SQLITE_OK)
    return Done{};
  return source_failure(fmt::format("{}: {}", source.address, sqlite3_errmsg(opened)));
}

Result<std::unique_ptr<Connection>> connect(const Source& source, const Deadline& /*deadline*/) {
  std::error_code cause;
  const std::string path = std::filesystem::absolute(source.address, cause).lexically_normal().string();
  if (!std::filesystem::is_regular_file(source.address, cause)) {
    return source_failure(fmt::format("{}: {}", path, cause ? cause.message() : "not a database file"));
  }
  // This must come before any other use of SQLite.
  count_sqlite_allocations();
  sqlite3* opened = nullptr;
  const int outcome = sqlite3_open_v2(std::filesystem::absolute(source.address, cause).c_str(), &opened,
                                      SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, counting_vfs());
  SqliteHandle handle(opened);
  const auto failure = [&] { return source_failure(fmt::format("{}: {}", path, sqlite3_errmsg(opened))); };
  if (outcome != SQLITE_OK || sqlite3_db_config(opened, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr) != SQLITE_OK ||
      sqlite3_exec(opened, "PRAGMA query_only = 1", nullptr, nullptr, nullptr) != SQLITE_OK) {
    return failure();
  }
  // A quota counts one thread.
  sqlite3_limit(opened, SQLITE_LIMIT_WORKER_THREADS, 0);
  sqlite3_set_authorizer(opened, &authorize, nullptr);
  auto connection = std::make_unique<SqliteConnection>(std::move(handle), path);
  if (!connection->add_functions()) return failure();
  return std::unique_ptr<Connection>(std::move(connection));
}

}  // namespace querygate::sqlite
