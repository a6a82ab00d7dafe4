#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace querygate {

/// A kind of value that people write in several ways, and a database shows in one.
enum class Notation : std::uint8_t { none, ip_address, ip_network, mac_address };

/// The text as the database would show it. Empty if it is no such value.
std::optional<std::string> usual_spelling(Notation notation, std::string_view text);

}  // namespace querygate
