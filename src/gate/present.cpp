#include "gate/present.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include <charconv>
#include "value/digest.hpp"
#include "value/duration.hpp"
#include "value/json_write.hpp"
#include "value/text.hpp"

namespace querygate {
namespace {

/// Readers of JSON hold numbers as doubles, so digits that a double would lose are sent as a string.
constexpr std::int64_t largest_safe_integer = std::int64_t{1} << 53U;
constexpr std::size_t safe_decimal_digits = 15;

Json exact_integer(std::int64_t number) {
  return number >= -largest_safe_integer && number <= largest_safe_integer ? Json(number)
                                                                           : Json(std::to_string(number));
}

/// A column that is declared as a boolean may hold other numbers.
Json truth_or_number(std::int64_t number) {
  return number == 0 || number == 1 ? Json(number == 1) : exact_integer(number);
}

Json exact_decimal(Decimal number) {
  if (const auto whole = parse_integer(number.digits)) return exact_integer(*whole);
  if (number.fraction_digits() == 0 || number.significant_digits() > safe_decimal_digits)
    return std::move(number.digits);
  return Json::number(std::move(number.digits));
}

/// An exact column that is held as a double is good for 15 digits.
Json real_number(double number, bool inexact) {
  if (inexact || !std::isfinite(number)) return number;
  if (std::abs(number) <= largest_safe_integer && number == std::trunc(number))
    return static_cast<std::int64_t>(number);
  Json shortest(number);
  if (shortest.text().size() <= safe_decimal_digits) return shortest;
  return parse_real(fmt::format("{:.15g}", number)).value_or(number);
}

Json plain_text(std::string_view text) { return is_utf8(text) ? Json(text) : Json(repair_utf8(text)); }

void protect_numbers(Json& json) {
  if (json.is_number()) {
    // A double that was written with 17 digits loses none when it is read back.
    const auto exact = Decimal::parse(json.text());
    const auto real = json.real();
    if (!exact) return;
    const bool survives = real && exact->fraction_digits() > 0 && Decimal::parse(spell_real(*real)) == exact;
    json = survives ? Json(*real) : exact_decimal(*exact);
  } else if (json.is_array()) {
    for (Json& item : json.edit_items()) protect_numbers(item);
  } else if (json.is_object()) {
    for (auto& [key, value] : json.edit_members()) protect_numbers(value);
  }
}

/// A mean is rounded to the microsecond.
Json as_duration(Decimal seconds, bool inexact) {
  if (const auto real = inexact ? parse_real(seconds.digits) : std::nullopt)
    seconds = Decimal::parse(fmt::format("{:.6f}", *real)).value_or(seconds);
  return spell_duration(seconds);
}

Json from_instant(Instant instant, const Zone& zone) { return spell_instant(instant, zone.offset_at(instant)); }

std::optional<Json> from_text(std::string_view text, const OutputColumn& column, const Zone& zone) {
  switch (column.type) {
    case Type::integer:
    case Type::number:
      if (const auto real = column.inexact ? parse_real(text) : std::nullopt) return *real;
      if (auto exact = Decimal::parse(text)) return exact_decimal(*std::move(exact));
      break;
    case Type::boolean:
      if (const auto number = parse_integer(text)) return truth_or_number(*number);
      break;
    case Type::date:
      if (!column.period && text.size() == 10) break;
      if (const auto stamp = parse_timestamp(text))
        return spell_period(stamp->wall.date(), column.period.value_or(Bucket::day), column.calendar);
      break;
    case Type::datetime:
      if (const auto stamp = parse_timestamp(text)) return from_instant(Zone().instant_of(*stamp), zone);
      break;
    case Type::time:
      if (const auto time = parse_time(text)) return spell(*time);
      if (text.ends_with(".000000")) return plain_text(text.substr(0, text.size() - 7));
      break;
    case Type::json:
      if (auto document = Json::parse(text)) {
        protect_numbers(*document);
        return *std::move(document);
      }
      break;
    case Type::interval:
      // A stored interval arrives in its own words, which keep its months.
      if (const auto seconds = Decimal::parse(text)) return as_duration(*seconds, column.inexact);
      break;
    case Type::binary:
      return base64(text);
    case Type::string:
    case Type::uuid:
    case Type::vector:
    case Type::untyped:
      break;
  }
  return std::nullopt;
}

Json unlabelled(const Cell& cell, const OutputColumn& column, const Zone& zone) {
  const Type type = column.type;
  return std::visit(
      Overloaded{
          [](std::monostate) { return Json(); },
          [&](std::int64_t number) {
            if (type == Type::boolean) return truth_or_number(number);
            if (type == Type::interval) return as_duration({std::to_string(number)}, false);
            if (type == Type::datetime && clamp(Instant{number}).micros == number) return from_instant({number}, zone);
            return type == Type::string ? Json(std::to_string(number)) : exact_integer(number);
          },
          [&](double number) {
            if (type == Type::boolean && (number == 0 || number == 1)) return Json(number == 1);
            if (type == Type::string) return Json(Json(number).text());
            if (const auto seconds = type == Type::interval ? Decimal::parse(Json(number).text()) : std::nullopt)
              return as_duration(*seconds, true);
            return real_number(number, column.inexact || !is_numeric(type));
          },
          [&](std::string_view text) {
            auto typed = from_text(text, column, zone);
            if (typed) return *std::move(typed);
            const bool takes_any_text = type == Type::string || type == Type::untyped || type == Type::json;
            return !takes_any_text && is_blank_cell(text) ? Json() : plain_text(text);
          },
          [&](Blob blob) {
            const bool is_text =
                type != Type::binary && type != Type::untyped && (type == Type::string || is_utf8(blob.bytes));
            return is_text ? unlabelled(blob.bytes, column, zone) : Json(base64(blob.bytes));
          },
      },
      cell);
}

/// The commonest cells, whose JSON is their own text or their digits.
bool append_plain(std::string& out, const Cell& cell, const OutputColumn& column) {
  if (const auto* whole = std::get_if<std::int64_t>(&cell)) {
    if (!is_numeric(column.type) || *whole < -largest_safe_integer || *whole > largest_safe_integer) return false;
    std::array<char, 24> digits{};
    out.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), *whole).ptr);
    return true;
  }
  const auto* text = std::get_if<std::string_view>(&cell);
  if (!text) return false;
  if (column.type == Type::string ||
      (column.type == Type::date && !column.period && text->size() == 10 && is_digit(text->front()))) {
    append_json_string(out, *text);
    return true;
  }
  const auto digits = is_numeric(column.type) && !column.inexact ? without_trailing_zeros(*text) : std::nullopt;
  if (!digits || digits->size() > safe_decimal_digits) return false;
  out += *digits;
  return true;
}

}  // namespace

void append_presented(std::string& out, const Cell& cell, const OutputColumn& column, const Zone& zone) {
  if (column.labels || !append_plain(out, cell, column)) present(cell, column, zone).append_to(out);
}

Json present(const Cell& cell, const OutputColumn& column, const Zone& zone) {
  if (!column.labels) return unlabelled(cell, column, zone);
  const Json value = unlabelled(cell, column, zone);
  if (value.is_null()) return {};
  const auto code = convert(value, column.type);
  const auto entry =
      std::ranges::find_if(column.labels->entries, [&](const Enumeration::Entry& each) { return each.stored == code; });
  return entry == column.labels->entries.end() ? Json(value.text()) : entry->label;
}

}  // namespace querygate
