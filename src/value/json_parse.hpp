#pragma once

#include "querygate/json.hpp"

namespace querygate {

/// `Json::parse` with another limit on nesting.
Result<Json, Issue> parse_json(std::string_view text, int max_depth);

}  // namespace querygate
