#pragma once

#include "functions/function.hpp"
#include "functions/pattern.hpp"

namespace querygate {

/// How an engine treats texts of different collations that meet in one term.
enum class Collations : std::uint8_t { mix, default_gives_way, must_match };

/// What an engine can and cannot do. Code outside the engine's folder asks this, and never which engine it has.
struct Capabilities {
  std::string_view name;
  /// Engines with the same scheme take the same URLs and SQL, so one can serve as a replica of the other.
  std::string_view scheme;
  /// OpenTelemetry's `db.system.name`.
  std::string_view system;
  /// Its SQL for each row of `functions()`.
  std::span<const Pattern> function_sql;

  // What the binder and the lowering passes ask.
  Collations collations = Collations::mix;
  bool has_recursion = true;
  /// Otherwise its own rewrite computes them, which needs the groups as a derived table.
  bool has_percentiles = true;
  /// Whether these can read a row of the plan around them.
  bool derived_tables_read_outer = true;
  bool left_joins_read_outer = true;
  bool keys_read_outer = true;
  /// With `distinct`, it sorts only by what is selected.
  bool sorts_distinct_by_outputs = false;
  /// It gives numbers that meet one decimal type of 38 digits, and raises an error if they do not fit it.
  bool has_fixed_decimals = false;
  /// It can measure a distance to a vector in a column of any type, and not only in one of a vector type.
  bool searches_any_column = false;
  /// It can do so in a list of numbers.
  bool searches_lists = false;
  /// Its vector index may give up before it has found enough rows.
  bool has_approximate_search = false;
  /// It finds rows through indexes. Otherwise it scans, and joins by hashing.
  bool uses_indexes = true;

  // What loading, drafting and checking a policy ask.
  /// A source is a file that this process reads, and not a server.
  bool is_file = false;
  /// A column may hold values of any type, and columns of any two types can be compared.
  bool has_loose_types = false;
  /// A struct or a list has members that a policy can name, as a JSON column has.
  bool has_structs = false;
  bool ignores_case_of_names = false;
  /// A table's name always needs its schema, since sessions search none.
  bool needs_schema = false;
  /// A session has a role and settings, which the database's own rules for rows can read.
  bool has_row_security = false;
  /// A session can be opened with another database of the same server.
  bool has_other_databases = false;
  /// What it calls a database is a schema: one session reads them all.
  bool schemas_are_databases = false;
  bool reads_json_as_text = true;
  bool has_read_only_sessions = true;
  bool estimates_cost = true;
  bool limits_scanned_bytes = false;
  /// Even a trivial statement can take a second.
  bool starts_slowly = false;

  [[nodiscard]] Pattern sql_for(const Function& function) const {
    return function_sql.empty() ? Pattern() : function_sql[static_cast<std::size_t>(&function - functions().data())];
  }
  [[nodiscard]] bool runs(const Function& function) const { return !sql_for(function).text().empty(); }
};

/// Stands for the engine of a source whose URL could not be read. It runs nothing.
inline constexpr Capabilities no_engine;

}  // namespace querygate
