#include "value/json_write.hpp"

#include <fmt/core.h>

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

void append_json_string(std::string& out, std::string_view text) {
  std::string repaired;
  if (!is_utf8(text)) text = repaired = repair_utf8(text);
  out += '"';
  std::size_t copied = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    if (byte >= 0x20 && byte != '"' && byte != '\\') continue;
    out.append(text, copied, i - copied);
    copied = i + 1;
    if (byte == '\n') {
      out += "\\n";
    } else if (byte < 0x20) {
      out += fmt::format("\\u{:04x}", byte);
    } else {
      out.append(1, '\\').append(1, text[i]);
    }
  }
  out.append(text, copied).append(1, '"');
}

std::string Json::dump(bool indented) const {
  std::string out;
  write(out, *this, indented ? 0 : -1);
  return out;
}

void Json::append_to(std::string& out) const { write(out, *this, -1); }

}  // namespace querygate
