#pragma once

#include <cstdlib>
#include <string_view>
#include <type_traits>
#include <variant>

// Only the scratch copy of the source includes this.
namespace mutant {

inline bool is(std::string_view name) {
  static const char* const chosen = std::getenv("QUERYGATE_MUTANT");
  return chosen && name == chosen;
}

/// The table without its scope, which the types otherwise rule out.
template <typename Table>
Table unscoped(Table table) {
  const auto& scope = std::get<0>(table.source).scope();
  const_cast<std::remove_cvref_t<decltype(scope)>&>(scope) = nullptr;
  return table;
}

}  // namespace mutant
