#pragma once

#include "lower/lower.hpp"
#include "policy/sample.hpp"
#include "policy/settings.hpp"
#include "sql/statement_recording.hpp"

namespace querygate {

/// Fails only for a statement that is larger than engines accept.
Result<Statement> write_statement(const LoweredPlan& plan, Dialect& dialect, const Limits& limits,
                                  StatementRecording* recording = nullptr);

/// So much of a value shows that it cannot fit a result, and the rest need not be read.
std::int64_t telling_bytes(Type type, std::int64_t max_result_bytes);

/// Reads some rows of a table, whoever they belong to. Each has a 1, and then for each field the start of the stored
/// value and whether that is a misfit. With `last_by`, they are the last rows in the order of these columns.
Statement write_sample(Dialect& dialect, const CatalogTable& table, std::span<const Field* const> fields,
                       std::int64_t rows, std::span<const Identifier> last_by);
/// Gives one row: the counts of a `MatchSample`.
Statement write_match_sample(Dialect& dialect, TableField from, TableField key, std::int64_t rows);

}  // namespace querygate
