#pragma once

#include "value/value.hpp"
#include "value/window.hpp"

namespace querygate {

inline constexpr std::size_t max_list_items = 1000;
inline constexpr std::size_t max_text_bytes = 4096;

/// What the left side of a comparison can hold.
struct Domain {
  Type type = Type::string;
  const Enumeration* enumeration = nullptr;
  /// The left side is a period, so values are spelled as periods.
  std::optional<Bucket> period;
  /// A mistyped value may be a window meant for `within`.
  bool suggests_windows = false;
  /// For `period`.
  CalendarRules rules;
};

/// The values that one written value stands for, ends included: a bare date on a datetime is a whole day.
struct ValueRange {
  Value first;
  Value last;
};

/// Checks and converts the value of a comparison. Plans and scopes share it, so both mean the same by a value.
/// Pattern operators give a LIKE pattern whose every backslash escapes `%`, `_` or a backslash. `search` gives its
/// text without accents.
/// The issue has no path; it belongs at the `value` key.
Result<std::vector<ValueRange>, Issue> read_operand(const Domain& domain, Operator op, const Json& value,
                                                    const Calendar& calendar);

}  // namespace querygate
