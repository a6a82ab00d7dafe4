#include "syntax/location.hpp"

#include "value/text.hpp"

namespace querygate::syntax {
namespace {

std::optional<std::string> locate(const Json& root, const Json* value) {
  if (&root == value) return "";
  const auto under = [](std::string step, const std::string& rest) {
    return rest.empty() ? step : std::move(step) + '.' + rest;
  };
  for (std::size_t i = 0; i < root.items().size(); ++i) {
    if (const auto rest = locate(root.items()[i], value)) return under(std::to_string(i), *rest);
  }
  for (const auto& [key, member] : root.members()) {
    if (const auto rest = locate(member, value)) return under(clip(key), *rest);
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> Location::path_from(const Location& root, std::string_view key) const {
  auto path = locate(*root.json_, json_);
  if (path) *path += (path->empty() || key.empty() ? "" : ".") + clip(key);
  return path;
}

}  // namespace querygate::syntax
