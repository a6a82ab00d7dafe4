#pragma once

#include <optional>
#include <string>

#include "value/number.hpp"

// ISO 8601 durations, as numbers of seconds. A day has 24 hours, a month 30 days, and twelve months 365.25 days.
namespace querygate {

/// The whole may be negative, or any of its parts.
std::optional<Decimal> parse_duration(std::string_view text);
/// In days, hours, minutes and seconds, to the microsecond.
std::string spell_duration(const Decimal& seconds);

}  // namespace querygate
