#include "policy/calendar.hpp"

#include <algorithm>

#include "value/text.hpp"

namespace querygate {
namespace {

std::optional<int> number_in(std::string_view names, std::string_view name, int first) {
  const auto all = split(names, ' ');
  const auto found = std::ranges::find(all, lower(name));
  return found == all.end() ? std::nullopt : std::optional(first + static_cast<int>(found - all.begin()));
}

}  // namespace

std::optional<int> weekday_named(std::string_view name) {
  return number_in("monday tuesday wednesday thursday friday saturday sunday", name, 0);
}

std::optional<int> month_named(std::string_view name) {
  return number_in("january february march april may june july august september october november december", name, 1);
}

Result<CalendarRules, std::string> CalendarSettings::rules_for(const Caller* caller) const {
  if (!caller) return fixed;
  const auto week =
      week_attribute.empty() ? fixed.week_start : weekday_named(caller->own_or_assumed(week_attribute).text());
  const auto year =
      year_attribute.empty() ? fixed.year_start : month_named(caller->own_or_assumed(year_attribute).text());
  if (!week || !year) return week ? year_attribute : week_attribute;
  return CalendarRules{*week, *year};
}

}  // namespace querygate
