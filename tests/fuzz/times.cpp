// A date, time, period or window, and on a second line the clock.
#include "target.hpp"
#include "value/operand.hpp"
#include "value/text.hpp"

namespace querygate::fuzz {
namespace {

/// With a skipped day, skipped midnights, half an hour of summer time, and offsets in seconds.
constexpr auto zones =
    std::to_array<std::string_view>({"UTC", "Europe/Berlin", "Pacific/Apia", "America/Sao_Paulo", "Australia/Lord_Howe",
                                     "Africa/Monrovia", "Pacific/Kiritimati"});

void require_spelling_reads_back(std::string_view text, const Calendar& calendar, Bucket bucket) {
  const auto& [now, zone, rules] = calendar;
  if (const auto time = parse_time(text)) require(parse_time(spell(*time)) == time, "a time reads back");
  if (const auto start = parse_period(text, bucket, rules))
    require(start->start_of(bucket, rules) == start, "a period is read as its first day");
  const auto stamp = parse_timestamp(text);
  if (!stamp) return;
  const Instant instant = clamp(zone.instant_of(*stamp));
  const std::string spelled = spell_instant(instant, zone.offset_at(instant));
  const auto again = parse_timestamp(spelled);
  require(again && Zone().instant_of(*again) == instant, "an instant reads back", spelled);
  const Date date = stamp->wall.date();
  // A week or a fiscal year can start before the year 1, which no value can name.
  const Date named_by = date.start_of(fiscal_buckets.has(bucket) ? Bucket::fiscal_year : bucket, rules);
  if (named_by != clamp(named_by)) return;
  require(parse_period(spell_period(date, bucket, rules), bucket, rules) == date.start_of(bucket, rules),
          "a date lies in its period");
}

}  // namespace

void fuzz_times(const Input& input) {
  const std::vector<std::string_view> lines = split(input.text, '\n');
  const std::string_view text = lines.front();
  const auto clock = parse_timestamp(lines.back());
  const Calendar calendar{clock ? clamp(Zone().instant_of(*clock)) : Instant(),
                          *Zone::find(zones.at(input.world % zones.size())),
                          {static_cast<int>(input.world / 7 % 7), static_cast<int>(input.variant / 8 % 12) + 1}};
  const auto bucket = static_cast<Bucket>(input.variant % Spelling<Bucket>::words.size());
  require_spelling_reads_back(text, calendar, bucket);

  if (const std::string suggestion = suggest_window(text); !suggestion.empty())
    require(resolve_window(suggestion, calendar).has_value(), "a suggested window exists", suggestion);
  for (const Type type : {Type::date, Type::datetime}) {
    const Domain domain{.type = type, .suggests_windows = true};
    for (const Operator op : {Operator::equal, Operator::within}) {
      const auto spans = read_operand(domain, op, text, calendar);
      if (!spans) continue;
      for (const Value& end : {spans->front().first, spans->front().last}) {
        const Instant instant = type == Type::date ? Instant::midnight(std::get<Date>(end)) : std::get<Instant>(end);
        require(clamp(instant) == instant, "an operand lies in the years 1 to 9999");
      }
    }
  }
}

}  // namespace querygate::fuzz
