#include "value/json_write.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "value/text.hpp"

namespace querygate {
namespace {

void write(std::string& out, const Json& json, int indent) {
  if (json.is_null()) {
    out += "null";
  } else if (json.is_string()) {
    append_json_string(out, json.text());
  } else if (json.is_scalar()) {
    out += json.text();
  } else {
    const int inner = indent < 0 ? indent : indent + 2;
    const auto break_line = [&](int width) {
      if (width >= 0) out.append(1, '\n').append(static_cast<std::size_t>(width), ' ');
    };
    bool first = true;
    const auto next = [&] {
      if (!std::exchange(first, false)) out += ',';
      break_line(inner);
    };
    out += json.is_array() ? '[' : '{';
    for (const Json& item : json.items()) {
      next();
      write(out, item, inner);
    }
    for (const auto& [key, value] : json.members()) {
      next();
      append_json_string(out, key);
      out += indent < 0 ? ":" : ": ";
      write(out, value, inner);
    }
    if (!first) break_line(indent);
    out += json.is_array() ? ']' : '}';
  }
}

}  // namespace

std::size_t json_string_bytes(std::string_view text) {
  std::size_t bytes = 2;
  for (const char c : text) bytes += json_bytes(c);
  return bytes;
}

void append_json_string(std::string& out, std::string_view text) {
  std::size_t bytes = 2;
  unsigned char any_bits = 0;
  for (const char c : text) {
    bytes += json_bytes(c);
    any_bits |= static_cast<unsigned char>(c);
  }
  if (any_bits >= 0x80 && !is_utf8(text)) return append_json_string(out, repair_utf8(text));
  if (bytes == text.size() + 2) {
    (out += '"').append(text) += '"';
    return;
  }
  const std::size_t start = out.size();
  out.append(bytes, '"');
  char* next = &out[start + 1];
  for (const char c : text) {
    if (json_bytes(c) == 1) {
      *next++ = c;
    } else if (json_bytes(c) == 2) {
      *next++ = '\\';
      *next++ = c == '\n' ? 'n' : c;
    } else {
      // With fmt::format_to here, clang 19 does not link against Debian's fmt 9.
      next = std::ranges::copy(fmt::format("\\u{:04x}", static_cast<unsigned char>(c)), next).out;
    }
  }
}

std::string Json::dump(bool indented) const {
  std::string out;
  write(out, *this, indented ? 0 : -1);
  return out;
}

void Json::append_to(std::string& out) const { write(out, *this, -1); }

}  // namespace querygate
