#pragma once

#include "engine/sqlite/extension.hpp"

namespace querygate::sqlite {

/// A number as SQLite's functions compute with it. SQLite stores decimals as doubles, in which 0.1 + 0.2 is not 0.3, so
/// a double that has six decimals or fewer is taken as exactly that decimal.
struct Amount {
  __extension__ using Wide = __int128;
  static constexpr std::int64_t scale = 1'000'000;

  /// In millionths, where the number is exact.
  std::optional<Wide> millionths;
  long double real = 0;
  bool is_integer = false;

  /// Empty for null, a blob, or a text that is no number.
  static std::optional<Amount> of(const Cell& cell);
};

/// `count / divisor`, as the nearest double.
double quotient(Amount::Wide count, std::int64_t divisor);
/// An integer where 64 bits hold it.
Returned whole_number(Amount::Wide number);

}  // namespace querygate::sqlite
