#pragma once

#include <optional>
#include <stdexcept>

#include "functions/pattern.hpp"
#include "functions/table.hpp"

namespace querygate {

/// The engine cannot compute the function, so a plan that needs it is refused.
inline constexpr Pattern declined;

/// An engine's SQL for a function. It must not raise an error for any row: a database may evaluate it before the scope,
/// and the error would then tell the caller about a row that it cannot see.
struct FunctionSpelling {
  std::string_view name;
  Pattern sql;
  /// Picks one overload. Left out, the SQL serves every overload that no earlier entry names.
  std::optional<std::string_view> parameters = {};
};

/// One pattern for each row of the function table.
using FunctionSql = std::array<Pattern, function_table.size()>;

constexpr std::size_t uses_of_argument(Pattern pattern, std::size_t argument) {
  const std::string_view text = pattern.text();
  std::size_t uses = 0;
  for (std::size_t at = 0; at + 1 < text.size(); ++at) {
    if (text[at] == '$' && (text[at + 1] == '*' || static_cast<std::size_t>(text[at + 1] - '0') == argument)) ++uses;
  }
  return uses;
}

/// A `throw` here is a compile error, so an engine that leaves out a function does not build.
consteval FunctionSql spell_functions(std::initializer_list<FunctionSpelling> spellings) {
  FunctionSql sql;
  for (std::size_t row = 0; const Function& function : function_table) {
    const auto* found = std::ranges::find_if(spellings, [&](const FunctionSpelling& each) {
      return each.name == function.name && each.parameters.value_or(function.parameters) == function.parameters;
    });
    if (found == spellings.end()) throw std::logic_error("an engine must spell or decline every function");
    for (std::size_t i = 0; i < std::min(function.parameters.size(), function.repeats.size()); ++i) {
      if (uses_of_argument(found->sql, i) > function.repeats_of(i))
        throw std::logic_error("this SQL repeats an argument more often than the function table's `repeats` says");
    }
    sql.at(row++) = found->sql;
  }
  return sql;
}

}  // namespace querygate
