#pragma once

#include <chrono>

#include "value/time.hpp"

namespace querygate {

inline constexpr std::string_view clock_forms =
    "Expected an ISO 8601 time in the years 1700 to 2200, such as 2026-08-06T12:00:00Z.";

/// Reads the time that an operator gives for the gate's clock. Without an offset it is in UTC.
inline std::optional<std::chrono::system_clock::time_point> parse_clock(std::string_view text) {
  const auto stamp = parse_timestamp(text);
  // The system clock counts nanoseconds in 64 bits, which ends in 2262.
  if (!stamp || stamp->wall.date() < Date::of({1700, 1, 1}) || stamp->wall.date() > Date::of({2200, 12, 31}))
    return std::nullopt;
  const std::chrono::microseconds since_epoch(stamp->wall.micros -
                                              (stamp->offset_seconds.value_or(0) * micros_per_second));
  return std::chrono::system_clock::time_point(since_epoch);
}

}  // namespace querygate
