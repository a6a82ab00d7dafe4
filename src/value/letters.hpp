#pragma once

#include <string>
#include <string_view>
#include <vector>

// Letters of any script, in UTF-8.
namespace querygate {

/// Each character's bytes. A byte that is not UTF-8 counts as a character.
std::vector<std::string_view> characters_of(std::string_view text);
/// A letter, a digit, or a mark that belongs to one.
bool is_alphanumeric(std::string_view character);

/// Letter for letter, so that the length stays.
std::string to_lower_case(std::string_view text);
std::string to_upper_case(std::string_view text);
/// Whether two names differ in case at most.
bool same_letters(std::string_view a, std::string_view b);

/// The name among `names` that `written` stands for: itself, or else the only one that differs from it in case alone.
/// With no such name, or several, it is `written`.
std::string_view name_meant(std::string_view written, const std::vector<std::string_view>& names);

/// Gives the cases of each letter beyond ASCII one spelling. No such letter becomes an ASCII one.
std::string fold_beyond_ascii(std::string_view text);
/// The characters that `fold_beyond_ascii` makes alike, this one among them: for `σ`, also `Σ` and `ς`.
std::vector<std::string> cases_of(std::string_view character);

/// In lower case, without accents and strokes: `são` and `SAO` both give `sao`.
std::string without_accents(std::string_view text);
/// The characters that `without_accents` turns into this one, itself among them.
std::vector<std::string> accented_forms(std::string_view plain_letter);
/// The first and the last of the accents that are characters of their own.
inline constexpr std::string_view first_accent = "\u0300";
inline constexpr std::string_view last_accent = "\u036F";

}  // namespace querygate
