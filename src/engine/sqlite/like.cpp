// SQLite's own LIKE cannot be interrupted, and a match may take the text's length times the pattern's.
#include <algorithm>

#include "engine/sqlite/extension.hpp"
#include "value/letters.hpp"
#include "value/text.hpp"

namespace querygate::sqlite {
namespace {

std::string_view after_first_character(std::string_view text) {
  text.remove_prefix(1);
  while (!text.empty() && (static_cast<unsigned char>(text.front()) & 0xC0U) == 0x80U) text.remove_prefix(1);
  return text;
}

/// Takes what the two have in common off their fronts, up to a `%` in the pattern. False at a difference.
bool take_up_to_wildcard(std::string_view& text, std::string_view& pattern) {
  for (; !pattern.empty() && pattern.front() != '%'; pattern.remove_prefix(1)) {
    if (text.empty()) return false;
    if (pattern.front() == '_') {
      text = after_first_character(text);
      continue;
    }
    if (pattern.front() == '\\' && pattern.size() > 1) pattern.remove_prefix(1);
    if (lower(pattern.front()) != lower(text.front())) return false;
    text.remove_prefix(1);
  }
  return true;
}

/// The text from the first place at which `pattern` could start.
std::string_view from_candidate(std::string_view text, std::string_view pattern) {
  if (pattern.front() == '_' || pattern.front() == '%' || pattern.front() == '\\') return text;
  const char first = lower(pattern.front());
  return {std::ranges::find(text, first, [](char c) { return lower(c); }), text.end()};
}

bool is_like(std::string_view text, std::string_view pattern, const Arguments& call) {
  constexpr std::size_t tries_per_look = 256;
  if (!take_up_to_wildcard(text, pattern)) return false;
  // The earliest place that fits one part leaves the most text for the rest, so no part is ever tried again.
  for (std::size_t tries = 1; !pattern.empty(); ++tries) {
    if (tries % tries_per_look == 0) call.mind_deadline();
    std::string_view part = pattern.substr(1);
    if (part.empty()) return true;
    text = from_candidate(text, part);
    std::string_view rest = text;
    if (take_up_to_wildcard(rest, part) && (!part.empty() || rest.empty())) {
      text = rest;
      pattern = part;
    } else if (text.empty()) {
      return false;
    } else {
      text = after_first_character(text);
    }
  }
  return text.empty();
}

}  // namespace

Returned matches_like(const Arguments& arguments) {
  const Cell cell = arguments[0];
  const auto* text = std::get_if<std::string_view>(&cell);
  if (!text) return {};
  if (text->size() > long_text_bytes) arguments.mind_deadline();
  const std::string_view pattern = arguments.text(1);
  const bool folds = !is_ascii(pattern) && !is_ascii(*text);
  const std::string folded = folds ? fold_beyond_ascii(*text) : std::string();
  return std::int64_t{is_like(folds ? folded : *text, pattern, arguments) ? 1 : 0};
}

}  // namespace querygate::sqlite
