#include "contract/cost.hpp"

#include <fmt/core.h>

#include "contract/dictionary.hpp"
#include "contract/tool_schema.hpp"
#include "value/digest.hpp"

namespace querygate::contract {

Cost cost_of(const View& view, const Resource& root, SchemaDetail detail, int filter_depth) {
  const auto schema_at = [&](int depth) {
    return tool_schema(view, std::array{&root}, {.detail = detail, .filter_depth = depth});
  };
  const Json arguments = schema_at(filter_depth);
  const std::string text = dictionary(view, root);
  Cost cost{.dictionary = text.size(), .schema = arguments.dump().size(), .fingerprint = sha256_hex(text)};
  for (const auto& [key, property] : arguments["properties"].members())
    cost.properties.emplace_back(key, property.dump().size());
  constexpr std::int64_t deepest = 5;
  for (int depth = 1; depth <= std::min(deepest, view.limits().filter_depth); ++depth) {
    cost.by_filter_depth.push_back(schema_at(depth).dump().size());
  }
  return cost;
}

Json Cost::to_json() const {
  Json by_property = Json::object();
  for (const auto& [key, bytes] : properties) by_property.set(key, bytes);
  Json by_depth = Json::object();
  for (std::size_t i = 0; i < by_filter_depth.size(); ++i) by_depth.set(std::to_string(i + 1), by_filter_depth[i]);
  return Json::object({{"total", dictionary + schema},
                       {"dictionary", dictionary},
                       {"schema", schema},
                       {"properties", by_property},
                       {"filter_depth", by_depth},
                       {"fingerprint", fingerprint}});
}

std::string Cost::to_text() const {
  const auto row = [](std::string_view label, std::size_t bytes) { return fmt::format("{:<28}{:>7}\n", label, bytes); };
  std::string text =
      fmt::format("{:<28}{:>7}\n", "part", "bytes") + row("dictionary", dictionary) + row("schema", schema);
  for (const auto& [key, bytes] : properties) text += row("  " + key, bytes);
  text += row("total", dictionary + schema) + '\n';
  for (std::size_t i = 0; i < by_filter_depth.size(); ++i)
    text += row(fmt::format("schema at filter depth {}", i + 1), by_filter_depth[i]);
  return text + "\nfingerprint " + fingerprint + '\n';
}

}  // namespace querygate::contract
