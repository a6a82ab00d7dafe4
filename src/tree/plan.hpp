#pragma once

#include "tree/recording.hpp"
#include "tree/tree.hpp"

namespace querygate {

/// How the gate turns one of the statement's columns into a value.
struct OutputColumn {
  AnswerColumn shown;
  Type type = Type::string;
  bool inexact = false;
  std::optional<Bucket> period;
  const Enumeration* labels = nullptr;
  CalendarRules calendar;
};

struct Similarity {
  std::string text;
  const Column* column = nullptr;
  std::optional<double> at_least;
  /// The last output is the stored vector and the gate ranks the rows; otherwise it is the cosine distance.
  bool ranked_by_gate = false;
};

/// A column whose type decides what a scope admits.
struct ScopeColumn {
  const Resource* resource;
  const Field* field;
  bool operator==(const ScopeColumn&) const = default;
};

struct Paging {
  Recorder inputs;
  /// A cursor may hold the last row's sort keys. Otherwise it holds only a position.
  bool may_hold_keys = false;
  std::int64_t max_offset = 0;
};

/// What a `BoundPlan` and a `LoweredPlan` hold.
struct PlanTree {
  std::string resource;
  std::size_t source = 0;
  const Capabilities* engine = nullptr;
  /// See `Catalog::encoding`.
  std::string encoding;
  std::vector<SelectPtr> steps;
  bool recursive = false;
  Select select;
  std::vector<OutputColumn> columns;
  /// Outputs after the columns: the sort keys of a row, for a cursor.
  std::vector<OutputColumn> keys;
  /// The most rows to deliver. The statement asks for one more.
  std::size_t rows = 0;
  /// The plan itself asks for no more than `rows`.
  bool rows_are_its_limit = false;
  /// The rows that the first page passes over.
  std::int64_t offset = 0;
  bool uses_clock = false;
  Zone zone;
  std::optional<Similarity> similarity;
  std::vector<ScopeColumn> scope_columns;
  /// The fields for keys of JSON columns that the plan names, and the policy does not. The tree points at them.
  std::vector<std::shared_ptr<const Field>> json_members;
  /// Absent for a search by meaning.
  std::optional<Paging> paging;
  /// No table has this id or a later one.
  int next_id = 0;
};

}  // namespace querygate
