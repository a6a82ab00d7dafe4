#include "engine/duckdb/parquet_folder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "engine/catalog_rows.hpp"
#include "value/number.hpp"
#include "value/text.hpp"
#include "value/time.hpp"

namespace querygate::duckdb {
namespace {

namespace fs = std::filesystem;
using Entering = std::function<void(const fs::path&)>;

struct TableFiles {
  std::set<std::string> files;
  /// The values of each key of the partitions.
  std::map<std::string, std::set<std::string>> partitions;
};

/// Writers keep unfinished files and their own notes under such names. A link could lead out of the source.
bool is_passed_over(const fs::directory_entry& entry) {
  const std::string name = entry.path().filename();
  return name.starts_with('.') || (name.starts_with('_') && !contains(name, "=")) || entry.is_symlink();
}

bool is_parquet(const fs::directory_entry& entry) {
  return entry.is_regular_file() && same_ignoring_case(entry.path().extension().string(), ".parquet");
}

void collect(const fs::path& folder, const Entering& entering, TableFiles& table) {
  entering(folder);
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (is_passed_over(entry)) continue;
    if (is_parquet(entry)) table.files.insert(entry.path());
    if (!entry.is_directory()) continue;
    const std::size_t before = table.files.size();
    collect(entry.path(), entering, table);
    const std::string name = entry.path().filename();
    if (const std::size_t equals = name.find('='); equals != std::string::npos && table.files.size() > before)
      table.partitions[name.substr(0, equals)].insert(name.substr(equals + 1));
  }
}

/// DuckDB would read `007` as 7, and so give one tenant another's files. A key has a type only if each value is
/// spelled as that type spells it.
std::string_view type_of_partition(const std::set<std::string>& values) {
  const auto all_are = [&](auto fits) {
    return std::ranges::all_of(values, [&](const std::string& value) {
      return value == "NULL" || value == "__HIVE_DEFAULT_PARTITION__" || fits(value);
    });
  };
  if (all_are([](const std::string& value) { return std::to_string(parse_integer(value).value_or(0)) == value; }))
    return "BIGINT";
  const auto is_date = [](const std::string& value) {
    return spell(parse_timestamp(value).value_or(Timestamp()).wall.date()) == value;
  };
  return all_are(is_date) ? "DATE" : "VARCHAR";
}

/// DuckDB reads each name as a pattern.
std::string file_literal(const std::string& file) {
  std::string pattern;
  for (const char c : file) pattern += c == '*' || c == '?' || c == '[' ? std::string{'[', c, ']'} : std::string(1, c);
  return text_literal(pattern);
}

std::string view_of(const std::string& name, const TableFiles& table) {
  std::vector<std::string> files(table.files.size());
  std::ranges::transform(table.files, files.begin(), file_literal);
  std::vector<std::string> types;
  types.reserve(table.partitions.size());
  for (const auto& [key, values] : table.partitions)
    types.push_back(fmt::format("{}: {}", text_literal(key), type_of_partition(values)));
  const std::string hive =
      types.empty() ? "false"
                    : fmt::format("true, hive_types_autocast = false, hive_types = {{{}}}", join(types, ", "));
  return fmt::format("CREATE VIEW {} AS FROM read_parquet([{}], hive_partitioning = {})", quoted_name(name, '"'),
                     join(files, ", "), hive);
}

}  // namespace

ParquetFolder list_parquet(const fs::path& folder, const Entering& entering) {
  ParquetFolder found;
  std::map<std::string, std::string> by_folded_name;
  entering(folder);
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (is_passed_over(entry)) continue;
    const fs::path& path = entry.path();
    const std::string name = same_ignoring_case(path.extension().string(), ".parquet") ? path.stem() : path.filename();
    TableFiles table;
    try {
      if (is_parquet(entry)) table.files.insert(path);
      if (entry.is_directory()) collect(path, entering, table);
    } catch (const fs::filesystem_error& error) {
      found.faults[name] = error.what();
    }
    if (table.files.empty()) continue;
    found.views[name] = view_of(name, table);
    if (const auto [other, is_first] = by_folded_name.emplace(lower(name), name); !is_first)
      found.faults[other->second] = found.faults[name] =
          "Two files or folders have this name, apart from its case or ending.";
  }
  for (const auto& [name, cause] : found.faults) found.views.erase(name);
  return found;
}

std::string text_literal(std::string_view text) { return quoted_name(text, '\''); }

}  // namespace querygate::duckdb
