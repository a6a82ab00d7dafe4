#include "engine/trino/literal.hpp"

#include <fmt/core.h>
#include <utf8cpp/utf8.h>

#include <algorithm>

#include "value/number.hpp"
#include "value/text.hpp"
#include "value/vocabulary.hpp"

namespace querygate::trino {
namespace {

std::string text_literal(const std::string& text) {
  const bool plain = std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; });
  std::string literal = plain ? "'" : "U&'";
  for (auto at = text.begin(); at != text.end();) {
    const std::uint32_t code = utf8::unchecked::next(at);
    if (code == '\'') {
      literal += "''";
    } else if (plain || (code >= ' ' && code <= '~' && code != '\\')) {
      literal += static_cast<char>(code);
    } else {
      literal += fmt::format("\\+{:06X}", code);
    }
  }
  return literal + '\'';
}

std::string literal_of(const Binding& binding) {
  return std::visit(
      Overloaded{
          [](std::monostate) { return std::string("NULL"); },
          [](bool truth) { return std::string(truth ? "true" : "false"); },
          // After a minus, a bare sign would start a comment.
          [](std::int64_t whole) { return whole < 0 ? fmt::format("({})", whole) : std::to_string(whole); },
          [](double real) { return fmt::format("DOUBLE '{}'", Json(real).text()); },
          [](const std::string& text) { return text_literal(text); },
      },
      binding);
}

}  // namespace

std::optional<std::string> with_literals(const Statement& statement) {
  std::string sql;
  char open_quote = 0;
  for (std::string_view rest = statement.sql; !rest.empty();) {
    const char c = rest.front();
    rest.remove_prefix(1);
    if (c != '?' || open_quote != 0) {
      // A doubled quote closes and opens again, which comes to the same.
      if (open_quote == 0 ? c == '\'' || c == '"' : c == open_quote) open_quote = open_quote == 0 ? c : '\0';
      sql += c;
      continue;
    }
    const std::string_view digits = rest.substr(0, rest.find_first_not_of("0123456789"));
    rest.remove_prefix(digits.size());
    const auto index = static_cast<std::size_t>(parse_integer(digits).value_or(0) - 1);
    if (index >= statement.bindings.size()) return std::nullopt;
    const auto* text = std::get_if<std::string>(&statement.bindings[index]);
    if (text && !is_utf8(*text)) return std::nullopt;
    sql += literal_of(statement.bindings[index]);
  }
  return sql;
}

}  // namespace querygate::trino
