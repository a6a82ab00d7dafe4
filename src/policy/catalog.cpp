#include "policy/catalog.hpp"

#include <limits>

#include <algorithm>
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

std::optional<Field> struct_member(const Field& document, const std::vector<std::string>& keys) {
  const Field* reached = &document;
  std::vector<Identifier> names;
  for (const std::string& key : keys) {
    const auto part = std::ranges::find(reached->parts, key, [](const Field& each) { return each.name.text(); });
    if (part == reached->parts.end()) return std::nullopt;
    reached = &*part;
    names.push_back(part->name);
  }
  if (reached->type == Type::json || names.empty()) return std::nullopt;
  Field member = *reached;
  member.name = document.name;
  member.json_path = keys;
  member.part_names = std::move(names);
  member.retyped = document.retyped;
  return member;
}

bool is_plain_json_key(const std::string& key) {
  return !key.empty() && key.find_first_of("\"\\") == std::string::npos && printable(key) == key;
}

bool is_converted(const Field& field) {
  if (is_json_member(field) || field.stored_as != StoredAs::iso || field.minor_units > 0) return true;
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
