#include "engine/sqlite/extension.hpp"
#include "value/zone.hpp"

// A date is its ISO text, and an instant or a wall-clock reading is microseconds since 1970.
namespace querygate::sqlite {
namespace {

std::optional<Date> date_at(const Arguments& arguments, std::size_t i) {
  const auto stamp = parse_stored_timestamp(arguments.text(i));
  return stamp ? std::optional(stamp->wall.date()) : std::nullopt;
}

/// A shift of zone may take an instant a little outside the calendar. Anything further out could overflow.
std::optional<Instant> instant_at(const Arguments& arguments, std::size_t i) {
  const auto micros = arguments.integer(i);
  const bool near = micros > Instant::midnight(first_date.plus_days(-2)).micros &&
                    micros < Instant::midnight(last_date.plus_days(3)).micros;
  return near ? std::optional(Instant{*micros}) : std::nullopt;
}

Returned in_calendar(Date date) { return clamp(date) == date ? Returned(spell(date)) : Returned(); }

/// Moves a date, or the date of a wall-clock reading.
template <typename Move>
Returned moved(const Arguments& arguments, Move move) {
  if (const auto date = date_at(arguments, 0)) return in_calendar(move(*date));
  const auto wall = instant_at(arguments, 0);
  if (!wall) return {};
  const Date date = move(wall->date());
  return clamp(date) == date ? Returned(Instant::midnight(date).micros + wall->time_of_day()) : Returned();
}

template <Bucket unit>
Returned shifted_by(const Arguments& arguments) {
  const auto count = arguments.integer(1);
  if (count < -10'000'000 || count > 10'000'000) return {};
  return moved(arguments, [&](Date date) { return date.plus(*count, unit); });
}

Returned start_of_period(const Arguments& arguments) {
  const auto bucket = static_cast<Bucket>(arguments.integer(1).value_or(0));
  return moved(arguments, [&](Date date) { return date.start_of(bucket); });
}

Returned read_date(const Arguments& arguments) {
  const auto date = date_at(arguments, 0);
  return date ? in_calendar(*date) : Returned();
}

Returned read_instant(const Arguments& arguments) {
  const auto stamp = parse_stored_timestamp(arguments.text(0));
  return stamp ? Returned(clamp(Zone().instant_of(*stamp)).micros) : Returned();
}

/// Rails puts a day before the time, which means nothing.
Returned read_time(const Arguments& arguments) {
  if (const auto time = parse_time(arguments.text(0))) return spell(*time);
  const auto stamp = parse_stored_timestamp(arguments.text(0));
  return stamp && stamp->has_time ? Returned(spell(TimeOfDay{stamp->wall.time_of_day()})) : Returned();
}

Returned date_of_wall(const Arguments& arguments) {
  const auto wall = instant_at(arguments, 0);
  return wall ? in_calendar(wall->date()) : read_date(arguments);
}

Returned time_of_wall(const Arguments& arguments) {
  const auto wall = instant_at(arguments, 0);
  return wall ? Returned(wall->time_of_day()) : Returned();
}

Returned iso_week(const Arguments& arguments) {
  const auto date = date_at(arguments, 0);
  return date ? Returned(std::int64_t{(date->thursday().day_of_year() + 6) / 7}) : Returned();
}

Returned days_between(const Arguments& arguments) {
  const auto from = date_at(arguments, 0);
  const auto to = date_at(arguments, 1);
  return from && to ? Returned(to->days - from->days) : Returned();
}

Returned months_between(const Arguments& arguments) {
  const auto from = date_at(arguments, 0);
  const auto to = date_at(arguments, 1);
  const auto hundredths = [](Civil day) {
    return (std::int64_t{day.year} * 1200) + (std::int64_t{day.month} * 100) + day.day;
  };
  return from && to ? Returned((hundredths(to->civil()) - hundredths(from->civil())) / 100) : Returned();
}

template <auto convert>
Returned in_zone(const Arguments& arguments) {
  const auto& zone = arguments.once<std::optional<Zone>>(1, [&] { return Zone::find(arguments.text(1)); });
  const auto time = instant_at(arguments, 0);
  return zone && time ? Returned(clamp(((*zone).*convert)(*time)).micros) : Returned();
}

constexpr auto time_scalars = std::to_array<ScalarFunction>({
    {"qg_date", 1, read_date},
    {"qg_instant", 1, read_instant},
    {"qg_time", 1, read_time},
    {"qg_date_of", 1, date_of_wall},
    {"qg_time_of_day", 1, time_of_wall},
    {"qg_in_calendar", 1, [](const Arguments& arguments) { return moved(arguments, [](Date date) { return date; }); }},
    {"qg_week", 1, iso_week},
    {"qg_start_of", 2, start_of_period},
    {"qg_days_between", 2, days_between},
    {"qg_months_between", 2, months_between},
    {"qg_add_days", 2, shifted_by<Bucket::day>},
    {"qg_add_months", 2, shifted_by<Bucket::month>},
    {"qg_to_wall", 2, in_zone<&Zone::wall_of>},
    {"qg_from_wall", 2, in_zone<&Zone::latest>},
});

}  // namespace

std::span<const ScalarFunction> time_functions() { return time_scalars; }

}  // namespace querygate::sqlite
