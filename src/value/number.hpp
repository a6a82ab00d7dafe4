#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace querygate {

std::optional<std::int64_t> parse_integer(std::string_view text);
/// A finite number in decimal or exponent notation.
std::optional<double> parse_real(std::string_view text);
/// The shortest digits that read back as the same double.
/// The same number as a `Decimal` spells it, if it is plain digits that start with no zero.
std::optional<std::string_view> without_trailing_zeros(std::string_view text);
std::string spell_real(double value);

/// An exact number in plain notation, with no needless sign or zeros.
struct Decimal {
  std::string digits;

  /// Accepts a sign, a fraction and an exponent of up to three digits.
  static std::optional<Decimal> parse(std::string_view text);
  [[nodiscard]] std::size_t whole_digits() const;
  [[nodiscard]] std::size_t fraction_digits() const;
  [[nodiscard]] std::size_t significant_digits() const;
  bool operator==(const Decimal&) const = default;
};

}  // namespace querygate
