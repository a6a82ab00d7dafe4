#pragma once

#include <array>

#include "querygate/json.hpp"

namespace querygate {

/// What one byte of a text takes in a JSON string.
inline std::size_t json_bytes(char c) {
  static constexpr auto sizes = [] {
    std::array<std::uint8_t, 256> table{};
    for (std::size_t byte = 0; byte < table.size(); ++byte) table[byte] = byte < 0x20 ? 6 : 1;
    table['"'] = table['\\'] = table['\n'] = 2;
    return table;
  }();
  return sizes[static_cast<unsigned char>(c)];
}

/// With the quotes.
std::size_t json_string_bytes(std::string_view text);
void append_json_string(std::string& out, std::string_view text);

}  // namespace querygate
