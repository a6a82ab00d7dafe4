#include "engine/duckdb/library.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>

#include <cstdlib>
#include <filesystem>
#include <mutex>

#include "engine/connection.hpp"
#include "value/number.hpp"
#include "value/text.hpp"

namespace querygate::duckdb {
namespace {

constexpr const char* library_variable = "QUERYGATE_DUCKDB_LIBRARY";

/// A host that uses DuckDB itself, as Python does after `import duckdb`, lends us its copy.
std::string library_name() {
  if (const char* named = std::getenv(library_variable); named && *named != 0) return named;
  std::string name = "libduckdb.so";
  const auto take_if_duckdb = [](dl_phdr_info* loaded, std::size_t /*size*/, void* into) {
    const std::string file = std::filesystem::path(loaded->dlpi_name).filename();
    if (!file.starts_with("libduckdb.") && !file.starts_with("_duckdb.")) return 0;
    *static_cast<std::string*>(into) = loaded->dlpi_name;
    return 1;
  };
  dl_iterate_phdr(take_if_duckdb, &name);
  return name;
}

Error lacking(std::string_view cause) {
  return source_failure(
      fmt::format("DuckDB's library cannot be used: {}. Install libduckdb.so of release 1.4 or later from duckdb.org, "
                  "and set {} to its "
                  "path. In Python, `pip install duckdb` and import it first.",
                  cause, library_variable));
}

bool is_recent(std::string_view version) {
  const auto parts = split(version.substr(version.starts_with('v') ? 1 : 0), '.');
  return parts.size() > 1 && std::pair(parse_integer(parts[0]).value_or(0), parse_integer(parts[1]).value_or(0)) >=
                                 std::pair<std::int64_t, std::int64_t>(1, 4);
}

Result<Library> open_library() {
  void* opened = dlopen(library_name().c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!opened) return lacking(dlerror());
  Library library{};
  std::string absent;
  const auto find = [&]<typename Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(dlsym(opened, name));
    if (!function) absent = name;
  };
  find(library.library_version, "duckdb_library_version");
  find(library.free, "duckdb_free");
  find(library.create_config, "duckdb_create_config");
  find(library.set_config, "duckdb_set_config");
  find(library.destroy_config, "duckdb_destroy_config");
  find(library.open_ext, "duckdb_open_ext");
  find(library.close, "duckdb_close");
  find(library.connect, "duckdb_connect");
  find(library.disconnect, "duckdb_disconnect");
  find(library.interrupt, "duckdb_interrupt");
  find(library.query, "duckdb_query");
  find(library.prepare, "duckdb_prepare");
  find(library.prepare_error, "duckdb_prepare_error");
  find(library.prepared_statement_type, "duckdb_prepared_statement_type");
  find(library.destroy_prepare, "duckdb_destroy_prepare");
  find(library.bind_null, "duckdb_bind_null");
  find(library.bind_boolean, "duckdb_bind_boolean");
  find(library.bind_int64, "duckdb_bind_int64");
  find(library.bind_double, "duckdb_bind_double");
  find(library.bind_varchar_length, "duckdb_bind_varchar_length");
  find(library.execute_prepared_streaming, "duckdb_execute_prepared_streaming");
  find(library.result_error, "duckdb_result_error");
  find(library.destroy_result, "duckdb_destroy_result");
  find(library.column_count, "duckdb_column_count");
  find(library.column_logical_type, "duckdb_column_logical_type");
  find(library.get_type_id, "duckdb_get_type_id");
  find(library.decimal_internal_type, "duckdb_decimal_internal_type");
  find(library.decimal_scale, "duckdb_decimal_scale");
  find(library.destroy_logical_type, "duckdb_destroy_logical_type");
  find(library.fetch_chunk, "duckdb_fetch_chunk");
  find(library.data_chunk_get_size, "duckdb_data_chunk_get_size");
  find(library.data_chunk_get_vector, "duckdb_data_chunk_get_vector");
  find(library.destroy_data_chunk, "duckdb_destroy_data_chunk");
  find(library.vector_get_data, "duckdb_vector_get_data");
  find(library.vector_get_validity, "duckdb_vector_get_validity");
  if (!absent.empty()) return lacking("it has no " + absent);
  if (!is_recent(library.library_version())) return lacking(fmt::format("it is {}", library.library_version()));
  return library;
}

}  // namespace

Result<const Library*> load_library() {
  static std::mutex mutex;
  static std::optional<Library> library;
  const std::scoped_lock lock(mutex);
  if (!library) {
    const auto opened = open_library();
    if (!opened) return opened.error();
    library = *opened;
  }
  return &*library;
}

}  // namespace querygate::duckdb
