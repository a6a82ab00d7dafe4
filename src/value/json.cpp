#include "querygate/json.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "value/number.hpp"

namespace querygate {

Json::Json() = default;
Json::Json(std::nullptr_t) {}
Json::Json(bool value) : value_(value) {}
Json::Json(std::string text) : value_(std::move(text)) {}
Json::Json(std::string_view text) : value_(std::in_place_type<std::string>, text) {}
Json::Json(const char* text) : value_(std::in_place_type<std::string>, text) {}
Json::Json(Number number) : value_(std::move(number)) {}
Json::Json(Array items) : value_(std::move(items)) {}
Json::Json(Object members) : value_(std::move(members)) {}
Json::Json(const Json& other) = default;
Json::Json(Json&& other) noexcept = default;
Json& Json::operator=(const Json& other) = default;
Json& Json::operator=(Json&& other) noexcept = default;
Json::~Json() = default;

Json::Json(double value) {
  if (std::isnan(value)) {
    value_ = std::string("NaN");
  } else if (std::isinf(value)) {
    value_ = std::string(value > 0 ? "Infinity" : "-Infinity");
  } else {
    value_.emplace<Number>(Number{spell_real(value)});
  }
}

Json Json::number(std::string digits) { return Json(Number{std::move(digits)}); }

Json Json::object(std::initializer_list<Member> members) { return Object(members); }
Json Json::object() { return Object(); }
Json Json::array(std::initializer_list<Json> items) { return Array(items); }
Json Json::array() { return Array(); }

bool Json::is_true() const { return is_bool() && std::get<bool>(value_); }

const std::string& Json::text() const {
  if (const auto* text = std::get_if<std::string>(&value_)) return *text;
  if (const auto* number = std::get_if<Number>(&value_)) return number->digits;
  static const std::array<std::string, 3> fixed{"", "false", "true"};
  if (is_bool()) return is_true() ? fixed[2] : fixed[1];
  return fixed[0];
}

std::optional<std::int64_t> Json::integer() const { return is_number() ? parse_integer(text()) : std::nullopt; }
std::optional<double> Json::real() const { return is_number() ? parse_real(text()) : std::nullopt; }

const Json::Array& Json::items() const {
  static const Array none;
  return is_array() ? std::get<Array>(value_) : none;
}

const Json::Object& Json::members() const {
  static const Object none;
  return is_object() ? std::get<Object>(value_) : none;
}

const Json* Json::find(std::string_view key) const {
  for (const Member& member : members()) {
    if (member.key == key) return &member.value;
  }
  return nullptr;
}

const Json& Json::operator[](std::string_view key) const {
  static const Json null;
  const Json* found = find(key);
  return found ? *found : null;
}

Json::Array& Json::edit_items() {
  if (!is_array()) value_ = Array();
  return std::get<Array>(value_);
}

Json::Object& Json::edit_members() {
  if (!is_object()) value_ = Object();
  return std::get<Object>(value_);
}

Json& Json::push(Json item) {
  edit_items().push_back(std::move(item));
  return *this;
}

Json& Json::set(std::string_view key, Json value) {
  Object& all = edit_members();
  const auto found = std::ranges::find(all, key, &Member::key);
  if (found == all.end()) {
    all.push_back({std::string(key), std::move(value)});
  } else {
    found->value = std::move(value);
  }
  return *this;
}

void Json::erase(std::string_view key) {
  std::erase_if(edit_members(), [&](const Member& member) { return member.key == key; });
}

bool Json::operator==(const Json& other) const {
  return value_.index() == other.value_.index() && text() == other.text() && items() == other.items() &&
         std::ranges::equal(members(), other.members(),
                            [](const Member& a, const Member& b) { return a.key == b.key && a.value == b.value; });
}

}  // namespace querygate
