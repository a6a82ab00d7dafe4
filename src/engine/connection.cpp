#include "engine/connection.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/engines.hpp"
#include "engine/trino/trino.hpp"

namespace querygate {
namespace {

struct Engine {
  std::string_view name;
  /// The CMake option that puts it in the build. Without it, `connect` is null.
  std::string_view option;
  Result<std::unique_ptr<Connection>> (*connect)(const Source&, const Deadline&) = nullptr;
};

Engine engine_of(EngineKind kind) {
  Engine sqlite{"SQLite", "QUERYGATE_SQLITE"};
  Engine postgres{"PostgreSQL", "QUERYGATE_POSTGRES"};
  Engine mysql{"MySQL and MariaDB", "QUERYGATE_MYSQL"};
  Engine trino{"Trino", "QUERYGATE_TRINO"};
#ifndef QUERYGATE_WITHOUT_SQLITE
  sqlite.connect = connect_sqlite;
#endif
#ifndef QUERYGATE_WITHOUT_POSTGRES
  postgres.connect = connect_postgres;
#endif
#ifndef QUERYGATE_WITHOUT_MYSQL
  mysql.connect = connect_mysql;
#endif
#ifndef QUERYGATE_WITHOUT_TRINO
  trino.connect = connect_trino;
#endif
  switch (kind) {
    case EngineKind::sqlite:
      return sqlite;
    case EngineKind::postgres:
      return postgres;
    case EngineKind::trino:
      return trino;
    case EngineKind::mysql:
    case EngineKind::mariadb:
      break;
  }
  return mysql;
}

/// A stray `@` means that a password was not escaped. A driver would take part of it for a host, and print that.
bool has_unescaped_password(std::string_view url) {
  url.remove_prefix(url.find("://") + 3);
  const std::size_t at = url.find('@');
  return at != url.rfind('@') || (at != std::string_view::npos && url.find_first_of("/?#") < at);
}

}  // namespace

std::chrono::milliseconds Deadline::left() const {
  return std::max(std::chrono::ceil<std::chrono::milliseconds>(at - Clock::now()), std::chrono::milliseconds(1));
}

Error Deadline::error() const {
  if (stop.stop_requested()) return {.failure = Failure::cancelled, .message = "The request was cancelled."};
  return {.failure = Failure::timeout,
          .message = "The query ran out of time. Narrow it with filters, or ask for less at once."};
}

Error source_failure(std::string cause) {
  return {.failure = Failure::unavailable, .message = "The data source is unavailable.", .detail = std::move(cause)};
}

Error too_large_for_engine(std::string cause) {
  return {.failure = Failure::invalid_query_plan,
          .message = "The plan was refused. Mend every error and send it again.",
          .issues = {{.code = "plan_too_large",
                      .message = "This plan is too deep or too wide for this database. Ask for less, or move inner "
                                 "plans and terms into steps (with)."}},
          .detail = std::move(cause)};
}

Result<std::unique_ptr<Connection>> connect(const Source& source, const Deadline& deadline) {
  if (source.engine != EngineKind::sqlite && has_unescaped_password(source.address)) {
    return source_failure(
        "The URL has an @ out of place. In a password or an option, write @ / ? # as %40 %2F %3F %23.");
  }
  const Engine engine = engine_of(source.engine);
  if (engine.connect) return engine.connect(source, deadline);
  return Error{.failure = Failure::invalid_usage,
               .message = fmt::format("This build of querygate leaves out {}. Build it with -D{}=ON.", engine.name,
                                      engine.option)};
}

}  // namespace querygate
