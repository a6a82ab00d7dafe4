#include <fmt/core.h>

#include "sql/dialect.hpp"
#include "value/encoding.hpp"
#include "value/letters.hpp"
#include "value/text.hpp"

// The engines' own ways to ignore accents differ, or need an extension. So the text is matched with a regular
// expression that lists every form of each letter. It has no repetition, so it never backtracks.
namespace querygate {
namespace {

std::string any_form_of(std::string_view character, const std::string& encoding) {
  if (character.size() == 1 && !is_letter(character[0]) && !is_digit(character[0]))
    return '\\' + std::string(character);
  std::vector<std::string> forms = accented_forms(character);
  std::erase_if(forms, [&](const std::string& form) { return !can_encode(encoding, form); });
  if (forms.empty()) return "(?!)";
  // Without a known encoding, an engine would take each byte in a class for a character.
  return encoding.empty() ? '[' + join(forms, "") + ']' : "(?:" + join(forms, "|") + ')';
}

}  // namespace

Sql Dialect::search(const Sql& text, const std::string& plain, const std::string& encoding) {
  std::string expression = plain.empty() ? "^" : "";
  for (const std::string_view character : characters_of(plain)) expression += any_form_of(character, encoding);
  Sql subject = exact_text(text);
  if (encoding.empty())
    subject =
        sql(traits.without_matches, subject, value(fmt::format("[{}-{}]", first_accent, last_accent), Type::string));
  return sql(traits.matches, subject, value(expression, Type::string));
}

}  // namespace querygate
