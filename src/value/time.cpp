#include "value/time.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "value/text.hpp"

namespace querygate {
namespace {

std::chrono::year_month_day calendar_day(Civil civil) {
  return std::chrono::year(civil.year) / civil.month / civil.day;
}

/// Writes a number over the zeros before `end`. Results hold many dates, and this is ten times as fast as formatting.
void put_digits(std::string& text, std::size_t end, std::int64_t number) {
  for (; number > 0 && end > 0; number /= 10) text[--end] = static_cast<char>('0' + (number % 10));
}

/// Reads fixed-width fields from the front of a text.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}
  [[nodiscard]] bool done() const { return rest_.empty(); }
  [[nodiscard]] bool at_digit() const { return !done() && is_digit(rest_[0]); }

  bool take(char c) {
    if (!rest_.starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  bool take_number(int width, int most, int& value) {
    for (value = 0; width > 0; --width) {
      if (!at_digit()) return false;
      value = (value * 10) + (rest_[0] - '0');
      rest_.remove_prefix(1);
    }
    return value <= most;
  }

  bool take_clock(Timestamp& stamp) {
    int hour = 0;
    int minute = 0;
    int second = 0;
    if (!take_number(2, 23, hour) || !take(':') || !take_number(2, 59, minute)) return false;
    stamp.has_time = true;
    stamp.has_seconds = take(':');
    if (stamp.has_seconds && !take_number(2, 59, second)) return false;
    stamp.wall.micros += ((((hour * 60LL) + minute) * 60) + second) * micros_per_second;
    stamp.has_fraction = stamp.has_seconds && take('.');
    if (stamp.has_fraction && !at_digit()) return false;
    int digit = 0;
    for (std::int64_t scale = 100'000; stamp.has_fraction && take_number(1, 9, digit); scale /= 10) {
      stamp.wall.micros += digit * scale;
    }
    return true;
  }

  bool take_offset(Timestamp& stamp) {
    int hour = 0;
    int minute = 0;
    take(' ');
    const bool west = take('-');
    if (west || take('+')) {
      if (!take_number(2, 15, hour)) return false;
      if ((take(':') || at_digit()) && !take_number(2, 59, minute)) return false;
    } else if (!take('Z') && !take('z')) {
      return false;
    }
    stamp.offset_seconds = ((hour * 60LL) + minute) * (west ? -60 : 60);
    return true;
  }

 private:
  std::string_view rest_;
};

}  // namespace

Date Date::of(Civil civil) { return {std::chrono::sys_days(calendar_day(civil)).time_since_epoch().count()}; }

Civil Date::civil() const {
  const std::chrono::year_month_day day{std::chrono::sys_days(std::chrono::days(days))};
  return {static_cast<int>(day.year()), static_cast<int>(static_cast<unsigned>(day.month())),
          static_cast<int>(static_cast<unsigned>(day.day()))};
}

int Date::weekday() const { return static_cast<int>(days + 3 - (floor_divide(days + 3, 7) * 7)); }
int Date::day_of_year() const { return static_cast<int>(days - start_of(Bucket::year).days + 1); }

Date Date::plus_months(std::int64_t months) const {
  Civil day = civil();
  const std::int64_t index = std::clamp<std::int64_t>((day.year * 12LL) + day.month - 1 + months, 0, 20'000LL * 12);
  day.year = static_cast<int>(index / 12);
  day.month = static_cast<int>(index % 12) + 1;
  while (!calendar_day(day).ok()) --day.day;
  return of(day);
}

Date Date::start_of(Bucket bucket, CalendarRules rules) const {
  if (bucket == Bucket::week) return plus_days(-((weekday() + 7 - rules.week_start) % 7));
  if (months_in(bucket) == 0) return *this;
  const Civil day = civil();
  const int first_month = fiscal_buckets.has(bucket) ? rules.year_start : 1;
  return of({day.year, day.month, 1}).plus_months(-((day.month + 12 - first_month) % months_in(bucket)));
}

Date Date::plus(std::int64_t count, Bucket bucket) const {
  if (months_in(bucket) > 0) return plus_months(count * months_in(bucket));
  return plus_days(bucket == Bucket::week ? count * 7 : count);
}

Date clamp(Date date) { return std::clamp(date, first_date, last_date); }

Instant clamp(Instant instant) {
  return std::clamp(instant, Instant::midnight(first_date),
                    Instant{Instant::midnight(last_date.plus_days(1)).micros - 1});
}

std::optional<Timestamp> parse_timestamp(std::string_view text) {
  Scanner scanner(text);
  Civil day{};
  if (!scanner.take_number(4, 9999, day.year) || !scanner.take('-') || !scanner.take_number(2, 12, day.month) ||
      !scanner.take('-') || !scanner.take_number(2, 31, day.day) || day.year == 0 || !calendar_day(day).ok()) {
    return std::nullopt;
  }
  Timestamp stamp{.wall = Instant::midnight(Date::of(day))};
  if (scanner.done()) return stamp;
  stamp.uses_t = scanner.take('T');
  if (!stamp.uses_t && !scanner.take(' ')) return std::nullopt;
  if (!scanner.take_clock(stamp) || (!scanner.done() && !scanner.take_offset(stamp))) return std::nullopt;
  return scanner.done() ? std::optional(stamp) : std::nullopt;
}

std::optional<Timestamp> parse_stored_timestamp(std::string_view text) {
  if (const auto stamp = parse_timestamp(text)) return stamp;
  text = text.substr(0, text.find(" m="));
  const std::size_t space = text.rfind(' ');
  auto stamp = space == std::string_view::npos ? std::nullopt : parse_timestamp(text.substr(0, space));
  if (!stamp || !stamp->has_time) return std::nullopt;
  // A zone's name alone is ambiguous, unless it is UTC. After an offset it adds nothing.
  if (!stamp->offset_seconds && text.substr(space + 1) == "UTC") stamp->offset_seconds = 0;
  return stamp->offset_seconds ? stamp : std::nullopt;
}

std::optional<TimeOfDay> parse_time(std::string_view text) {
  Scanner scanner(text);
  Timestamp stamp;
  if (!scanner.take_clock(stamp) || !scanner.done()) return std::nullopt;
  return TimeOfDay{stamp.wall.micros};
}

std::string spell(Date date) {
  const Civil day = date.civil();
  if (clamp(date) != date) return fmt::format("{:04}-{:02}-{:02}", day.year, day.month, day.day);
  std::string out = "0000-00-00";
  put_digits(out, 4, day.year);
  put_digits(out, 7, day.month);
  put_digits(out, 10, day.day);
  return out;
}

std::string spell(TimeOfDay time) {
  const std::int64_t seconds = time.micros / micros_per_second;
  std::string out = "00:00:00";
  put_digits(out, 2, seconds / 3600);
  put_digits(out, 5, seconds / 60 % 60);
  put_digits(out, 8, seconds % 60);
  if (const std::int64_t fraction = time.micros % micros_per_second; fraction != 0) {
    out += fmt::format(".{:06}", fraction);
    out.erase(out.find_last_not_of('0') + 1);
  }
  return out;
}

std::string spell_wall(Instant wall, char separator) {
  return spell(wall.date()) + separator + spell(TimeOfDay{wall.time_of_day()});
}

std::string spell_instant(Instant instant, std::int64_t offset_seconds) {
  // ISO 8601 has no seconds in an offset, and no year past 9999; UTC names the same instant without either.
  const Instant local{instant.micros + (offset_seconds * micros_per_second)};
  if (offset_seconds % 60 != 0 || (offset_seconds != 0 && clamp(local) != local)) return spell_instant(instant, 0);
  const std::int64_t minutes = std::abs(offset_seconds) / 60;
  std::string offset = offset_seconds < 0 ? "-00:00" : "+00:00";
  put_digits(offset, 3, minutes / 60);
  put_digits(offset, 6, minutes % 60);
  return spell_wall(local, 'T') + offset;
}

std::string spell_period(Date date, Bucket bucket, CalendarRules rules) {
  const Civil day = date.civil();
  switch (bucket) {
    case Bucket::hour:
    case Bucket::day:
      break;
    case Bucket::fiscal_quarter:
      return fmt::format("{}-Q{}", spell_period(date, Bucket::fiscal_year, rules),
                         ((day.month + 12 - rules.year_start) % 12 / 3) + 1);
    case Bucket::fiscal_year: {
      // Some name a fiscal year by its start and others by its end, so it carries both.
      const int year = date.start_of(bucket, rules).civil().year;
      return rules.year_start == 1 ? fmt::format("FY{:04}", year)
                                   : fmt::format("FY{:04}-{:02}", year, (year + 1) % 100);
    }
    case Bucket::week:
      if (rules.week_start != 0) return spell(date.start_of(bucket, rules));
      return fmt::format("{:04}-W{:02}", date.thursday().civil().year, (date.thursday().day_of_year() + 6) / 7);
    case Bucket::month:
      return fmt::format("{:04}-{:02}", day.year, day.month);
    case Bucket::quarter:
      return fmt::format("{:04}-Q{}", day.year, (day.month + 2) / 3);
    case Bucket::year:
      return fmt::format("{:04}", day.year);
  }
  return spell(date);
}

std::optional<Date> parse_period(std::string_view text, Bucket bucket, CalendarRules rules) {
  const bool fiscal = fiscal_buckets.has(bucket) && text.starts_with("FY");
  Scanner scanner(text.substr(fiscal ? 2 : 0));
  int year = 0;
  int index = 1;
  if (!scanner.take_number(4, 9999, year) || year == 0) return std::nullopt;
  scanner.take('-');
  if (int next_year = 0; fiscal && scanner.take_number(2, 99, next_year)) scanner.take('-');
  if (scanner.take('Q')) {
    scanner.take_number(1, 4, index);
  } else if (scanner.take('W') || scanner.at_digit()) {
    scanner.take_number(2, 53, index);
  }
  // 4 January always lies in week 1. Spelling the result again rejects every text that is not the period's own.
  Date start = Date::of({year, fiscal ? rules.year_start : 1, 4}).start_of(bucket, rules).plus(index - 1, bucket);
  if (const auto stamp = parse_timestamp(text)) start = stamp->wall.date();
  return spell_period(start, bucket, rules) == text ? std::optional(start) : std::nullopt;
}

}  // namespace querygate
