#pragma once

#include "querygate/json.hpp"

// Reads an audit file from its end, a page at a time, in time and memory that do not grow with the file.
namespace querygate::console {

struct AuditSearch {
  /// The page ends at this offset, or else at the file's end.
  std::optional<std::int64_t> before;
  /// Empty admits every stage.
  std::string stage;
  /// Sought in the record's JSON, ignoring the case of ASCII letters.
  std::string text;
};

/// `{records, older, unreadable}`: summaries, newest first, and the `before` of the next page, which is 0 at the start
/// of the file. A page may be empty although older records match.
Result<Json> audit_page(const std::string& file, const AuditSearch& search);

/// The whole of the record that a summary's `offset`, `length` and `id` stand for.
Result<Json> audit_record(const std::string& file, const Json& summary);

}  // namespace querygate::console
