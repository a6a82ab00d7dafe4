#include "engine/sqlite/engine.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "value/text.hpp"

namespace querygate::sqlite {
namespace {

Result<Source, std::string> read_url(const Url& url) {
  const std::string& scheme = url.scheme;
  std::string_view rest = url.rest;
  const auto in_folder = [&](std::string_view path) { return (std::filesystem::path(url.directory) / path).string(); };
  const auto exists = [&](std::string_view path) {
    std::error_code unknown;
    return std::filesystem::exists(in_folder(path), unknown);
  };
  const bool has_slashes = rest.starts_with("//");
  if (has_slashes) rest.remove_prefix(2);
  // A file's own name may hold a question mark.
  UrlParts parts = exists(rest) ? UrlParts{std::string(rest)} : UrlParts::of(rest, false);
  parts.take(" mode cache uri checksamethread busytimeout journalmode foreignkeys fk synchronous txlock pragma ");
  if (!parts.options.empty()) return fmt::format("The URL has the unknown option {}.", quote(parts.options[0].key));
  std::string path = scheme == "file" ? percent_decoded(parts.place) : parts.place;
  // After three slashes, SQLAlchemy and Django mean a relative path, and others an absolute one.
  if (has_slashes && scheme.starts_with("sqlite") && scheme != "sqlite3" && path.starts_with('/') &&
      !path.starts_with("//")) {
    const bool is_relative = scheme != "sqlite" || exists(path.substr(1));
    std::error_code unknown;
    if (scheme == "sqlite" && is_relative && exists(path) &&
        !std::filesystem::equivalent(path, in_folder(path.substr(1)), unknown)) {
      return fmt::format("Both {0} and {1} exist. Write sqlite:{0} or sqlite:{1}.", path, path.substr(1));
    }
    if (is_relative) path.erase(0, 1);
  }
  if (path.empty()) return std::string("A SQLite URL needs a file: sqlite:app.db");
  return Source{.address = in_folder(path)};
}

}  // namespace

constexpr Engine engine{
    .capabilities = {.name = "SQLite",
                     .scheme = "sqlite",
                     .system = "sqlite",
                     .function_sql = function_sql,
                     .keys_read_outer = false,
                     .searches_any_column = true,
                     .is_file = true,
                     .has_loose_types = true,
                     .ignores_case_of_names = true,
                     .estimates_cost = false},
    .url_start = "sqlite:",
    .schemes = " sqlite sqlite3 file spatialite ",
    .read_url = read_url,
    .rewrites = rewrites,
    .dialect = make_dialect,
    .connect = QG_IF_BUILT(connect),
    .create = QG_IF_BUILT(create),
};

}  // namespace querygate::sqlite
