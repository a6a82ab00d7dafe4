#include "value/letters.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <map>
#include "value/text.hpp"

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

/// A character is left out where `change` gives a negative number.
template <typename Change>
std::string with_each_letter(std::string_view text, Change change) {
  std::string changed;
  changed.reserve(text.size());
  while (!text.empty()) {
    const char first = text.front();
    if (const CodePoint point = take_code_point(text); point < 0) {
      changed += first;
    } else if (const CodePoint other = change(point); other >= 0) {
      append_code_point(changed, other);
    }
  }
  return changed;
}

CodePoint folded(CodePoint point) {
  if (point < first_beyond_ascii) return point;
  const CodePoint small = utf8proc_tolower(utf8proc_toupper(point));
  return small < first_beyond_ascii ? point : small;
}

bool is_accent(CodePoint point) { return point >= 0x300 && point <= 0x36F; }

CodePoint plain(CodePoint point) {
  if (point < first_beyond_ascii) return utf8proc_tolower(point);
  std::array<CodePoint, 8> parts{};
  const auto count = utf8proc_decompose_char(point, parts.data(), std::ssize(parts), UTF8PROC_DECOMPOSE, nullptr);
  if (count > 0 && count <= std::ssize(parts) && std::all_of(parts.begin() + 1, parts.begin() + count, is_accent))
    point = parts[0];
  point = utf8proc_tolower(utf8proc_toupper(point));
  // Unicode does not take a stroke for an accent.
  const std::size_t stroked = std::u32string_view(U"øłđħŧ").find(static_cast<char32_t>(point));
  return stroked == std::u32string_view::npos ? point : std::string_view("oldht")[stroked];
}

/// The character that `change` makes of this one, and then all others of which it makes the same.
template <CodePoint (*change)(CodePoint)>
std::vector<std::string> made_alike(std::string_view character) {
  static const auto sources = [] {
    std::multimap<CodePoint, CodePoint> letters;
    for (CodePoint point = 0; point < end_of_cased_planes; ++point) {
      if (const CodePoint form = change(point); form != point) letters.emplace(form, point);
    }
    return letters;
  }();
  std::vector<std::string> alike{with_each_letter(character, change)};
  for (auto [each, end] = sources.equal_range(change(take_code_point(character))); each != end; ++each)
    append_code_point(alike.emplace_back(), each->second);
  return alike;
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

bool same_letters(std::string_view a, std::string_view b) {
  if (same_ignoring_case(a, b)) return true;
  return !is_ascii(a) && !is_ascii(b) && same_ignoring_case(fold_beyond_ascii(a), fold_beyond_ascii(b));
}

std::string_view name_meant(std::string_view written, const std::vector<std::string_view>& names) {
  std::string_view found;
  for (const std::string_view name : names) {
    if (!same_letters(name, written)) continue;
    if (!found.empty() && found != name) return written;
    found = name;
  }
  return found.empty() ? written : found;
}

std::string fold_beyond_ascii(std::string_view text) { return with_each_letter(text, folded); }

std::vector<std::string> cases_of(std::string_view character) { return made_alike<folded>(character); }

std::string without_accents(std::string_view text) {
  return with_each_letter(text, [](CodePoint point) { return is_accent(point) ? -1 : plain(point); });
}

std::vector<std::string> accented_forms(std::string_view plain_letter) { return made_alike<plain>(plain_letter); }

}  // namespace querygate
