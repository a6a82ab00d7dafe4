#include <fmt/core.h>

#include <algorithm>
#include <condition_variable>
#include <thread>

#include "engine/duckdb/catalog.hpp"
#include "engine/duckdb/cells.hpp"
#include "engine/duckdb/engine.hpp"
#include "engine/duckdb/instance.hpp"
#include "engine/type_checks.hpp"
#include "value/text.hpp"

namespace querygate::duckdb {
namespace {

/// Interrupts a session once its deadline is over, for as long as it lives. DuckDB forgets an interrupt that comes
/// before a statement starts, so it is repeated.
class Interrupter {
 public:
  Interrupter(const Library& library, Handle session, const Deadline& deadline)
      : thread_([this, &library, session, &deadline](const std::stop_token& ended) {
          const std::stop_callback on_stop(deadline.stop, [this] { wake(); });
          std::unique_lock lock(mutex_);
          changed_.wait_until(lock, ended, deadline.at, [&] { return deadline.over(); });
          while (!ended.stop_requested()) {
            library.interrupt(session);
            changed_.wait_for(lock, ended, std::chrono::milliseconds(5), [] { return false; });
          }
        }) {}

 private:
  void wake() {
    const std::scoped_lock lock(mutex_);
    changed_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::jthread thread_;
};

int bind_duckdb(const Library& library, Handle prepared, Index place, const Binding& binding) {
  return std::visit(Overloaded{
                        [&](std::monostate) { return library.bind_null(prepared, place); },
                        [&](bool truth) { return library.bind_boolean(prepared, place, truth); },
                        [&](std::int64_t number) { return library.bind_int64(prepared, place, number); },
                        [&](double number) { return library.bind_double(prepared, place, number); },
                        [&](const std::string& text) {
                          return library.bind_varchar_length(prepared, place, text.data(), text.size());
                        },
                    },
                    binding);
}

class DuckdbConnection final : public Connection {
 public:
  explicit DuckdbConnection(std::shared_ptr<Instance> instance)
      : instance_(std::move(instance)), library_(instance_->library), session_(library_.disconnect) {}

  bool open() { return library_.connect(instance_->database(), &session_.value) == 0; }

  Status query(const Statement& statement, const Deadline& deadline, const RowSink& sink) override {
    if (Status typed = check_declared_types(statement); !typed) return typed;
    const Interrupter interrupter(library_, session_.value, deadline);
    Owned prepared(library_.destroy_prepare);
    if (library_.prepare(session_.value, statement.sql.c_str(), &prepared.value) != 0)
      return failure(library_.prepare_error(prepared.value), deadline);
    // The views of a folder are in memory, where DuckDB itself would allow changes.
    if (library_.prepared_statement_type(prepared.value) != select_statement && !statement.asks_for_plan)
      return source_failure("The connection refuses a statement that is no query.");
    for (Index place = 0; const Binding& binding : statement.bindings) {
      if (bind_duckdb(library_, prepared.value, ++place, binding) != 0)
        return failure(library_.prepare_error(prepared.value), deadline);
    }
    Owned<ResultData> result(library_.destroy_result);
    if (library_.execute_prepared_streaming(prepared.value, &result.value) != 0)
      return failure(library_.result_error(&result.value), deadline);
    return deliver(result.value, deadline, sink);
  }

  Result<std::optional<double>> estimate(const Statement& /*statement*/, const Deadline& /*deadline*/) override {
    return std::optional<double>();
  }

  Result<Catalog> read_catalog(const std::vector<std::string>& /*tables*/, const std::string& /*schema*/) override {
    const auto known = catalog();
    if (!known) return known.error();
    return **known;
  }

  Result<WriteAccess> write_access(const std::vector<const CatalogTable*>& /*tables*/) override {
    return WriteAccess{};
  }

  [[nodiscard]] bool usable() const override { return instance_->is_current(); }
  [[nodiscard]] bool ended_cleanly() const override { return true; }

 private:
  Result<std::shared_ptr<const Catalog>> catalog() {
    return instance_->catalog([&] { return read_duckdb_catalog(*this, instance_->faults()); });
  }

  Status check_declared_types(const Statement& statement) {
    if (statement.type_checks.empty()) return Done{};
    const auto known = catalog();
    if (!known) return known.error();
    return check_types(statement, statement.type_checks.size(), [&](std::size_t i) {
      const TypeCheck& check = statement.type_checks[i];
      for (const CatalogTable& table : (*known)->tables) {
        if (!same_ignoring_case(table.name.text(), check.table->text()) ||
            (check.schema->text().empty() ? !table.in_default_schema : table.schema != *check.schema))
          continue;
        for (const Field& field : table.fields) {
          if (same_ignoring_case(field.name.text(), check.field->name.text()))
            return check.field->part_names.empty()
                       ? field.native
                       : struct_member(field, check.field->json_path).value_or(field).native;
        }
      }
      // DuckDB will say what is missing.
      return check.field->native;
    });
  }

  Status deliver(ResultData& result, const Deadline& deadline, const RowSink& sink) {
    std::vector<ColumnReader> columns;
    while (columns.size() < library_.column_count(&result)) {
      if (!columns.emplace_back(library_, result, columns.size()).can_read())
        return source_failure(
            fmt::format("{}: column {} of the result has changed its type.", instance_->path(), columns.size()));
    }
    std::vector<Cell> row(columns.size());
    while (true) {
      const Owned chunk(library_.destroy_data_chunk, library_.fetch_chunk(result));
      if (!chunk.value) break;
      for (ColumnReader& column : columns) column.start(library_, chunk.value);
      for (Index at = 0, size = library_.data_chunk_get_size(chunk.value); at < size; ++at) {
        for (std::size_t i = 0; i < row.size(); ++i) row[i] = columns[i].cell(at);
        if (!sink(row)) return Done{};
      }
    }
    const char* cause = library_.result_error(&result);
    return cause || deadline.over() ? failure(cause, deadline) : Status(Done{});
  }

  Error failure(const char* said, const Deadline& deadline) {
    if (deadline.over()) return deadline.error();
    const std::string_view whole = said ? said : "DuckDB gives no cause.";
    std::string cause = fmt::format("{}: {}", instance_->path(), whole.substr(0, whole.find("\n\n")));
    if (whole.starts_with("Out of Memory")) {
      return {.failure = Failure::too_costly,
              .message = "This plan needs too much memory. Sort, group or join fewer rows, or narrow it with filters.",
              .detail = cause + " See the URL's memory_limit and max_temp_directory_size."};
    }
    if (contains(whole, "Max expression depth") || contains(whole, "pattern too large") ||
        contains(whole, "memory exhausted"))
      return too_large_for_engine(cause);
    if (contains(whole, "correlated columns in window functions")) {
      Error error = too_large_for_engine(cause);
      error.issues = {{.code = "unsupported_on_engine",
                       .message = "On this database, a window in a subplan cannot read the outer row. Use a join."}};
      return error;
    }
    if (whole.starts_with("INTERNAL") || whole.starts_with("FATAL") || contains(whole, "Contents of view were altered"))
      instance_->retire();
    for (const auto& [table, fault] : instance_->faults()) {
      if (whole.starts_with("Catalog") && contains(whole, table))
        cause = fmt::format("The table {} cannot be read: {}", quote(table), fault);
    }
    return source_failure(std::move(cause));
  }

  std::shared_ptr<Instance> instance_;
  const Library& library_;
  Owned<> session_;
};

}  // namespace

Result<std::unique_ptr<Connection>> connect(const Source& source, const Deadline& /*deadline*/) {
  auto instance = Instance::of(source);
  if (!instance) return instance.error();
  auto connection = std::make_unique<DuckdbConnection>(*std::move(instance));
  if (!connection->open()) return source_failure("DuckDB refuses a connection.");
  return std::unique_ptr<Connection>(std::move(connection));
}

}  // namespace querygate::duckdb
