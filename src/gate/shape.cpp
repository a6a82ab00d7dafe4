#include "gate/shape.hpp"

#include <algorithm>

namespace querygate {

// No UTF-8 has the byte 0xFF, and a text that has one is told from its end by writing it twice.
void Shape::add(std::string_view part) {
  for (std::size_t at = part.find('\xFF'); at != std::string_view::npos; at = part.find('\xFF')) {
    text.append(part.substr(0, at + 1)) += '\xFF';
    part.remove_prefix(at + 1);
  }
  text.append(part).append("\xFF.");
}

void Shape::add_plan(const Json& plan) {
  for (const auto& [key, value] : plan.members()) {
    add(key);
    add_part(value, key == "cursor" && value.is_string());
  }
}

void Shape::add_part(const Json& part, bool is_value) {
  if (part.is_array()) {
    text += '[';
    for (const Json& item : part.items()) add_part(item, is_value);
    text += ']';
  } else if (part.is_object()) {
    text += '{';
    for (const auto& [key, value] : part.members()) {
      text += ':';
      add(key);
      const bool is_literal =
          key == "value" &&
          (value.is_scalar() || (value.is_array() && std::ranges::all_of(value.items(), &Json::is_scalar)));
      if (is_literal) literals.push_back(&value);
      add_part(value, is_literal);
    }
    text += '}';
  } else {
    text += part.is_string() ? 's' : (part.is_number() ? 'n' : (part.is_bool() ? 'b' : '0'));
    if (!is_value) add(part.text());
  }
}

}  // namespace querygate
