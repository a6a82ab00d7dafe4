#pragma once

#include "querygate/json.hpp"

namespace querygate {

void append_json_string(std::string& out, std::string_view text);

}  // namespace querygate
