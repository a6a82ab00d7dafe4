#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

// A folder's Parquet files as views. Each view names its files, so that none is read before it has been looked at here.
namespace querygate::duckdb {

struct ParquetFolder {
  /// Each table's name, with the statement that makes its view.
  std::map<std::string, std::string> views;
  /// Each table that can have no view, with the cause.
  std::map<std::string, std::string> faults;
};

/// Calls `entering` for each folder before it lists that. Throws `filesystem_error` if it cannot list the first.
ParquetFolder list_parquet(const std::filesystem::path& folder,
                           const std::function<void(const std::filesystem::path&)>& entering);

std::string text_literal(std::string_view text);

}  // namespace querygate::duckdb
