#include "value/zone.hpp"

#include <cctz/time_zone.h>

#include <algorithm>
#include <array>

#include "value/text.hpp"

namespace querygate {
namespace {

using Seconds = cctz::time_point<cctz::seconds>;

/// Former names that browsers and operating systems still report. Newer distributions and servers no longer have them.
constexpr auto former_names = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"Africa/Asmera", "Africa/Nairobi"},
    {"America/Buenos_Aires", "America/Argentina/Buenos_Aires"},
    {"America/Catamarca", "America/Argentina/Catamarca"},
    {"America/Coral_Harbour", "America/Panama"},
    {"America/Cordoba", "America/Argentina/Cordoba"},
    {"America/Godthab", "America/Nuuk"},
    {"America/Indianapolis", "America/Indiana/Indianapolis"},
    {"America/Jujuy", "America/Argentina/Jujuy"},
    {"America/Louisville", "America/Kentucky/Louisville"},
    {"America/Mendoza", "America/Argentina/Mendoza"},
    {"America/Montreal", "America/Toronto"},
    {"Asia/Calcutta", "Asia/Kolkata"},
    {"Asia/Choibalsan", "Asia/Ulaanbaatar"},
    {"Asia/Katmandu", "Asia/Kathmandu"},
    {"Asia/Rangoon", "Asia/Yangon"},
    {"Asia/Saigon", "Asia/Ho_Chi_Minh"},
    {"Atlantic/Faeroe", "Atlantic/Faroe"},
    {"Europe/Kiev", "Europe/Kyiv"},
    {"Europe/Uzhgorod", "Europe/Kyiv"},
    {"Europe/Zaporozhye", "Europe/Kyiv"},
    {"Pacific/Enderbury", "Pacific/Kanton"},
    {"Pacific/Ponape", "Pacific/Guadalcanal"},
    {"Pacific/Truk", "Pacific/Port_Moresby"},
    {"US/Alaska", "America/Anchorage"},
    {"US/Arizona", "America/Phoenix"},
    {"US/Central", "America/Chicago"},
    {"US/Eastern", "America/New_York"},
    {"US/Hawaii", "Pacific/Honolulu"},
    {"US/Mountain", "America/Denver"},
    {"US/Pacific", "America/Los_Angeles"},
});

std::int64_t seconds_of(Instant instant) { return floor_divide(instant.micros, micros_per_second); }

Instant resolve(const cctz::time_zone& zone, Instant wall, bool second_occurrence) {
  const auto found = zone.lookup(cctz::civil_second(1970, 1, 1) + seconds_of(wall));
  const bool later = second_occurrence && found.kind == cctz::time_zone::civil_lookup::REPEATED;
  const std::int64_t seconds = (later ? found.post : found.pre).time_since_epoch().count();
  return {wall.micros + ((seconds - seconds_of(wall)) * micros_per_second)};
}

}  // namespace

struct Zone::Rules {
  cctz::time_zone zone;
};

std::optional<Zone> Zone::find(std::string_view name) {
  if (name == "UTC" || name == "Etc/UTC" || name == "GMT" || name == "Etc/GMT") return Zone();
  const auto is_former = [&](const auto& names) { return names.first == name; };
  if (const auto* former = std::ranges::find_if(former_names, is_former); former != former_names.end())
    name = former->second;
  const auto plain = [](char c) { return is_letter(c) || is_digit(c) || contains("/_+-", {&c, 1}); };
  if (name.size() > 64 || !contains(name, "/") || name[0] < 'A' || name[0] > 'Z' || name.starts_with("Fixed/") ||
      !std::ranges::all_of(name, plain)) {
    return std::nullopt;
  }
  Rules rules;
  if (!cctz::load_time_zone(std::string(name), &rules.zone)) return std::nullopt;
  Zone zone;
  zone.rules_ = std::make_shared<const Rules>(rules);
  return zone;
}

std::string Zone::expectation() {
  return find("Europe/Berlin") ? "Expected UTC or a zone of the IANA database, such as Europe/Berlin."
                               : "This system has no time zones but UTC. Install tzdata, or set TZDIR.";
}

std::string Zone::name() const { return rules_ ? rules_->zone.name() : "UTC"; }

std::int64_t Zone::offset_at(Instant instant) const {
  return rules_ ? rules_->zone.lookup(Seconds(cctz::seconds(seconds_of(instant)))).offset : 0;
}

Instant Zone::wall_of(Instant instant) const { return {instant.micros + (offset_at(instant) * micros_per_second)}; }
Instant Zone::earliest(Instant wall) const { return rules_ ? resolve(rules_->zone, wall, false) : wall; }
Instant Zone::latest(Instant wall) const { return rules_ ? resolve(rules_->zone, wall, true) : wall; }

Instant Zone::instant_of(const Timestamp& stored) const {
  return stored.offset_seconds ? Instant{stored.wall.micros - (*stored.offset_seconds * micros_per_second)}
                               : latest(stored.wall);
}

std::vector<Zone::Transition> Zone::transitions(Instant from, Instant to) const {
  std::vector<Transition> found;
  cctz::time_zone::civil_transition next;
  for (Seconds at{cctz::seconds(seconds_of(from))}; rules_ && rules_->zone.next_transition(at, &next);) {
    const Seconds following = rules_->zone.lookup(next.to).trans;
    if (following <= at || following.time_since_epoch().count() >= seconds_of(to)) break;
    at = following;
    found.push_back({at.time_since_epoch().count(), rules_->zone.lookup(at).offset});
  }
  return found;
}

}  // namespace querygate
