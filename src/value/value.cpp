#include "value/value.hpp"

#include <algorithm>

#include "value/digest.hpp"
#include "value/duration.hpp"
#include "value/letters.hpp"
#include "value/text.hpp"

namespace querygate {
namespace {

/// Within DECIMAL(65, 30), the narrowest exact type among the engines.
bool fits_exactly(const Decimal& number) { return number.whole_digits() <= 35 && number.fraction_digits() <= 30; }

std::optional<Value> to_number(const Json& scalar, bool whole) {
  const std::string& text = scalar.text();
  if (const auto small = parse_integer(text)) return *small;
  if (whole && scalar.is_string() && text.find_first_of(".eE+") != std::string::npos) return std::nullopt;
  const auto exact = Decimal::parse(text);
  if (!exact) return std::nullopt;
  if (const auto small = parse_integer(exact->digits)) return *small;
  if (whole && exact->fraction_digits() > 0) return std::nullopt;
  if (fits_exactly(*exact)) return *exact;
  if (const auto real = parse_real(exact->digits); real && !whole) return *real;
  return std::nullopt;
}

std::optional<Value> to_boolean(const std::string& text) {
  if (text == "1" || same_ignoring_case(text, "true")) return true;
  if (text == "0" || same_ignoring_case(text, "false")) return false;
  return std::nullopt;
}

template <typename T>
std::optional<Value> widen(std::optional<T> value) {
  return value ? std::optional<Value>(std::move(*value)) : std::nullopt;
}

}  // namespace

std::optional<Uuid> Uuid::parse(std::string_view text) {
  if (text.size() != 36 && text.size() != 32) return std::nullopt;
  Uuid uuid{lower(text)};
  for (const std::size_t at : {8U, 13U, 18U, 23U}) uuid.text.insert(at, text.size() == 32 ? 1 : 0, '-');
  for (std::size_t i = 0; i < 36; ++i) {
    const char c = uuid.text[i];
    const bool hyphen = i == 8 || i == 13 || i == 18 || i == 23;
    if (hyphen ? c != '-' : !is_digit(c) && (c < 'a' || c > 'f')) return std::nullopt;
  }
  return uuid;
}

std::string Uuid::digits() const {
  std::string digits = text;
  std::erase(digits, '-');
  return digits;
}

std::array<std::string, 4> Uuid::spellings() const {
  return {text, to_upper_case(text), digits(), to_upper_case(digits())};
}

std::optional<Value> convert(const Json& scalar, Type type) {
  if (!scalar.is_scalar()) return std::nullopt;
  switch (type) {
    case Type::untyped:
      if (scalar.is_bool()) return scalar.is_true();
      return convert(scalar, scalar.is_number() ? Type::number : Type::string);
    case Type::string:
      // Engines end a text at a NUL, or refuse it.
      if (scalar.text().find('\0') != std::string::npos || !is_utf8(scalar.text())) return std::nullopt;
      return scalar.text();
    case Type::integer:
    case Type::number:
      return to_number(scalar, type == Type::integer);
    case Type::boolean:
      return to_boolean(scalar.text());
    case Type::time:
      return widen(parse_time(scalar.text()));
    case Type::interval:
      if (const auto seconds = parse_duration(scalar.text())) return to_number(Json::number(seconds->digits), false);
      break;
    case Type::uuid:
      return widen(Uuid::parse(scalar.text()));
    case Type::binary:
      if (const auto bytes = decode_base64(scalar.text()); bytes && scalar.is_string()) return hex(*bytes);
      break;
    case Type::date:
    case Type::datetime:
    case Type::json:
    case Type::vector:
      break;
  }
  return std::nullopt;
}

std::vector<std::string> Enumeration::labels() const {
  std::vector<std::string> out;
  out.reserve(entries.size());
  for (const Entry& entry : entries) out.push_back(entry.label.text());
  return out;
}

}  // namespace querygate
