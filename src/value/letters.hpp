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

/// Gives the cases of each letter beyond ASCII one spelling. No such letter becomes an ASCII one.
std::string fold_beyond_ascii(std::string_view text);
/// The characters that `fold_beyond_ascii` makes alike, this one among them: for `σ`, also `Σ` and `ς`.
std::vector<std::string> cases_of(std::string_view character);

}  // namespace querygate
