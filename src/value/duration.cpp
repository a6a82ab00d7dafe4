#include "value/duration.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "value/time.hpp"

namespace querygate {
namespace {

/// A unit's letter, and its months or its seconds.
struct DurationUnit {
  char letter;
  std::int64_t months;
  std::int64_t seconds;
};
constexpr auto date_units =
    std::to_array<DurationUnit>({{'Y', 12, 0}, {'M', 1, 0}, {'W', 0, 604'800}, {'D', 0, 86'400}});
constexpr auto clock_units = std::to_array<DurationUnit>({{'H', 0, 3600}, {'M', 0, 60}, {'S', 0, 1}});
/// About 30,000 years, so that seven parts fit 64 bits as microseconds.
constexpr std::int64_t most_seconds = 1'000'000'000'000;
constexpr std::int64_t seconds_per_month = 2'592'000;
constexpr std::int64_t seconds_per_year = 31'557'600;

/// A number in millionths, cut after six decimals.
std::optional<std::int64_t> millionths(const Decimal& number) {
  const std::size_t point = std::min(number.digits.find('.'), number.digits.size());
  std::string fraction = number.digits.substr(std::min(point + 1, number.digits.size()));
  fraction.resize(6, '0');
  const auto scaled = Decimal::parse(number.digits.substr(0, point) + fraction);
  return scaled && number.whole_digits() <= 12 ? parse_integer(scaled->digits) : std::nullopt;
}

struct Sum {
  std::int64_t months = 0;
  std::int64_t micros = 0;

  /// False unless the text is numbers with these units, in their order.
  bool add(std::string_view text, const auto& units) {
    for (const DurationUnit& unit : units) {
      const std::size_t end = text.find_first_not_of("-0123456789.");
      if (end == std::string_view::npos || text[end] != unit.letter) continue;
      const auto number = Decimal::parse(text.substr(0, end));
      const auto count = number ? millionths(*number) : std::nullopt;
      const std::int64_t seconds = unit.seconds + (unit.months * seconds_per_month);
      if (!count || std::abs(*count) > most_seconds * micros_per_second / seconds ||
          (unit.months > 0 && *count % micros_per_second != 0))
        return false;
      months += *count / micros_per_second * unit.months;
      micros += *count * unit.seconds;
      text.remove_prefix(end + 1);
    }
    return text.empty();
  }
};

}  // namespace

std::optional<Decimal> parse_duration(std::string_view text) {
  const bool negative = text.starts_with('-');
  text.remove_prefix(negative ? 1 : 0);
  if (!text.starts_with('P') || text.size() < 3 || text.ends_with('T')) return std::nullopt;
  const std::size_t clock = std::min(text.find('T'), text.size());
  Sum sum;
  if (!sum.add(text.substr(1, clock - 1), date_units) ||
      !sum.add(text.substr(std::min(clock + 1, text.size())), clock_units))
    return std::nullopt;
  const std::int64_t of_months = (sum.months / 12 * seconds_per_year) + (sum.months % 12 * seconds_per_month);
  const std::int64_t micros = sum.micros + (of_months * micros_per_second);
  return Decimal::parse(fmt::format("{}e-6", negative ? -micros : micros));
}

std::string spell_duration(const Decimal& seconds) {
  const auto micros = millionths(seconds);
  if (!micros) return fmt::format("PT{}S", seconds.digits);
  const std::int64_t size = std::abs(*micros);
  const auto part = [](std::int64_t count, char letter) {
    return count == 0 ? "" : fmt::format("{}{}", count, letter);
  };
  constexpr std::int64_t minute = 60 * micros_per_second;
  std::string clock = part(size % micros_per_day / (60 * minute), 'H') + part(size / minute % 60, 'M');
  if (size % minute != 0 || size == 0)
    clock += Decimal::parse(fmt::format("{}e-6", size % minute)).value_or(Decimal()).digits + 'S';
  return fmt::format("{}P{}{}{}", *micros < 0 ? "-" : "", part(size / micros_per_day, 'D'), clock.empty() ? "" : "T",
                     clock);
}

}  // namespace querygate
