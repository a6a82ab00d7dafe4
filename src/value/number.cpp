#include "value/number.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "value/text.hpp"

namespace querygate {
namespace {

template <typename T>
std::optional<T> parse_whole_text(std::string_view text) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

}  // namespace

std::optional<std::string_view> without_trailing_zeros(std::string_view text) {
  const std::string_view size = text.substr(text.starts_with('-') ? 1 : 0);
  const auto* const dot = std::ranges::find_if_not(size, is_digit);
  if (dot == size.begin() || size[0] == '0') return std::nullopt;
  if (dot == size.end()) return text;
  if (*dot != '.' || !std::all_of(dot + 1, size.end(), is_digit)) return std::nullopt;
  while (text.ends_with('0')) text.remove_suffix(1);
  if (text.ends_with('.')) text.remove_suffix(1);
  return text;
}

std::optional<std::int64_t> parse_integer(std::string_view text) { return parse_whole_text<std::int64_t>(text); }

std::optional<double> parse_real(std::string_view text) {
  const auto value = parse_whole_text<double>(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::string spell_real(double value) {
  if (value == 0) return "0";
  std::array<char, 64> buffer{};
  const double size = std::abs(value);
  const auto format = size >= 1e-7 && size < 1e15 ? std::chars_format::fixed : std::chars_format::scientific;
  return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), value, format).ptr};
}

std::optional<Decimal> Decimal::parse(std::string_view text) {
  if (const auto plain = without_trailing_zeros(text)) return Decimal{std::string(*plain)};
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  std::int64_t point = 0;
  if (const std::size_t e = text.find_first_of("eE"); e != std::string_view::npos) {
    const bool plus = text.substr(e + 1).starts_with('+');
    const auto exponent = parse_integer(text.substr(e + (plus ? 2 : 1)));
    if (!exponent || *exponent > 999 || *exponent < (plus ? 0 : -999)) return std::nullopt;
    point = *exponent;
    text = text.substr(0, e);
  }
  const std::size_t dot = std::min(text.find('.'), text.size());
  std::string digits(text.substr(0, dot));
  if (dot < text.size()) digits += text.substr(dot + 1);
  if (digits.empty() || !std::ranges::all_of(digits, is_digit)) return std::nullopt;

  const std::size_t first = digits.find_first_not_of('0');
  if (first == std::string::npos) return Decimal{"0"};
  point += static_cast<std::int64_t>(dot) - static_cast<std::int64_t>(first);
  digits = digits.substr(first, digits.find_last_not_of('0') - first + 1);
  if (point <= 0) {
    digits = "0." + std::string(static_cast<std::size_t>(-point), '0') + digits;
  } else if (static_cast<std::size_t>(point) >= digits.size()) {
    digits.resize(static_cast<std::size_t>(point), '0');
  } else {
    digits.insert(static_cast<std::size_t>(point), 1, '.');
  }
  return Decimal{negative ? '-' + digits : std::move(digits)};
}

std::size_t Decimal::whole_digits() const {
  return std::min(digits.find('.'), digits.size()) - (digits.starts_with('-') ? 1 : 0);
}

std::size_t Decimal::fraction_digits() const {
  const std::size_t dot = digits.find('.');
  return dot == std::string::npos ? 0 : digits.size() - dot - 1;
}

std::size_t Decimal::significant_digits() const {
  const std::size_t first = std::min(digits.find_first_of("123456789"), digits.size());
  return static_cast<std::size_t>(std::ranges::count_if(std::string_view(digits).substr(first), is_digit));
}

}  // namespace querygate
