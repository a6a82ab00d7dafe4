#pragma once

#include <string>
#include <string_view>

namespace querygate {

/// Whether a catalog's encoding, such as LATIN1 or WIN1252, has every character of a text. An empty name means UTF-8.
bool can_encode(const std::string& encoding, std::string_view text);

}  // namespace querygate
