#pragma once

#include <optional>
#include <string_view>

namespace querygate {

/// The part of `text` that is the object at a JSON Pointer, found without judging what it holds.
std::optional<std::string_view> find_json_object(std::string_view text, std::string_view pointer);

}  // namespace querygate
