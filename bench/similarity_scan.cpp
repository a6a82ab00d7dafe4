// A search by meaning over 100,000 float32 blobs of 384 dimensions in SQLite, against just reading those blobs.
// The two take turns on a warm file, and the search must give the rows that a plain loop gives.
#include <fmt/core.h>
#include <sqlite3.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <numeric>
#include <querygate/querygate.hpp>
#include <random>

namespace querygate {
namespace {

constexpr int note_count = 100'000;
constexpr int dimensions = 384;
constexpr int blob_bytes = dimensions * static_cast<int>(sizeof(float));
constexpr std::size_t top = 10;
constexpr int rounds = 15;
constexpr double target = 2;
constexpr std::string_view plan = R"({"resource": "notes", "select": [{"column": "id"}], "limit": 10,
                                      "similar": {"column": "embedding", "text": "a question"}})";

using Handle = std::unique_ptr<sqlite3, decltype(&sqlite3_close)>;
using Prepared = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

void expect(bool holds, const std::string& otherwise) {
  if (!holds) throw std::runtime_error(otherwise);
}

Handle open_file(const std::string& file) {
  sqlite3* opened = nullptr;
  const int status =
      sqlite3_open_v2(file.c_str(), &opened, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
  Handle handle(opened, sqlite3_close);
  expect(status == SQLITE_OK, "Cannot open " + file);
  return handle;
}

Prepared prepare(sqlite3* database, const char* sql) {
  sqlite3_stmt* statement = nullptr;
  expect(sqlite3_prepare_v2(database, sql, -1, &statement, nullptr) == SQLITE_OK, sql);
  return {statement, sqlite3_finalize};
}

void execute(sqlite3* database, const char* sql) {
  expect(sqlite3_exec(database, sql, nullptr, nullptr, nullptr) == SQLITE_OK, sql);
}

std::vector<float> vector_number(int number) {
  std::minstd_rand random(std::mt19937(static_cast<unsigned>(number))());
  std::vector<float> vector(dimensions);
  std::ranges::generate(vector, [&] { return std::uniform_real_distribution<float>(-1, 1)(random); });
  return vector;
}

/// Gives the nearest notes, as the rows that the search should give.
std::vector<int> fill(sqlite3* database, const std::vector<float>& sought) {
  execute(database, "PRAGMA synchronous = OFF; CREATE TABLE notes (id INTEGER PRIMARY KEY, embedding BLOB); BEGIN");
  const Prepared insert = prepare(database, "INSERT INTO notes VALUES (?, ?)");
  std::vector<std::pair<double, int>> scores;
  for (int id = 0; id < note_count; ++id) {
    const std::vector<float> vector = vector_number(id);
    sqlite3_bind_int(insert.get(), 1, id);
    sqlite3_bind_blob(insert.get(), 2, vector.data(), blob_bytes, nullptr);
    expect(sqlite3_step(insert.get()) == SQLITE_DONE, "Cannot write a note");
    sqlite3_reset(insert.get());
    const double length = std::sqrt(std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.0));
    scores.emplace_back(-std::inner_product(vector.begin(), vector.end(), sought.begin(), 0.0) / length, id);
  }
  execute(database, "COMMIT");
  std::ranges::sort(scores);
  std::vector<int> nearest(top);
  std::transform(scores.begin(), scores.begin() + top, nearest.begin(), [](const auto& score) { return score.second; });
  return nearest;
}

void read_blobs(sqlite3* database) {
  const Prepared select = prepare(database, "SELECT embedding FROM notes");
  int count = 0;
  while (sqlite3_step(select.get()) == SQLITE_ROW) {
    if (sqlite3_column_blob(select.get(), 0) && sqlite3_column_bytes(select.get(), 0) == blob_bytes) ++count;
  }
  expect(count == note_count, "Some blobs were not read");
}

void search(const Gate& gate, const std::vector<int>& nearest) {
  const auto answer = gate.run(plan, Caller());
  if (!answer) throw std::runtime_error(answer.error().describe());
  const auto same = [](const Json::Array& row, int id) { return row[0] == Json(id); };
  expect(std::ranges::equal(answer->rows, nearest, same), "The search gave other rows than the plain loop");
}

double milliseconds_of(const std::function<void()>& work) {
  const auto started = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - started).count();
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

bool measure(const std::string& file) {
  const std::vector<int> nearest = fill(open_file(file).get(), vector_number(note_count));
  const auto notes = ResourceBuilder()
                         .scope(rule::everyone())
                         .column("id")
                         .column("embedding", ColumnBuilder().type("vector").set("dimensions", dimensions));
  const auto policy = PolicyBuilder()
                          .source("sqlite:" + file)
                          .set("embedders", Json::object({{"default", Json::object()}}))
                          .resource("notes", notes);
  const auto gate =
      Gate::open(policy, {.embed = [](std::string_view, std::string_view) { return vector_number(note_count); }});
  if (!gate) throw std::runtime_error(gate.error().describe());

  const Handle reader = open_file(file);
  std::vector<double> reading;
  std::vector<double> searching;
  for (int round = 0; round < rounds; ++round) {
    reading.push_back(milliseconds_of([&] { read_blobs(reader.get()); }));
    searching.push_back(milliseconds_of([&] { search(*gate, nearest); }));
  }
  const double ratio = median(searching) / median(reading);
  fmt::print("reading {:.1f} ms, searching {:.1f} ms (medians of {}): {:.2f} times; the target is under {}\n",
             median(reading), median(searching), rounds, ratio, target);
  return ratio < target;
}

}  // namespace
}  // namespace querygate

int main() {
  const auto file = std::filesystem::temp_directory_path() / fmt::format("querygate-scan-{}.db", getpid());
  int status = 2;
  try {
    status = querygate::measure(file.string()) ? 0 : 1;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
  }
  std::filesystem::remove(file);
  return status;
}
