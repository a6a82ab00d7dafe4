#include "value/operand.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "value/letters.hpp"
#include "value/suggest.hpp"
#include "value/text.hpp"

namespace querygate {
namespace {

Issue bad_shape(std::string message) { return {.code = "invalid_value_shape", .message = std::move(message)}; }

/// On a server, each such letter nests the statement one or two calls deeper.
constexpr std::size_t max_pattern_letters = 100;
/// A stored list is read once for each.
constexpr std::size_t max_sought_items = 100;

std::size_t count_cased_letters(std::string_view pattern) {
  if (is_ascii(pattern)) return 0;
  const std::string folded = fold_beyond_ascii(pattern);
  std::set<std::string_view> letters;
  for (const std::string_view character : characters_of(folded)) {
    if (cases_of(character).size() > 1) letters.insert(character);
  }
  return letters.size();
}

std::optional<Issue> check_shape(Operator op, const Json& value) {
  const std::string_view word = spell(op);
  if (null_tests.has(op)) {
    const bool absent = value.text().empty() && value.items().empty() && value.members().empty();
    return absent ? std::nullopt : std::optional(bad_shape(fmt::format("{} takes no value.", word)));
  }
  const auto too_long = [](const Json& item) { return item.text().size() > max_text_bytes; };
  const auto& items = value.items();
  if (too_long(value) || std::ranges::any_of(items, too_long)) {
    return bad_shape(fmt::format("A value may have {} bytes at most.", max_text_bytes));
  }
  const bool scalars = std::ranges::all_of(items, &Json::is_scalar);
  if (list_takers.has(op) && op != Operator::between) {
    const std::size_t most = list_tests.has(op) ? max_sought_items : max_list_items;
    if (!items.empty() && items.size() <= most && scalars) return std::nullopt;
    return bad_shape(fmt::format("{} takes a list of 1 to {} values, none of them null.", word, most));
  }
  if (op == Operator::between) {
    if (items.size() == 2 && scalars) return std::nullopt;
    return bad_shape("between takes a list of two values: [lowest, highest].");
  }
  if (op == Operator::search && characters_of(value.text()).size() > max_pattern_letters)
    return bad_shape(fmt::format("search takes a text of {} characters at most.", max_pattern_letters));
  if (pattern_tests.has(op) && count_cased_letters(value.text()) > max_pattern_letters) {
    return bad_shape(
        fmt::format("A pattern may have {} different letters beyond ASCII that have case.", max_pattern_letters));
  }
  if (value.is_scalar()) return std::nullopt;
  if (op == Operator::has) return bad_shape("has takes one value. For several, use has_any or has_all.");
  return bad_shape(fmt::format(
      "{} takes one string, number or boolean. {}", word,
      value.is_null() ? "To test for null, use is_null or is_not_null." : "For several values, use in or not_in."));
}

std::string expectation(const Domain& domain) {
  if (domain.period && domain.period != Bucket::hour)
    return fmt::format("a {} such as {}", spell(*domain.period), spell_period({20'671}, *domain.period, domain.rules));
  switch (domain.type) {
    case Type::integer:
      return "a whole number";
    case Type::number:
      return "a number, without separators or units";
    case Type::boolean:
      return "true or false";
    case Type::date:
      return "a date as YYYY-MM-DD, with no time of day";
    case Type::datetime:
      return "YYYY-MM-DD, YYYY-MM-DD HH:MM[:SS], or YYYY-MM-DDTHH:MM:SS with an offset";
    case Type::time:
      return "a time as HH:MM[:SS]";
    case Type::interval:
      return "an ISO 8601 duration, such as PT90M or P1DT12H";
    case Type::uuid:
      return "a UUID";
    case Type::binary:
      return "base64, as results show it";
    default:
      return "text without NUL characters";
  }
}

std::optional<ValueRange> calendar_range(const Domain& domain, const std::string& text, const Calendar& calendar) {
  const bool of_days = domain.period && domain.period != Bucket::hour;
  if (const auto start = of_days ? parse_period(text, *domain.period, domain.rules) : std::nullopt)
    return ValueRange{*start, *start};
  const auto stamp = parse_timestamp(text);
  if (!stamp) return std::nullopt;
  if (stamp->offset_seconds ? !stamp->uses_t || !stamp->has_seconds : stamp->has_fraction) return std::nullopt;
  const Date date = stamp->wall.date();
  if (domain.type == Type::date) {
    return stamp->wall.time_of_day() == 0 ? std::optional(ValueRange{date, date}) : std::nullopt;
  }
  if (!stamp->has_time) return ValueRange{clamp(calendar.start_of(date)), clamp(calendar.end_of(date))};
  const Instant instant =
      clamp(stamp->offset_seconds ? Zone().instant_of(*stamp) : calendar.zone.earliest(stamp->wall));
  return ValueRange{instant, instant};
}

Result<ValueRange, Issue> enum_range(const Enumeration& enumeration, const Json& item) {
  for (const auto& [label, stored] : enumeration.entries) {
    const bool same_number =
        label.is_number() && item.is_number() && Decimal::parse(label.text()) == Decimal::parse(item.text());
    if (label == item || same_number) return ValueRange{stored, stored};
  }
  std::vector<std::string> allowed;
  allowed.reserve(enumeration.entries.size());
  for (const auto& entry : enumeration.entries) allowed.push_back(entry.label.dump());
  return Issue{.code = "value_not_in_enum",
               .message = fmt::format("{} is not one of: {}.", clip(item.dump()), clip(join(allowed, ", "), 600)),
               .did_you_mean = suggest(item.text(), enumeration.labels())};
}

Result<ValueRange, Issue> read_item(const Domain& domain, Operator op, const Json& item, const Calendar& calendar) {
  if (domain.enumeration && !pattern_tests.has(op)) {
    return enum_range(*domain.enumeration, item);
  }
  if (is_calendar(domain.type)) {
    if (auto range = calendar_range(domain, item.text(), calendar)) return *std::move(range);
  } else if (const auto value = convert(item, domain.type)) {
    return ValueRange{*value, *value};
  }
  Issue issue{.code = "value_type_mismatch",
              .message = fmt::format("Expected {}, but got {}.", expectation(domain), clip(item.dump()))};
  if (domain.suggests_windows) {
    issue.did_you_mean = resolve_window(item.text(), calendar) ? item.text() : suggest_relative_window(item.text());
    if (!issue.did_you_mean.empty()) issue.message += " For a relative period, use the operator within.";
  }
  return issue;
}

Result<ValueRange, Issue> window_range(Type type, const Json& value, const Calendar& calendar) {
  const auto window = resolve_window(value.text(), calendar);
  if (!window) {
    return Issue{.code = "unknown_time_window",
                 .message = fmt::format("{} is not a time window. Windows are: {}{}{}.", quote(value.text()),
                                        window_forms, calendar.rules.year_start == 1 ? "" : ", ",
                                        calendar.rules.year_start == 1 ? "" : fiscal_window_forms),
                 .did_you_mean = suggest_window(value.text())};
  }
  if (type == Type::datetime) return ValueRange{clamp(window->first), clamp(window->last)};
  if (window->sub_day) {
    return Issue{.code = "unknown_time_window",
                 .message = "A date has no time of day. Use a window of days or longer."};
  }
  return ValueRange{clamp(calendar.zone.wall_of(window->first).date()),
                    clamp(calendar.zone.wall_of(window->last).date())};
}

std::string like_pattern(Operator op, std::string_view text) {
  if (op == Operator::search) return without_accents(text);
  const bool literal = op != Operator::like && op != Operator::not_like;
  const auto special = [](char c) { return c == '%' || c == '_' || c == '\\'; };
  std::string out = op == Operator::contains || op == Operator::ends_with ? "%" : "";
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\\' || (literal && special(text[i]))) out += '\\';
    if (!literal && text[i] == '\\' && i + 1 < text.size() && special(text[i + 1])) ++i;
    out += text[i];
  }
  if (op == Operator::contains || op == Operator::starts_with) out += '%';
  return out;
}

}  // namespace

Result<std::vector<ValueRange>, Issue> read_operand(const Domain& domain, Operator op, const Json& value,
                                                    const Calendar& calendar) {
  if (auto issue = check_shape(op, value)) return *std::move(issue);
  std::vector<ValueRange> ranges;
  if (null_tests.has(op)) return ranges;
  const std::size_t count = value.is_array() ? value.items().size() : 1;
  ranges.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    const Json& item = value.is_array() ? value.items()[i] : value;
    auto range =
        op == Operator::within ? window_range(domain.type, item, calendar) : read_item(domain, op, item, calendar);
    if (!range) return range.error();
    if (pattern_tests.has(op)) range->first = range->last = like_pattern(op, item.text());
    ranges.push_back(*std::move(range));
  }
  return ranges;
}

}  // namespace querygate
