#pragma once

#include "value/zone.hpp"

namespace querygate {

struct Calendar {
  Instant now;
  Zone zone;
  CalendarRules rules;

  [[nodiscard]] Date today() const { return zone.wall_of(now).date(); }
  [[nodiscard]] Instant start_of(Date date) const { return zone.earliest(Instant::midnight(date)); }
  /// The last microsecond before the next day starts.
  [[nodiscard]] Instant end_of(Date date) const { return {start_of(date.plus_days(1)).micros - 1}; }
};

/// Both ends are included.
struct Window {
  Instant first;
  Instant last;
  /// Counted in hours or less, so it means nothing for a date.
  bool sub_day = false;
};

std::optional<Window> resolve_window(std::string_view name, const Calendar& calendar);

/// Reads `now-30d` or `30 days ago` as `last_30_days`. Empty unless the text holds a direction, a number and a unit.
std::string suggest_relative_window(std::string_view text);
/// The same, or else the nearest named window.
std::string suggest_window(std::string_view text);

inline constexpr std::string_view window_forms =
    "today, yesterday, tomorrow, this_|last_|next_<week|month|quarter|year>, <month|quarter|year>_to_date, "
    "next_|last_<N>_<seconds|minutes|hours|days|weeks|months|years>";
inline constexpr std::string_view fiscal_window_forms =
    "this_|last_|next_fiscal_<quarter|year>, fiscal_<quarter|year>_to_date";

}  // namespace querygate
