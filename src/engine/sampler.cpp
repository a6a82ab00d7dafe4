#include "engine/sampler.hpp"

#include <algorithm>

#include "engine/catalog_rows.hpp"
#include "engine/registry.hpp"
#include "sql/write.hpp"
#include "value/text.hpp"

namespace querygate {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds time_for_all{10'000};
/// Each gives two outputs, and no engine allows fewer than 1,664.
constexpr std::size_t fields_per_statement = 500;

milliseconds time_for(const CatalogTable& table, const Capabilities& engine) {
  if (engine.starts_slowly) return milliseconds(3000);
  return milliseconds(table.is_view ? 300 : 1000);
}

/// An application may have changed how it writes, so the newest rows count too. Only a key finds them quickly.
std::vector<Identifier> key_of(const CatalogTable& table) {
  for (const Field& field : table.fields) {
    if (field.implicit) return {field.name};
  }
  std::vector<Identifier> key;
  key.reserve(table.primary_key.size());
  for (const std::string& name : table.primary_key) key.push_back(Identifier::from_catalog(name));
  return key;
}

bool is_void(std::string_view text) {
  return is_blank_cell(text) || text.starts_with("0000-00-00") || same_ignoring_case(text, "nan");
}

class Sampler {
 public:
  Sampler(Source source, std::unique_ptr<Connection>& connection, std::int64_t rows)
      : source_(std::move(source)), connection_(&connection), rows_(rows) {}

  TableSample operator()(const CatalogTable& table, const std::vector<const Field*>& fields) const {
    TableSample sample{.columns = std::vector<ColumnSample>(fields.size())};
    if (fields.empty() && !table.row_security.filters) return sample;
    const Deadline deadline{std::min(end_, Deadline::in(time_for(table, *source_.engine)).at)};
    const std::vector<Identifier> key = key_of(table);
    for (std::size_t first = 0; first == 0 || first < fields.size(); first += fields_per_statement) {
      const auto some = std::span(fields).subspan(first, std::min(fields_per_statement, fields.size() - first));
      const auto into = std::span(sample.columns).subspan(first, some.size());
      sample.rows = read(write_sample(*dialect(), table, some, rows_, {}), deadline, into);
      if (std::cmp_equal(sample.rows.value_or(0), rows_) && !key.empty())
        read(write_sample(*dialect(), table, some, rows_, key), deadline, into);
    }
    return sample;
  }

  std::optional<MatchSample> operator()(TableField from, TableField key) const {
    const Deadline deadline{std::min(end_, Deadline::in(time_for(*from.table, *source_.engine)).at)};
    MatchSample sample;
    const auto take = [&](TextRow& row) { sample = {std::stoul(row[0]), std::stoul(row[1])}; };
    if (!is_connected(deadline) ||
        !for_each_row(**connection_, write_match_sample(*dialect(), from, key, rows_), deadline, take))
      return std::nullopt;
    return sample;
  }

 private:
  [[nodiscard]] bool is_connected(const Deadline& deadline) const {
    if (deadline.over()) return false;
    if (*connection_ && (*connection_)->usable()) return true;
    auto opened = connect(source_, deadline);
    if (!opened) return false;
    *connection_ = *std::move(opened);
    return true;
  }

  [[nodiscard]] std::unique_ptr<Dialect> dialect() const {
    auto made = engine_of(*source_.engine).dialect(source_.encoding);
    // The table that is sampled was found in the catalog under this name.
    made->tenant_schema = Identifier::from_catalog(source_.tenant);
    return made;
  }

  /// Gives the number of rows, unless it fails.
  std::optional<std::size_t> read(const Statement& statement, const Deadline& deadline,
                                  std::span<ColumnSample> into) const {
    if (!is_connected(deadline)) return std::nullopt;
    std::size_t count = 0;
    const auto take = [&](TextRow& row) {
      ++count;
      for (std::size_t i = 0; i < into.size(); ++i) {
        if (std::string& text = row[1 + (2 * i)]; !is_void(text))
          into[i].push_back({std::move(text), row[2 + (2 * i)] == "0"});
      }
    };
    return for_each_row(**connection_, statement, deadline, take) ? std::optional(count) : std::nullopt;
  }

  Source source_;
  std::unique_ptr<Connection>* connection_;
  std::int64_t rows_;
  Deadline::Clock::time_point end_ = Deadline::in(time_for_all).at;
};

}  // namespace

TakeSample sampler(Source source, std::unique_ptr<Connection>& connection, std::int64_t rows) {
  return Sampler(std::move(source), connection, rows);
}

SampleMatches match_sampler(Source source, std::unique_ptr<Connection>& connection, std::int64_t rows) {
  return Sampler(std::move(source), connection, rows);
}

}  // namespace querygate
