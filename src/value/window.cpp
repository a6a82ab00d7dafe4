#include "value/window.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "value/number.hpp"
#include "value/suggest.hpp"
#include "value/text.hpp"

namespace querygate {
namespace {

struct Unit {
  std::string_view plural;
  std::string_view short_forms;
  std::int64_t seconds;
  Bucket bucket;
};

constexpr std::array<Unit, 7> units{{
    {"seconds", "s sec second", 1, Bucket::day},
    {"minutes", "min minute", 60, Bucket::day},
    {"hours", "h hr hour", 3600, Bucket::day},
    {"days", "d day", 0, Bucket::day},
    {"weeks", "w wk week", 0, Bucket::week},
    {"months", "m mo mon month", 0, Bucket::month},
    {"years", "y yr year", 0, Bucket::year},
}};

Window whole_period(const Calendar& calendar, Bucket bucket, int periods_back) {
  const Date start = calendar.today().start_of(bucket).plus(-periods_back, bucket);
  return {calendar.start_of(start), calendar.end_of(start.plus(1, bucket).plus_days(-1))};
}

std::optional<Window> trailing(std::string_view digits, std::string_view unit_name, const Calendar& calendar) {
  const auto* unit = std::ranges::find(units, unit_name, &Unit::plural);
  const auto count = parse_integer(digits);
  if (unit == units.end() || !count || digits.size() > 4 || !is_digit(digits[0])) return std::nullopt;
  if (unit->seconds != 0) {
    return Window{{calendar.now.micros - (*count * unit->seconds * micros_per_second)}, calendar.now, true};
  }
  const Instant wall = calendar.zone.wall_of(calendar.now);
  const Instant start{Instant::midnight(clamp(wall.date().plus(-*count, unit->bucket))).micros + wall.time_of_day()};
  return Window{calendar.zone.earliest(start), calendar.now};
}

}  // namespace

std::optional<Window> resolve_window(std::string_view name, const Calendar& calendar) {
  if (name == "today") return whole_period(calendar, Bucket::day, 0);
  if (name == "yesterday") return whole_period(calendar, Bucket::day, 1);
  const auto words = split(name, '_');
  if (words.size() == 2 && (words[0] == "this" || words[0] == "last")) {
    const auto bucket = parse_word<Bucket>(words[1]);
    if (bucket && bucket != Bucket::day) return whole_period(calendar, *bucket, words[0] == "last" ? 1 : 0);
  }
  if (words.size() != 3) return std::nullopt;
  if (words[0] == "last") return trailing(words[1], words[2], calendar);
  const auto bucket = parse_word<Bucket>(words[0]);
  if (!bucket || *bucket < Bucket::month || !name.ends_with("_to_date")) return std::nullopt;
  return Window{calendar.start_of(calendar.today().start_of(*bucket)), calendar.now};
}

std::string suggest_relative_window(std::string_view original) {
  const std::string text = lower(utf8_prefix(original, 256));
  const auto skip = [&](std::size_t at, auto belongs) {
    while (at < text.size() && belongs(text[at])) ++at;
    return at;
  };
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t number = skip(at, [](char c) { return !is_digit(c); });
    at = skip(number, is_digit);
    const std::size_t start = skip(at, [](char c) { return c == ' ' || c == '_' || c == '-'; });
    const std::string word = text.substr(start, skip(start, is_letter) - start);
    for (const Unit& unit : units) {
      for (const std::string_view form : split(unit.short_forms, ' ')) {
        const bool matches = word == form || (form.size() > 1 && word == std::string(form) + 's');
        if (matches && at - number <= 4)
          return fmt::format("last_{}_{}", text.substr(number, at - number), unit.plural);
      }
    }
  }
  return {};
}

std::string suggest_window(std::string_view text) {
  constexpr std::array named{"today",         "yesterday",       "this_week",    "last_week", "this_month",
                             "last_month",    "this_quarter",    "last_quarter", "this_year", "last_year",
                             "month_to_date", "quarter_to_date", "year_to_date"};
  const std::string relative = suggest_relative_window(text);
  return relative.empty() ? suggest(text, named) : relative;
}

}  // namespace querygate
