#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "policy/catalog.hpp"

// What a few rows of a table say about how its columns should be read. A sample never changes how a value is read: it
// only informs a draft, or shows that a policy's reading is wrong.
namespace querygate {

struct SampledValue {
  /// The start of what is stored.
  std::string text;
  /// It can be read as its field says.
  bool fits = true;
};
/// Without nulls and blanks.
using ColumnSample = std::vector<SampledValue>;

struct TableSample {
  /// Empty if the table could not be sampled in time.
  std::optional<std::size_t> rows;
  /// One for each field that was asked for.
  std::vector<ColumnSample> columns;
};
using TakeSample = std::function<TableSample(const CatalogTable&, const std::vector<const Field*>&)>;

/// Of some values in a column, how many are the key of a row in another table.
struct MatchSample {
  std::size_t values = 0;
  std::size_t matched = 0;
};
struct TableField {
  const CatalogTable* table;
  const Field* field;
};
/// Empty if the tables could not be read in time.
using SampleMatches = std::function<std::optional<MatchSample>(TableField from, TableField key)>;

/// The keys of a column's entry that say how to read it.
struct Reading {
  Type type = Type::string;
  StoredAs stored_as = StoredAs::iso;
  bool operator==(const Reading&) const = default;
};

/// The type that every value spells, or `string`.
Type type_spelled_by(const ColumnSample& sample);
/// The reading that fits the sample of a field that `may_not_fit`. It is the field's own unless the sample speaks
/// against that.
Reading likeliest_reading(const CatalogTable& table, const Field& field, const ColumnSample& sample);
/// Whether the field's reading is wrong for most of the sample.
bool is_misread(const CatalogTable& table, const Field& field, const ColumnSample& sample);

/// Why row security leaves this account none of the table's rows, or too few, and the ways out. Empty if it does not.
std::string row_security_problem(const CatalogTable& table, const TableSample& sample);

}  // namespace querygate
