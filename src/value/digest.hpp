#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace querygate {

std::string sha256(std::string_view bytes);
std::string hex(std::string_view bytes);
inline std::string sha256_hex(std::string_view bytes) { return hex(sha256(bytes)); }
std::string base64(std::string_view bytes);
/// Accepts the standard and the URL alphabet, with or without padding.
std::optional<std::string> decode_base64(std::string_view text);
/// Unique, but not secret.
std::string new_request_id();

}  // namespace querygate
