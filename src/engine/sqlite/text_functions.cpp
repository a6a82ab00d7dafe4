#include <fmt/core.h>
#include <utf8cpp/utf8.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>

#include "engine/sqlite/extension.hpp"
#include "value/digest.hpp"
#include "value/letters.hpp"
#include "value/text.hpp"
#include "value/unit_vector.hpp"
#include "value/value.hpp"

namespace querygate::sqlite {
namespace {

/// SQLite cannot interrupt a function, so each here takes time in proportion to its text, and makes none longer than
/// this.
constexpr std::size_t max_computed_bytes = std::size_t{16} << 20U;

Returned concatenated(const Arguments& arguments) {
  std::size_t text_bytes = 0;
  for (std::size_t i = 0; i < arguments.size(); ++i) text_bytes += arguments.text(i).size();
  if (text_bytes > max_computed_bytes) return {};
  const HeldMemory held(text_bytes);
  std::string out;
  out.reserve(text_bytes);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Cell cell = arguments[i];
    if (const auto* text = std::get_if<std::string_view>(&cell)) {
      out += *text;
    } else if (const auto* whole = std::get_if<std::int64_t>(&cell)) {
      out += std::to_string(*whole);
    } else if (const auto* real = std::get_if<double>(&cell); real && std::isfinite(*real)) {
      out += spell_real(*real);
    } else {
      return {};
    }
    if (out.size() > max_computed_bytes) return {};
  }
  return out;
}

bool all_are_texts(const Arguments& arguments) {
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (!std::holds_alternative<std::string_view>(arguments[i])) return false;
  }
  return true;
}

/// Unlike `find`, and SQLite's `instr` and `replace`, `memmem` takes linear time.
std::size_t offset_of(const std::string& part, std::string_view text) {
  const void* found = memmem(text.data(), text.size(), part.data(), part.size());
  return found ? static_cast<std::size_t>(static_cast<const char*>(found) - text.data()) : std::string_view::npos;
}

Returned position_in(const Arguments& arguments) {
  if (!all_are_texts(arguments)) return {};
  if (arguments.text(0).size() > long_text_bytes) arguments.mind_deadline();
  const std::size_t at = offset_of(std::string(arguments.text(1)), arguments.text(0));
  if (at == std::string_view::npos) return std::int64_t{0};
  const auto starts_character = [](char c) { return (static_cast<unsigned char>(c) & 0xC0U) != 0x80U; };
  return std::int64_t{1} + std::ranges::count_if(arguments.text(0).substr(0, at), starts_character);
}

Returned replaced(const Arguments& arguments) {
  if (!all_are_texts(arguments)) return {};
  const std::string old(arguments.text(1));
  std::string_view rest = arguments.text(0);
  std::string out;
  for (std::size_t at = 0; !old.empty() && (at = offset_of(old, rest)) != std::string_view::npos;
       rest.remove_prefix(at + old.size())) {
    out.append(rest.substr(0, at)).append(arguments.text(2));
  }
  return std::move(out.append(rest));
}

/// SQLite's own `lower` and `upper` change ASCII letters only.
template <auto change>
Returned in_case(const Arguments& arguments) {
  const Returned whole = concatenated(arguments);
  const auto* text = std::get_if<std::string>(&whole);
  if (!text) return {};
  const HeldMemory copies(3 * text->size());
  return change(repair_utf8(*text));
}

Returned mask_email(const Arguments& arguments) {
  if (!all_are_texts(arguments)) return {};
  const std::string text = repair_utf8(arguments.text(0));
  const std::size_t at = text.rfind('@');
  if (at == std::string::npos || at == 0) return std::string("***");
  auto second = text.begin();
  utf8::unchecked::next(second);
  return std::string(text.begin(), second) + "***" + text.substr(at);
}

Returned mask_last_4(const Arguments& arguments) {
  if (!all_are_texts(arguments)) return {};
  const std::string text = repair_utf8(arguments.text(0));
  auto shown = text.end();
  for (int i = 0; i < 4 && shown != text.begin(); ++i) utf8::unchecked::prior(shown);
  return "****" + std::string(shown == text.begin() ? text.end() : shown, text.end());
}

Returned read_boolean(const Arguments& arguments) {
  const Cell cell = arguments[0];
  if (const auto* whole = std::get_if<std::int64_t>(&cell)) return *whole;
  if (const auto* real = std::get_if<double>(&cell)) return *real;
  const std::string word = lower(arguments.text(0).substr(0, 6));
  if (word == "1" || word == "true" || word == "t") return std::int64_t{1};
  return word == "0" || word == "false" || word == "f" ? Returned(std::int64_t{0}) : Returned();
}

Returned read_uuid(const Arguments& arguments) {
  const Cell cell = arguments[0];
  std::string text(arguments.text(0));
  if (const auto* blob = std::get_if<Blob>(&cell); blob && blob->bytes.size() == 16) {
    text = hex(blob->bytes);
  }
  const auto uuid = Uuid::parse(text);
  return uuid ? Returned(uuid->text) : Returned();
}

Returned from_hex(const Arguments& arguments) {
  OwnedBlob blob;
  for (std::string_view rest = arguments.text(0); rest.size() >= 2; rest.remove_prefix(2)) {
    unsigned byte = 0;
    std::from_chars(&rest.front(), &rest[1] + 1, byte, 16);
    blob.bytes += static_cast<char>(byte);
  }
  return blob;
}

/// Only ever an output of the whole statement, so it sees no row that is out of scope, and may raise an error.
Returned vector_distance(const Arguments& arguments) {
  const auto& sought = arguments.once<UnitVector>(1, [&] { return UnitVector(parse_vector(arguments.text(1))); });
  const Cell cell = arguments[0];
  const auto* blob = std::get_if<Blob>(&cell);
  const auto distance = blob ? sought.distance_to_bytes(blob->bytes) : sought.distance_to_text(arguments.text(0));
  if (!distance) throw std::runtime_error(distance.error());
  return *distance;
}

constexpr auto text_scalars = std::to_array<ScalarFunction>({
    {"qg_concat", -1, concatenated},
    {"qg_position", 2, position_in},
    {"qg_like", 2, matches_like},
    {"qg_replace", 3, replaced},
    {"qg_lower", 1, in_case<to_lower_case>},
    {"qg_upper", 1, in_case<to_upper_case>},
    {"qg_without_accents", 1, in_case<without_accents>},
    {"qg_mask_email", 1, mask_email},
    {"qg_mask_last_4", 1, mask_last_4},
    {"qg_boolean", 1, read_boolean},
    {"qg_uuid", 1, read_uuid},
    {"qg_unhex", 1, from_hex},
    {"qg_distance", 2, vector_distance},
});

}  // namespace

std::span<const ScalarFunction> text_functions() { return text_scalars; }

}  // namespace querygate::sqlite
