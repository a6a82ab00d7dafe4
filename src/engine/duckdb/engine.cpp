#include "engine/duckdb/engine.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "value/text.hpp"

namespace querygate::duckdb {
namespace {

Result<Source, std::string> read_url(const Url& url) {
  std::string_view rest = url.rest;
  if (rest.starts_with("//")) rest.remove_prefix(2);
  UrlParts parts = UrlParts::of(rest, false);
  Source source{.address = (std::filesystem::path(url.directory) / parts.place).string()};
  for (const char* bound : {"memory_limit", "threads", "max_temp_directory_size"}) {
    if (const std::string value = parts.take(' ' + bare(bound) + ' '); !value.empty())
      source.options.emplace_back(bound, percent_decoded(value));
  }
  if (!parts.options.empty()) {
    return fmt::format("The URL has the unknown option {}. It takes memory_limit, threads and max_temp_directory_size.",
                       quote(parts.options[0].key));
  }
  if (parts.place.empty())
    return std::string("A DuckDB URL needs a file, or a folder of Parquet files: duckdb:app.duckdb");
  return source;
}

}  // namespace

constexpr Engine engine{
    .capabilities = {.name = "DuckDB",
                     .scheme = "duckdb",
                     .system = "duckdb",
                     .function_sql = function_sql,
                     .left_joins_read_outer = false,
                     .sorts_distinct_by_outputs = true,
                     .has_fixed_decimals = true,
                     .searches_lists = true,
                     .uses_indexes = false,
                     .is_file = true,
                     .has_structs = true,
                     .ignores_case_of_names = true,
                     .estimates_cost = false},
    .url_start = "duckdb:",
    .schemes = " duckdb ",
    .read_url = read_url,
    .dialect = make_dialect,
    .connect = QG_IF_BUILT(connect),
};

}  // namespace querygate::duckdb
