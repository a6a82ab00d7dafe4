#pragma once

#include "sql/statement_recording.hpp"

// The SQL of tests that depends on their values. These use nothing of the writer, so they can run again for other
// values.
namespace querygate {

struct StoredColumn {
  const Field* field;
  Sql name;
};

/// A test of the stored column that means just what the test of its value does. Empty if there is none.
Sql exact_stored_test(Dialect& dialect, const StoredColumn& column, Operator op, Values values);
/// A test of the stored column that every wanted row passes, so that an index can find them. Empty if there is none.
Sql narrowing(Dialect& dialect, const StoredColumn& column, Operator op, Values values);
/// `field` is that of the text, if it is a stored column.
Sql like_test(Dialect& dialect, const StoredColumn& text, const std::string& pattern, bool bytewise,
              const std::string& encoding);
/// False, or unknown if the text is null: the outcome of comparing it with what it cannot hold.
Sql matches_nothing(const Sql& text);

}  // namespace querygate
