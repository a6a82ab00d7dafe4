// Times calls of the library beside hand-written statements, for bench/speed/library.py.
// Usage: querygate_calls JOB_FILE. The job is {rounds, works}, and the output has each work's times and replies.
#include <fmt/core.h>
#include <libpq-fe.h>
#include <sqlite3.h>

#include <querygate/querygate.hpp>

#include "value/closer.hpp"
#include "value/digest.hpp"
#include "value/file.hpp"

namespace querygate {
namespace {

/// Makes the call with this index, and gives its reply.
using Work = std::function<std::string(std::size_t)>;

std::string reply_of(int count, std::string_view rows) {
  return fmt::format(R"({{"resource":"invoices","columns":{{"id":{{"type":"integer"}},"issued_at":{{"type":"date"}},)"
                     R"("status":{{"type":"string"}},"total":{{"type":"number"}}}},)"
                     R"("row_count":{},"truncated":false,"rows":[{}]}})",
                     count, rows);
}

template <typename T, typename E>
T must(Result<T, E> result) {
  if (!result) throw std::runtime_error(result.error().describe());
  return *std::move(result);
}

Work through_gate(const Json& work) {
  const Gate gate = must(Gate::load(work["policy"].text()));
  std::vector<std::pair<std::string, Caller>> calls;
  for (const Json& call : work["calls"].items())
    calls.emplace_back(call["plan"].dump(), must(Caller::from(call["caller"])));
  if (work["explain"].is_true())
    return [=](std::size_t i) { return must(gate.explain(calls[i].first, calls[i].second)).sql; };
  return [=](std::size_t i) { return must(gate.run_json(calls[i].first, calls[i].second)); };
}

Work bare_sqlite(const Json& work) {
  sqlite3* opened = nullptr;
  sqlite3_open_v2(work["sqlite"].text().c_str(), &opened, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, nullptr);
  const std::shared_ptr<sqlite3> database(opened, sqlite3_close_v2);
  sqlite3_stmt* prepared = nullptr;
  if (sqlite3_prepare_v2(opened, work["sql"].text().c_str(), -1, &prepared, nullptr) != SQLITE_OK)
    throw std::runtime_error(sqlite3_errmsg(opened));
  const std::shared_ptr<sqlite3_stmt> statement(prepared, sqlite3_finalize);
  return [database, statement, prepared, calls = work["calls"].items()](std::size_t i) {
    int place = 0;
    for (const Json& value : calls[i].items()) sqlite3_bind_int64(prepared, ++place, value.integer().value_or(0));
    const auto text = [&](int column) { return reinterpret_cast<const char*>(sqlite3_column_text(prepared, column)); };
    std::string out;
    int rows = 0;
    while (sqlite3_step(prepared) == SQLITE_ROW) {
      fmt::format_to(std::back_inserter(out), R"({}{{"id":{},"issued_at":"{}","status":"{}","total":{}}})",
                     rows++ > 0 ? "," : "", sqlite3_column_int64(prepared, 0), text(1), text(2),
                     sqlite3_column_double(prepared, 3));
    }
    sqlite3_reset(prepared);
    return reply_of(rows, out);
  };
}

Work bare_postgres(const Json& work) {
  using Reply = std::unique_ptr<PGresult, Closer<PQclear>>;
  const std::shared_ptr<PGconn> session(PQconnectdb(work["postgres"].text().c_str()), PQfinish);
  const Reply prepared(PQprepare(session.get(), "usual", work["sql"].text().c_str(), 0, nullptr));
  return [session, calls = work["calls"].items()](std::size_t i) {
    std::vector<const char*> values;
    for (const Json& value : calls[i].items()) values.push_back(value.text().c_str());
    const Reply reply(
        PQexecPrepared(session.get(), "usual", static_cast<int>(values.size()), values.data(), nullptr, nullptr, 0));
    if (PQresultStatus(reply.get()) != PGRES_TUPLES_OK) throw std::runtime_error(PQerrorMessage(session.get()));
    std::string out;
    for (int row = 0; row < PQntuples(reply.get()); ++row) {
      const auto text = [&](int column) { return PQgetvalue(reply.get(), row, column); };
      std::string_view total = text(3);
      total = total.substr(0, total.find_last_not_of('0') + 1);
      if (total.ends_with('.')) total.remove_suffix(1);
      fmt::format_to(std::back_inserter(out), R"({}{{"id":{},"issued_at":"{}","status":"{}","total":{}}})",
                     row > 0 ? "," : "", text(0), text(1), text(2), total);
    }
    return reply_of(PQntuples(reply.get()), out);
  };
}

/// The works take turns, so that each meets the same load.
Json measure(const Json& job) {
  std::vector<Work> works;
  Json found = Json::array();
  for (const Json& work : job["works"].items()) {
    works.push_back((work.find("policy") ? through_gate : work.find("sqlite") ? bare_sqlite : bare_postgres)(work));
    Json replies = Json::array();
    for (std::size_t i = 0; i < work["calls"].items().size(); ++i) replies.push(sha256_hex(works.back()(i)));
    found.push(Json::object({{"replies", replies}}));
  }
  std::vector<Json::Array> micros(works.size());
  for (std::int64_t round = 0; round < job["rounds"].integer(); ++round) {
    for (std::size_t which = 0; which < works.size(); ++which) {
      const std::size_t calls = job["works"].items()[which]["calls"].items().size();
      const auto start = std::chrono::steady_clock::now();
      for (std::size_t i = 0; i < calls; ++i) works[which](i);
      const std::chrono::duration<double, std::micro> took = std::chrono::steady_clock::now() - start;
      micros[which].emplace_back(took.count() / static_cast<double>(calls));
    }
  }
  for (std::size_t which = 0; which < works.size(); ++which) found.edit_items()[which].set("micros", micros[which]);
  return found;
}

}  // namespace
}  // namespace querygate

int main(int count, char** arguments) {
  using namespace querygate;
  try {
    const auto job = Json::parse(must(read_file(count > 1 ? arguments[1] : "job.json", std::size_t{1} << 28U)));
    if (!job) throw std::runtime_error(job.error().message);
    fmt::print("{}\n", measure(*job).dump());
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
