#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace querygate {

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
inline char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }

/// Case is folded for ASCII only, whatever the locale.
std::string lower(std::string_view text);
bool same_ignoring_case(std::string_view a, std::string_view b);
std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string::npos; }

template <typename Range>
std::string join(const Range& parts, std::string_view separator) {
  std::string out;
  bool first = true;
  for (const auto& part : parts) {
    if (!first) out += separator;
    first = false;
    out += part;
  }
  return out;
}

inline constexpr std::size_t max_name_characters = 128;
/// A resource's name without `-`, that does not start with 0 to 9.
bool is_word(std::string_view text);
/// Letters and digits of any script, `_` and `-`.
bool is_resource_name(std::string_view text);
/// A column's name may hold anything but dots and control characters.
bool is_column_name(std::string_view text);

/// What spreadsheets and exports write where there is no value: nothing, `N/A`, `NULL` and the like.
bool is_blank_cell(std::string_view text);

bool is_ascii(std::string_view text);
/// A malformed escape stays as it is.
std::string percent_decoded(std::string_view text);
bool is_utf8(std::string_view text);
/// Puts U+FFFD in place of each sequence that is not UTF-8.
std::string repair_utf8(std::string_view text);
/// The longest prefix of at most `bytes` bytes that does not split a character.
std::string_view utf8_prefix(std::string_view text, std::size_t bytes);

/// Shortens untrusted text, so that a message that repeats it stays small.
std::string clip(std::string_view text, std::size_t bytes = 80);
/// Clipped, and in double quotes.
std::string quote(std::string_view text);
/// Shows control characters as escapes, so that text cannot steer a terminal or break a line.
std::string printable(std::string_view text);

}  // namespace querygate
