// What the gate costs on SQLite: plan to SQL, a whole call beside a bare statement, and a cold start.
// Usage: querygate_pipeline PATH_TO_QUERYGATE
#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sqlite3.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <querygate/querygate.hpp>

#include "value/closer.hpp"

namespace querygate {
namespace {

constexpr int rounds = 21;
constexpr int calls_per_round = 1000;
constexpr int tenants = 50;

constexpr const char* tables = R"(
  CREATE TABLE invoices (id INTEGER PRIMARY KEY, tenant_id INTEGER NOT NULL, number INTEGER NOT NULL,
                         issued_at DATE NOT NULL, status TEXT NOT NULL, total DECIMAL(10, 2) NOT NULL, deleted_at DATETIME);
  CREATE TABLE products (id INTEGER PRIMARY KEY, type TEXT NOT NULL);
  CREATE TABLE invoice_lines (id INTEGER PRIMARY KEY, invoice_id INTEGER, product_id INTEGER, quantity INTEGER);
  WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 99999)
  INSERT INTO invoices SELECT i, i % 50, i / 50, date('2021-01-01', '+' || (i / 50) || ' days'),
                              iif(i % 3, 'paid', 'sent'), i % 9973 / 4.0, NULL FROM n;
  CREATE INDEX by_number ON invoices (tenant_id, number);)";

constexpr const char* policy = R"(version: 1
source: sqlite:bench.db
caller: {tenant_id: integer}
resources:
  invoices:
    scope: {column: tenant_id, operator: "=", value: {caller: tenant_id}}
    soft_delete: deleted_at
    open: true
    columns: {id: {}, number: {}, issued_at: {}, status: {enum: [draft, sent, paid, void]}, total: {}}
    relations:
      lines: {resource: invoice_lines, many: true, match: {id: invoice_id}}
  invoice_lines:
    root: false
    scope: {through: invoice}
    columns: {quantity: {aggregatable: [sum]}}
    relations:
      invoice: {resource: invoices, match: {invoice_id: id}}
      product: {resource: products, match: {product_id: id}}
  products: {scope: public, open: true, columns: {type: {}}}
)";

std::string page_plan(int call) {
  return fmt::format(
      R"({{"resource":"invoices","select":[{{"column":"id"}},{{"column":"issued_at"}},{{"column":"status"}},)"
      R"({{"column":"total"}}],"filters":{{"column":"number","operator":"between","value":[{},{}]}},)"
      R"("sort":[{{"column":"number"}}]}})",
      call, call + 19);
}

std::string grouped_plan(int call) {
  return fmt::format(
      R"({{"resource":"invoices","select":[{{"column":"lines.product.type"}},)"
      R"({{"function":"sum","column":"lines.quantity","as":"units"}}],"filters":{{"operator":"and","conditions":[)"
      R"({{"column":"status","operator":"=","value":"paid"}},)"
      R"({{"column":"issued_at","operator":"within","value":"last_{}_days"}}]}},)"
      R"("group_by":[{{"column":"lines.product.type"}}],"sort":[{{"column":"units","direction":"desc"}}]}})",
      call + 1);
}

template <typename T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().describe());
  return *std::move(result);
}

/// What a program without the gate would do for `page_plan`.
std::string without_gate(sqlite3_stmt* statement, int call) {
  sqlite3_bind_int(statement, 1, call % tenants);
  sqlite3_bind_int(statement, 2, call);
  sqlite3_bind_int(statement, 3, call + 19);
  std::string out = R"({"resource":"invoices","columns":{"id":{},"issued_at":{},"status":{},"total":{}},"rows":[)";
  const auto text = [&](int column) { return reinterpret_cast<const char*>(sqlite3_column_text(statement, column)); };
  int count = 0;
  while (sqlite3_step(statement) == SQLITE_ROW) {
    fmt::format_to(std::back_inserter(out), R"({}{{"id":{},"issued_at":"{}","status":"{}","total":{}}})",
                   count++ > 0 ? "," : "", sqlite3_column_int64(statement, 0), text(1), text(2),
                   sqlite3_column_double(statement, 3));
  }
  sqlite3_reset(statement);
  return out + fmt::format(R"(],"row_count":{},"truncated":false}})", count);
}

struct Work {
  std::string_view name;
  std::function<void(std::size_t)> call;
  std::vector<double> micros;
};

double micros_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
}

/// The kinds of work take turns, so that each meets the same load. The first is the measure of the rest.
void compare(std::vector<Work> works) {
  for (int round = 0; round < rounds; ++round) {
    for (Work& work : works) {
      work.micros.push_back(micros_of([&] {
                              for (std::size_t call = 0; call < calls_per_round; ++call) work.call(call);
                            }) /
                            calls_per_round);
    }
  }
  for (Work& work : works) {
    std::ranges::sort(work.micros);
    fmt::print("{:<34}{:7.1f} us (quartiles {:.1f} to {:.1f})  {:.2f} x\n", work.name, work.micros[rounds / 2],
               work.micros[rounds / 4], work.micros[rounds * 3 / 4],
               work.micros[rounds / 2] / works[0].micros[rounds / 2]);
  }
}

void measure_start(const std::string& program) {
  std::vector<std::string> words{program, "query", "plan.json", "--caller", R"({"tenant_id":1})", "-p", "audited.yaml"};
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  std::vector<double> micros(rounds);
  rusage used{};
  std::ranges::generate(micros, [&] {
    return micros_of([&] {
      pid_t child = 0;
      int status = 1;
      if (posix_spawn(&child, program.c_str(), &actions, nullptr, arguments.data(), environ) == 0)
        wait4(child, &status, 0, &used);
      if (status != 0) throw std::runtime_error("querygate query failed");
    });
  });
  posix_spawn_file_actions_destroy(&actions);
  std::ranges::sort(micros);
  fmt::print("{:<34}{:7.1f} ms (quartiles {:.1f} to {:.1f})  {:.1f} MB at most\n", "start, first answer and exit",
             micros[rounds / 2] / 1000, micros[rounds / 4] / 1000, micros[rounds * 3 / 4] / 1000,
             static_cast<double>(used.ru_maxrss) / 1024);
}

void measure(const std::string& program) {
  sqlite3* opened = nullptr;
  sqlite3_open_v2("bench.db", &opened, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
  const std::unique_ptr<sqlite3, Closer<sqlite3_close_v2>> database(opened);
  if (sqlite3_exec(opened, tables, nullptr, nullptr, nullptr) != SQLITE_OK)
    throw std::runtime_error(sqlite3_errmsg(opened));
  std::ofstream("plain.yaml") << policy;
  std::ofstream("audited.yaml") << policy << "audit: {file: audit.jsonl}\n";
  std::ofstream("plan.json") << page_plan(0);
  // First, since a child's peak memory starts from its parent's.
  measure_start(program);

  sqlite3_stmt* prepared = nullptr;
  sqlite3_prepare_v2(opened,
                     "SELECT id, issued_at, status, total FROM invoices WHERE tenant_id = ? AND deleted_at IS NULL "
                     "AND number BETWEEN ? AND ? ORDER BY number, id LIMIT 101",
                     -1, &prepared, nullptr);
  const std::unique_ptr<sqlite3_stmt, Closer<sqlite3_finalize>> statement(prepared);
  const Gate plain = must(Gate::load("plain.yaml"));
  const Gate audited = must(Gate::load("audited.yaml"));
  std::vector<Caller> callers;
  std::vector<std::string> pages;
  std::vector<std::string> groups;
  for (int call = 0; call < calls_per_round; ++call) {
    callers.push_back(Caller(std::to_string(call)).set("tenant_id", call % tenants));
    pages.push_back(page_plan(call));
    groups.push_back(grouped_plan(call));
    if (must(plain.run(pages.back(), callers.back())).to_json() != without_gate(prepared, call))
      throw std::runtime_error("The answers differ.");
  }
  compare({
      {"bare statement", [&](std::size_t i) { without_gate(prepared, static_cast<int>(i)); }},
      {"library call", [&](std::size_t i) { std::ignore = must(plain.run(pages[i], callers[i])).to_json(); }},
      {"library call, audited",
       [&](std::size_t i) { std::ignore = must(audited.run(pages[i], callers[i])).to_json(); }},
      {"plan to SQL, one table", [&](std::size_t i) { must(plain.explain(pages[i], callers[i])); }},
      {"plan to SQL, two relations", [&](std::size_t i) { must(plain.explain(groups[i], callers[i])); }},
  });
}

}  // namespace
}  // namespace querygate

int main(int count, char** arguments) {
  namespace files = std::filesystem;
  const files::path program = files::absolute(count > 1 ? arguments[1] : "build/querygate");
  const files::path folder = files::temp_directory_path() / fmt::format("querygate-bench-{}", getpid());
  files::create_directory(folder);
  files::current_path(folder);
  int status = 0;
  try {
    querygate::measure(program);
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    status = 1;
  }
  files::remove_all(folder);
  return status;
}
