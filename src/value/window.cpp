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

Window whole_period(const Calendar& calendar, Bucket bucket, int periods_ahead) {
  const Date start = calendar.today().start_of(bucket, calendar.rules).plus(periods_ahead, bucket);
  return {calendar.start_of(start), calendar.end_of(start.plus(1, bucket).plus_days(-1))};
}

/// From now, so many units into the past (`sign` is -1) or the future (1).
std::optional<Window> from_now(int sign, std::string_view digits, std::string_view unit_name,
                               const Calendar& calendar) {
  const auto* unit = std::ranges::find(units, unit_name, &Unit::plural);
  const auto count = parse_integer(digits);
  if (unit == units.end() || !count || digits.size() > 4 || !is_digit(digits[0])) return std::nullopt;
  Instant end{calendar.now.micros + (sign * *count * unit->seconds * micros_per_second)};
  if (unit->seconds == 0) {
    const Instant wall = calendar.zone.wall_of(calendar.now);
    const Date day = clamp(wall.date().plus(sign * *count, unit->bucket));
    end = calendar.zone.earliest({Instant::midnight(day).micros + wall.time_of_day()});
  }
  return Window{sign < 0 ? end : calendar.now, sign < 0 ? calendar.now : end, unit->seconds != 0};
}

/// `last` or `next`, as the words or the sign of a lowercased text say. Empty if they say neither, or both.
std::string_view direction_of(std::string_view text) {
  const auto says = [&](std::initializer_list<std::string_view> signs) {
    return std::ranges::any_of(signs, [&](std::string_view sign) { return contains(text, sign); });
  };
  const bool past =
      says({"last", "past", "ago", "prev", "prior", "trailing", "recent", "now-", "now -"}) || text.starts_with('-');
  const bool future = says({"next", "coming", "future", "following", "ahead", "from now", "from_now", "+"}) ||
                      text.starts_with("in ") || text.starts_with("in_");
  if (past == future) return {};
  return past ? "last" : "next";
}

}  // namespace

std::optional<Window> resolve_window(std::string_view name, const Calendar& calendar) {
  if (name == "today") return whole_period(calendar, Bucket::day, 0);
  if (name == "yesterday") return whole_period(calendar, Bucket::day, -1);
  if (name == "tomorrow") return whole_period(calendar, Bucket::day, 1);
  const auto words = split(name, '_');
  const int sign = static_cast<int>(name.starts_with("next_")) - static_cast<int>(name.starts_with("last_"));
  if (sign != 0 || name.starts_with("this_")) {
    const auto bucket = parse_word<Bucket>(name.substr(words[0].size() + 1));
    if (bucket == Bucket::week || (bucket && months_in(*bucket) > 0)) return whole_period(calendar, *bucket, sign);
    return sign != 0 && words.size() == 3 ? from_now(sign, words[1], words[2], calendar) : std::nullopt;
  }
  constexpr std::string_view to_date = "_to_date";
  const auto bucket =
      name.ends_with(to_date) ? parse_word<Bucket>(name.substr(0, name.size() - to_date.size())) : std::nullopt;
  if (!bucket || months_in(*bucket) == 0) return std::nullopt;
  return Window{calendar.start_of(calendar.today().start_of(*bucket, calendar.rules)), calendar.now};
}

std::string suggest_relative_window(std::string_view original) {
  const std::string text = lower(utf8_prefix(original, 256));
  const std::string_view direction = direction_of(text);
  if (direction.empty()) return {};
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
          return fmt::format("{}_{}_{}", direction, text.substr(number, at - number), unit.plural);
      }
    }
  }
  return {};
}

std::string suggest_window(std::string_view text) {
  if (std::string relative = suggest_relative_window(text); !relative.empty()) return relative;
  const std::string lowered = lower(utf8_prefix(text, 256));
  const std::string_view direction = direction_of(lowered);
  std::vector<std::string> named{"today", "yesterday", "tomorrow", "month_to_date", "quarter_to_date", "year_to_date"};
  for (const std::string_view period : {"week", "month", "quarter", "year"}) {
    if (!direction.empty() && lowered.ends_with(period) && std::ranges::none_of(lowered, is_digit) &&
        words_of(lowered).size() == 2)
      return fmt::format("{}_{}", direction, period);
    for (const char* which : {"this", "last", "next"}) named.push_back(fmt::format("{}_{}", which, period));
  }
  // A word more or less makes another window: `week` is no `this_week`, and `last_year_to_date` no `year_to_date`.
  const std::string nearest = suggest(text, named);
  return std::max(nearest.size(), text.size()) - std::min(nearest.size(), text.size()) <= 2 ? nearest : "";
}

}  // namespace querygate
