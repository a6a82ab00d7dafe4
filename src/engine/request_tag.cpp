#include "engine/request_tag.hpp"

#include <fmt/core.h>

#include "value/text.hpp"

namespace querygate {

std::string tag_text(std::string_view text) {
  std::string tag;
  for (const char c : utf8_prefix(text, 200)) {
    const bool usual = is_letter(c) || is_digit(c) || contains("-_.@:", {&c, 1});
    tag += usual ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return tag;
}

std::string with_request_comment(const Statement& statement) {
  if (statement.request_id.empty()) return statement.sql;
  return fmt::format("{} /*request_id='{}'*/", statement.sql, tag_text(statement.request_id));
}

}  // namespace querygate
