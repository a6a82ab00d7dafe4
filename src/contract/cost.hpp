#pragma once

#include "policy/view.hpp"

namespace querygate::contract {

/// The size of each part of a resource's own tool, in bytes of text or of compact JSON.
struct Cost {
  std::size_t dictionary = 0;
  std::size_t schema = 0;
  /// Each property of the schema, in its order.
  std::vector<std::pair<std::string, std::size_t>> properties;
  /// The whole schema at filter depth 1, 2 and so on.
  std::vector<std::size_t> by_filter_depth;
  /// The dictionary's, as in `Contract`.
  std::string fingerprint;

  [[nodiscard]] Json to_json() const;
  [[nodiscard]] std::string to_text() const;
};

Cost cost_of(const View& view, const Resource& root, SchemaDetail detail, int filter_depth);

}  // namespace querygate::contract
