#include "policy/catalog.hpp"

namespace querygate {

bool is_converted(const Field& field) {
  if (!field.json_path.empty() || field.stored_as != StoredAs::iso) return true;
  if (field.type == Type::uuid && field.native == Native::binary) return true;
  return is_textual(field.native) && is_comparable(field.type) && field.type != Type::string &&
         field.type != Type::untyped;
}

bool is_loose_number(const Field& field) { return field.loose && is_numeric(field.type) && !is_converted(field); }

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
