#include "engine/duckdb/instance.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "engine/duckdb/parquet_folder.hpp"
#include "value/text.hpp"

namespace querygate::duckdb {
namespace {

namespace fs = std::filesystem;

constexpr unsigned most_threads_by_default = 8;
constexpr std::chrono::seconds time_until_faults_are_retried{2};

Error cannot_open(const std::string& path, std::string_view cause) {
  if (contains(cause, "Could not set lock")) {
    return source_failure(
        fmt::format("{}: another process has it open for writing. Write to a copy, and rename that into "
                    "place. DuckDB says: {}",
                    path, cause));
  }
  return source_failure(fmt::format("{}: {}", path, cause));
}

}  // namespace

Result<std::shared_ptr<Instance>> Instance::of(const Source& source) {
  const auto library = load_library();
  if (!library) return library.error();
  static std::mutex mutex;
  static std::map<std::pair<std::string, decltype(source.options)>, std::weak_ptr<Instance>> open;
  const std::scoped_lock lock(mutex);
  std::erase_if(open, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<Instance>& known = open[{fs::absolute(source.address), source.options}];
  if (auto instance = known.lock(); instance && instance->is_current()) return instance;
  auto instance = std::make_shared<Instance>(**library);
  if (const Status opened = instance->open(source); !opened) return opened.error();
  known = instance;
  return instance;
}

Instance::~Instance() {
  library.close(&database_);
  std::error_code ignored;
  if (!temporary_folder_.empty()) fs::remove_all(temporary_folder_, ignored);
}

Instance::Stamp Instance::stamp_of(const fs::path& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return {};
  return {static_cast<std::int64_t>(status.st_ino), status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
}

bool Instance::is_current() const {
  return !is_retired_ && Deadline::Clock::now() < good_until_ &&
         std::ranges::all_of(stamps_, [](const auto& each) { return stamp_of(each.first) == each.second; });
}

Result<std::shared_ptr<const Catalog>> Instance::catalog(const std::function<Result<Catalog>()>& read) {
  const std::scoped_lock lock(reading_catalog_);
  if (catalog_) return catalog_;
  auto fresh = read();
  if (!fresh) return fresh.error();
  return catalog_ = std::make_shared<const Catalog>(*std::move(fresh));
}

Status Instance::open(const Source& source) {
  path_ = fs::absolute(source.address).lexically_normal();
  stamps_.emplace_back(path_, stamp_of(path_));
  std::error_code cause;
  // The source's own name may be a link, which is then pointed at each new edition.
  const fs::path real = fs::canonical(path_, cause);
  if (cause) return cannot_open(path_, cause.message());
  if (same_ignoring_case(real.extension().string(), ".parquet") && !is_directory(real))
    return cannot_open(path_, "name the folder that holds this file, and each file in it is a table.");
  path_ = real;
  const bool is_folder = is_directory(real);

  std::string temporary = fs::temp_directory_path() / "querygate-duckdb-XXXXXX";
  if (!mkdtemp(temporary.data())) return cannot_open(temporary, std::generic_category().message(errno));
  temporary_folder_ = std::move(temporary);
  decltype(source.options) settings{
      {"access_mode", is_folder ? "READ_WRITE" : "READ_ONLY"},
      {"autoinstall_known_extensions", "false"},
      {"autoload_known_extensions", "false"},
      {"allow_community_extensions", "false"},
      {"allow_persistent_secrets", "false"},
      {"enable_external_file_cache", "false"},
      {"temp_directory", temporary_folder_},
      {"max_temp_directory_size", "4GB"},
      {"memory_limit", "1GB"},
      {"threads", std::to_string(std::clamp(std::thread::hardware_concurrency(), 1U, most_threads_by_default))}};
  settings.insert(settings.end(), source.options.begin(), source.options.end());
  Owned config(library.destroy_config);
  if (library.create_config(&config.value) != 0) return cannot_open(path_, "DuckDB has no memory for its settings.");
  for (const auto& [name, value] : settings) {
    if (library.set_config(config.value, name.c_str(), value.c_str()) != 0)
      return cannot_open(path_, fmt::format("DuckDB refuses {} as its {}.", quote(value), name));
  }
  char* said = nullptr;
  if (library.open_ext(is_folder ? nullptr : path_.c_str(), &database_, config.value, &said) == 0)
    return lock_down(is_folder);
  const std::unique_ptr<char, decltype(library.free)> owned(said, library.free);
  return cannot_open(path_, said ? said : "DuckDB gives no cause.");
}

Status Instance::lock_down(bool is_folder) {
  Owned session(library.disconnect);
  if (library.connect(database_, &session.value) != 0) return cannot_open(path_, "DuckDB refuses a connection.");
  const auto failure_of = [&](const std::string& statement) {
    Owned<ResultData> result(library.destroy_result);
    return library.query(session.value, statement.c_str(), &result.value) == 0
               ? ""
               : std::string(library.result_error(&result.value));
  };
  const std::string locked = failure_of(
      fmt::format("SET GLOBAL TimeZone = 'UTC'; SET GLOBAL Calendar = 'gregorian'; SET allowed_directories = [{}]; "
                  "SET enable_external_access = false; SET lock_configuration = true",
                  is_folder ? text_literal(path_ + '/') : ""));
  if (!locked.empty()) return cannot_open(path_, locked);
  if (!is_folder) return Done{};
  try {
    ParquetFolder folder =
        list_parquet(path_, [&](const fs::path& entered) { stamps_.emplace_back(entered, stamp_of(entered)); });
    faults_ = std::move(folder.faults);
    for (const auto& [name, view] : folder.views) {
      if (const std::string cause = failure_of(view); !cause.empty())
        faults_[name] = cause.substr(0, cause.find("\n\nLINE"));
    }
  } catch (const fs::filesystem_error& error) {
    return cannot_open(path_, error.code().message());
  }
  // A file that is mended in place does not change its folder.
  if (!faults_.empty()) good_until_ = Deadline::Clock::now() + time_until_faults_are_retried;
  return Done{};
}

}  // namespace querygate::duckdb
