#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "querygate/error.hpp"

namespace querygate {

/// A JSON value that keeps the order of keys and the exact digits of numbers.
/// Reading never throws: an accessor of the wrong kind gives null, nothing or an empty range.
class Json {
 public:
  struct Member;
  using Array = std::vector<Json>;
  using Object = std::vector<Member>;

  static constexpr int max_depth = 100;

  Json();
  Json(std::nullptr_t);
  explicit Json(bool value);
  /// Only a `bool` converts, so that no pointer silently becomes `true`.
  template <std::same_as<bool> T>
  Json(T value) : Json(static_cast<bool>(value)) {}
  template <std::integral T>
    requires(!std::same_as<T, bool>)
  Json(T value) : Json(Number{std::to_string(value)}) {}
  /// NaN and the infinities become the strings "NaN", "Infinity" and "-Infinity".
  Json(double value);
  Json(std::string text);
  Json(std::string_view text);
  Json(const char* text);
  Json(Array items);
  Json(Object members);
  Json(const Json& other);
  Json(Json&& other) noexcept;
  Json& operator=(const Json& other);
  Json& operator=(Json&& other) noexcept;
  ~Json();

  /// `digits` must be a number as JSON spells it.
  static Json number(std::string digits);
  static Json object(std::initializer_list<Member> members);
  static Json object();
  static Json array(std::initializer_list<Json> items);
  static Json array();
  template <typename Range>
  static Json list(const Range& values) {
    return Array(std::begin(values), std::end(values));
  }

  /// Strict: a repeated key, trailing text or nesting beyond `max_depth` is refused. A leading BOM is skipped.
  static Result<Json, Issue> parse(std::string_view text);

  [[nodiscard]] bool is_null() const { return value_.index() == 0; }
  [[nodiscard]] bool is_bool() const { return value_.index() == 1; }
  [[nodiscard]] bool is_number() const { return value_.index() == 2; }
  [[nodiscard]] bool is_string() const { return value_.index() == 3; }
  [[nodiscard]] bool is_array() const { return value_.index() == 4; }
  [[nodiscard]] bool is_object() const { return value_.index() == 5; }
  [[nodiscard]] bool is_scalar() const { return is_bool() || is_number() || is_string(); }
  [[nodiscard]] bool is_true() const;

  /// A string's text, a number's digits, or "true" or "false".
  [[nodiscard]] const std::string& text() const;
  /// A number written without fraction or exponent that fits 64 bits.
  [[nodiscard]] std::optional<std::int64_t> integer() const;
  [[nodiscard]] std::optional<double> real() const;
  [[nodiscard]] const Array& items() const;
  [[nodiscard]] const Object& members() const;
  [[nodiscard]] const Json* find(std::string_view key) const;
  const Json& operator[](std::string_view key) const;

  /// These turn a value of any other kind into an empty array or object first.
  Array& edit_items();
  Object& edit_members();
  Json& push(Json item);
  Json& set(std::string_view key, Json value);
  void erase(std::string_view key);

  /// Compact, or indented by two spaces. Bytes that are not UTF-8 are written as U+FFFD.
  [[nodiscard]] std::string dump(bool indented = false) const;
  void append_to(std::string& out) const;

  /// Same kind and same spelling.
  bool operator==(const Json& other) const;

  /// Where the value, and the key that names it, stood in a YAML file.
  Position position;
  Position key_position;

 private:
  struct Number {
    std::string digits;
  };
  explicit Json(Number number);

  std::variant<std::monostate, bool, Number, std::string, Array, Object> value_;
};

struct Json::Member {
  std::string key;
  Json value;
};

}  // namespace querygate
