#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "value/vocabulary.hpp"

namespace querygate {

inline constexpr std::int64_t micros_per_second = 1'000'000;
inline constexpr std::int64_t micros_per_day = 86'400 * micros_per_second;

constexpr std::int64_t floor_divide(std::int64_t value, std::int64_t by) {
  return (value / by) - (value % by < 0 ? 1 : 0);
}

struct Civil {
  int year;
  int month;
  int day;
};

/// Where weeks and fiscal years start.
struct CalendarRules {
  /// Monday is 0.
  int week_start = 0;
  /// January is 1.
  int year_start = 1;
  bool operator==(const CalendarRules&) const = default;
};

/// The months in a period. Zero for a shorter one.
constexpr int months_in(Bucket bucket) {
  if (bucket == Bucket::year || bucket == Bucket::fiscal_year) return 12;
  if (bucket == Bucket::quarter || bucket == Bucket::fiscal_quarter) return 3;
  return bucket == Bucket::month ? 1 : 0;
}

/// Days since 1970-01-01.
struct Date {
  std::int64_t days = 0;

  static Date of(Civil civil);
  [[nodiscard]] Civil civil() const;
  /// Monday is 0.
  [[nodiscard]] int weekday() const;
  /// Clamps to the month's end.
  [[nodiscard]] Date plus_months(std::int64_t months) const;
  [[nodiscard]] Date plus_days(std::int64_t count) const { return {days + count}; }
  [[nodiscard]] Date start_of(Bucket bucket, CalendarRules rules = {}) const;
  [[nodiscard]] Date plus(std::int64_t count, Bucket bucket) const;
  /// The Thursday of a date's week decides its ISO year and week.
  [[nodiscard]] Date thursday() const { return plus_days(3 - weekday()); }
  [[nodiscard]] int day_of_year() const;
  auto operator<=>(const Date&) const = default;
};

/// Microseconds since 1970-01-01 00:00 UTC. It also holds wall-clock readings, as if their zone were UTC.
struct Instant {
  std::int64_t micros = 0;

  static Instant midnight(Date date) { return {date.days * micros_per_day}; }
  [[nodiscard]] Date date() const { return {floor_divide(micros, micros_per_day)}; }
  [[nodiscard]] std::int64_t time_of_day() const { return micros - (date().days * micros_per_day); }
  auto operator<=>(const Instant&) const = default;
};

struct TimeOfDay {
  std::int64_t micros = 0;
  auto operator<=>(const TimeOfDay&) const = default;
};

/// Years 1 to 9999, which every engine can hold.
inline constexpr Date first_date{-719'162};
inline constexpr Date last_date{2'932'896};
Date clamp(Date date);
Instant clamp(Instant instant);

/// An ISO 8601 date or date and time, with what was written about it.
struct Timestamp {
  Instant wall;
  std::optional<std::int64_t> offset_seconds;
  bool has_time = false;
  bool has_seconds = false;
  bool has_fraction = false;
  bool uses_t = false;
};

std::optional<Timestamp> parse_timestamp(std::string_view text);
/// Also takes what Go and Ruby write after the time: `+0100 CET m=+0.25`, or `UTC`.
std::optional<Timestamp> parse_stored_timestamp(std::string_view text);
std::optional<TimeOfDay> parse_time(std::string_view text);

std::string spell(Date date);
std::string spell(TimeOfDay time);
/// `2026-08-06 10:00:00`, with a fraction where there is one.
std::string spell_wall(Instant wall, char separator = ' ');
/// `2026-08-06T12:00:00+02:00`.
std::string spell_instant(Instant instant, std::int64_t offset_seconds);
/// `2026-08-06`, `2026-W32`, `2026-08`, `2026-Q3`, `2026`, `FY2026-27` or `FY2026-27-Q3`. ISO numbers only the weeks
/// that start on Monday, so another week is spelled as its first day.
std::string spell_period(Date date, Bucket bucket, CalendarRules rules = {});
/// The first day of a period spelled as above.
std::optional<Date> parse_period(std::string_view text, Bucket bucket, CalendarRules rules = {});

}  // namespace querygate
