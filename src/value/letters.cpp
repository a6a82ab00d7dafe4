#include "value/letters.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <map>

namespace querygate {
namespace {

using CodePoint = utf8proc_int32_t;

constexpr CodePoint first_beyond_ascii = 0x80;
/// No later plane of Unicode has letters with case.
constexpr CodePoint end_of_cased_planes = 0x20000;

/// Takes the first character off the text. It is negative if the first byte starts no valid sequence.
CodePoint take_code_point(std::string_view& text) {
  CodePoint point = -1;
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  const utf8proc_ssize_t length = utf8proc_iterate(bytes, std::ssize(text), &point);
  text.remove_prefix(length > 0 ? static_cast<std::size_t>(length) : 1);
  return point;
}

void append_code_point(std::string& text, CodePoint point) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  text.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(point, bytes.data()));
}

template <typename Change>
std::string with_each_letter(std::string_view text, Change change) {
  std::string changed;
  changed.reserve(text.size());
  while (!text.empty()) {
    const char first = text.front();
    if (const CodePoint point = take_code_point(text); point < 0) {
      changed += first;
    } else {
      append_code_point(changed, change(point));
    }
  }
  return changed;
}

CodePoint folded(CodePoint point) {
  if (point < first_beyond_ascii) return point;
  const CodePoint small = utf8proc_tolower(utf8proc_toupper(point));
  return small < first_beyond_ascii ? point : small;
}

std::multimap<CodePoint, CodePoint> letters_by_folded_form() {
  std::multimap<CodePoint, CodePoint> letters;
  for (CodePoint point = first_beyond_ascii; point < end_of_cased_planes; ++point) {
    if (const CodePoint form = folded(point); form != point) letters.emplace(form, point);
  }
  return letters;
}

}  // namespace

std::vector<std::string_view> characters_of(std::string_view text) {
  std::vector<std::string_view> characters;
  while (!text.empty()) {
    const std::string_view before = text;
    take_code_point(text);
    characters.push_back(before.substr(0, before.size() - text.size()));
  }
  return characters;
}

bool is_alphanumeric(std::string_view character) {
  const utf8proc_category_t category = utf8proc_category(take_code_point(character));
  return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NL;
}

std::string to_lower_case(std::string_view text) { return with_each_letter(text, utf8proc_tolower); }

// The databases leave the sharp s as it is, since its capital is two letters.
std::string to_upper_case(std::string_view text) {
  return with_each_letter(text, [](CodePoint point) { return point == U'ß' ? point : utf8proc_toupper(point); });
}

std::string fold_beyond_ascii(std::string_view text) { return with_each_letter(text, folded); }

std::vector<std::string> cases_of(std::string_view character) {
  static const std::multimap<CodePoint, CodePoint> letters = letters_by_folded_form();
  std::vector<std::string> cases{fold_beyond_ascii(character)};
  for (auto [each, end] = letters.equal_range(folded(take_code_point(character))); each != end; ++each)
    append_code_point(cases.emplace_back(), each->second);
  return cases;
}

}  // namespace querygate
