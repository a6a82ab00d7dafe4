#pragma once

#include "querygate/json.hpp"

namespace querygate {

inline constexpr std::size_t max_yaml_bytes = std::size_t{32} << 20U;

/// Reads one YAML document, keeping positions. Plain scalars follow YAML 1.2, so `no` and `on` are text.
/// A repeated key is kept, for the reader of each mapping to report among the other mistakes.
Result<Json, Issue> parse_yaml(const std::string& text);
/// The same for one of several files, whose aliases share one limit. `alias_weight` starts at zero.
Result<Json, Issue> parse_yaml(const std::string& text, std::size_t& alias_weight);

/// A scalar, a list or a mapping on one line, quoted wherever plain text would read back as something else.
std::string to_yaml(const Json& value);

}  // namespace querygate
