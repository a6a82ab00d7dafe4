#include "functions/function.hpp"

#include <algorithm>
#include <stdexcept>

#include "functions/table.hpp"
#include "value/text.hpp"

namespace querygate {
namespace {

std::string_view parameter_word(char letter) {
  if (contains("nN", {&letter, 1})) return "number";
  if (contains("iI", {&letter, 1})) return "integer";
  if (contains("dD", {&letter, 1})) return "date";
  if (contains("wt", {&letter, 1})) return "datetime";
  switch (letter) {
    case 'k':
      return "count";
    case 'p':
      return "fraction";
    case 's':
      return "text";
    case 'T':
      return "time";
    case 'u':
      return "uuid";
    case 'v':
      return "interval";
    case 'j':
      return "json";
    case '+':
      return "...";
    default:
      return "any";
  }
}

}  // namespace

std::span<const Function> functions() { return function_table; }

std::string Function::signature() const {
  std::vector<std::string_view> words(parameters.size());
  std::ranges::transform(parameters, words.begin(), parameter_word);
  return std::string(name) + '(' + join(words, ", ") + ')';
}

std::span<const Function> overloads(std::string_view name) {
  const auto all = functions();
  const auto named = [&](const Function& function) {
    return function.name == name && function.kind != FunctionKind::internal;
  };
  const auto first = std::ranges::find_if(all, named);
  return {first, std::find_if_not(first, all.end(), named)};
}

const Function& builtin(std::string_view name, std::string_view parameters) {
  for (const Function& function : functions()) {
    if (function.name == name && (parameters.empty() || function.parameters == parameters)) return function;
  }
  throw std::logic_error("the function table lacks " + std::string(name));
}

}  // namespace querygate
