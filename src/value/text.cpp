#include "value/text.hpp"

#include <fmt/core.h>
#include <utf8cpp/utf8.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <iterator>
#include "value/letters.hpp"

namespace querygate {

std::string lower(std::string_view text) {
  std::string out(text);
  for (char& c : out) c = lower(c);
  return out;
}

bool same_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, [](char x, char y) { return lower(x) == lower(y); });
}

std::string_view trim(std::string_view text) {
  const auto is_space = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

bool is_resource_name(std::string_view text) {
  const auto fits = [](std::string_view character) {
    return character == "_" || character == "-" || is_alphanumeric(character);
  };
  return is_column_name(text) && std::ranges::all_of(characters_of(text), fits);
}

bool is_column_name(std::string_view text) {
  const bool is_short = text.size() <= max_name_characters ||
                        (text.size() <= 4 * max_name_characters && characters_of(text).size() <= max_name_characters);
  return !text.empty() && is_short && !contains(text, ".") && printable(text) == text;
}

bool is_word(std::string_view text) { return is_resource_name(text) && !is_digit(text[0]) && !contains(text, "-"); }

bool is_blank_cell(std::string_view text) {
  constexpr auto blanks = std::to_array<std::string_view>({"", "-", "n/a", "#n/a", "na", "null", "none", "\\n"});
  const std::string_view word = trim(text);
  return word.size() <= 4 &&
         std::ranges::any_of(blanks, [&](std::string_view blank) { return same_ignoring_case(word, blank); });
}

std::string percent_decoded(std::string_view text) {
  std::string out;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string digits(text[at] == '%' ? text.substr(at + 1, 2) : std::string_view());
    const char* end = digits.data() + digits.size();
    unsigned byte = 0;
    const bool escaped = digits.size() == 2 && std::from_chars(digits.data(), end, byte, 16).ptr == end;
    out += escaped ? static_cast<char>(byte) : text[at];
    if (escaped) at += 2;
  }
  return out;
}

bool is_ascii(std::string_view text) {
  unsigned char any_bits = 0;
  for (const char c : text) any_bits |= static_cast<unsigned char>(c);
  return any_bits < 0x80;
}

bool is_utf8(std::string_view text) { return is_ascii(text) || utf8::is_valid(text.begin(), text.end()); }

std::string repair_utf8(std::string_view text) {
  // The added space ends a sequence that the text cuts short, which the library would otherwise throw on.
  const std::string ended = std::string(text) + ' ';
  std::string out;
  utf8::replace_invalid(ended.begin(), ended.end(), std::back_inserter(out));
  out.pop_back();
  return out;
}

std::string_view utf8_prefix(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return text;
  while (bytes > 0 && (static_cast<unsigned char>(text[bytes]) & 0xC0U) == 0x80U) --bytes;
  return text.substr(0, bytes);
}

std::string clip(std::string_view text, std::size_t bytes) {
  return text.size() <= bytes ? std::string(text) : std::string(utf8_prefix(text, bytes)) + "…";
}

std::string quote(std::string_view text) { return '"' + clip(text) + '"'; }

std::string printable(std::string_view text) {
  std::string out;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const auto next = static_cast<unsigned char>(i + 1 < text.size() ? text[i + 1] : 0);
    if (byte == 0xC2 && next >= 0x80 && next < 0xA0) {
      out += fmt::format("\\x{:02x}", next);
      ++i;
    } else if (byte == '\n') {
      out += "\\n";
    } else if (byte < 0x20 || byte == 0x7F) {
      out += fmt::format("\\x{:02x}", byte);
    } else {
      out += text[i];
    }
  }
  return out;
}

}  // namespace querygate
