#include "policy/catalog.hpp"

#include <limits>

#include "value/text.hpp"

namespace querygate {

Field json_member(const Field& document, const std::vector<std::string>& keys) {
  Field member{.name = document.name,
               .type = Type::string,
               .native = document.native,
               .json_path = document.json_path,
               .holds_parsed_json = document.holds_parsed_json,
               .width = document.native == Native::json ? std::numeric_limits<std::int64_t>::max() : document.width,
               .retyped = document.retyped};
  member.json_path.insert(member.json_path.end(), keys.begin(), keys.end());
  return member;
}

bool is_plain_json_key(const std::string& key) {
  return !key.empty() && key.find_first_of("\"\\") == std::string::npos && printable(key) == key;
}

bool is_converted(const Field& field) {
  if (!field.json_path.empty() || field.stored_as != StoredAs::iso || field.minor_units > 0) return true;
  if (field.type == Type::uuid && field.native == Native::binary) return true;
  return is_textual(field.native) && is_comparable(field.type) && field.type != Type::string &&
         field.type != Type::untyped;
}

bool is_loose_number(const Field& field) { return field.loose && is_quantity(field.type) && !is_converted(field); }

bool may_not_fit(const Field& field) {
  return is_converted(field) || is_loose_number(field) ||
         (field.type == Type::boolean && field.native == Native::integer);
}

bool share_stored_text(const Field& a, const Field& b) {
  const auto holds_text = [](const Field& field) { return is_textual(field.native) && field.json_path.empty(); };
  return holds_text(a) && holds_text(b) && is_converted(a) != is_converted(b) &&
         (a.type == Type::string || b.type == Type::string);
}

}  // namespace querygate
