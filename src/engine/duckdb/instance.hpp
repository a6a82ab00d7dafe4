#pragma once

#include <atomic>
#include <filesystem>
#include <mutex>

#include "engine/connection.hpp"
#include "engine/duckdb/library.hpp"

namespace querygate::duckdb {

/// One locked-down DuckDB over a file or a folder as that was when it was opened. All connections to the source share
/// it, and so share its bounds on memory, threads and temporary space. Thread-safe.
class Instance {
 public:
  /// The one that is open, unless its files have changed.
  static Result<std::shared_ptr<Instance>> of(const Source& source);

  explicit Instance(const Library& library) : library(library) {}
  Instance(const Instance&) = delete;
  Instance(Instance&&) = delete;
  Instance& operator=(const Instance&) = delete;
  Instance& operator=(Instance&&) = delete;
  ~Instance();

  [[nodiscard]] Handle database() const { return database_; }
  [[nodiscard]] const std::string& path() const { return path_; }
  /// The tables of a folder that cannot be read, with the causes.
  [[nodiscard]] const std::map<std::string, std::string>& faults() const { return faults_; }
  [[nodiscard]] bool is_current() const;
  /// After an error that only a new instance can mend.
  void retire() { is_retired_ = true; }
  /// Nothing changes it while the instance lasts, so `read` is called once.
  Result<std::shared_ptr<const Catalog>> catalog(const std::function<Result<Catalog>()>& read);

  const Library& library;

 private:
  /// Differs once a file has been written or replaced, or a folder's entries have changed.
  using Stamp = std::array<std::int64_t, 4>;
  static Stamp stamp_of(const std::filesystem::path& path);

  Status open(const Source& source);
  Status lock_down(bool is_folder);

  std::string path_;
  std::string temporary_folder_;
  Handle database_ = nullptr;
  std::vector<std::pair<std::filesystem::path, Stamp>> stamps_;
  std::map<std::string, std::string> faults_;
  Deadline::Clock::time_point good_until_ = Deadline::Clock::time_point::max();
  std::atomic<bool> is_retired_ = false;
  std::mutex reading_catalog_;
  std::shared_ptr<const Catalog> catalog_;
};

}  // namespace querygate::duckdb
