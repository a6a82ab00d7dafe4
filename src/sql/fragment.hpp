#pragma once

#include <span>

#include "functions/pattern.hpp"
#include "policy/catalog.hpp"
#include "sql/statement.hpp"

namespace querygate {

/// A piece of a statement. It is made of compile-time patterns, catalog names, digits and parameters, and there is no
/// way to put any other run-time text in it.
class Sql {
 public:
  Sql() = default;
  static Sql name(const Identifier& identifier, char quote);
  static Sql digits(std::int64_t number);
  static Sql fill(Pattern pattern, std::span<const Sql> arguments);
  static Sql joined(std::span<const Sql> parts, Pattern separator);

  template <typename... Arguments>
  Sql& add(Pattern pattern, const Arguments&... arguments) {
    const std::array<const Sql*, sizeof...(Arguments)> pointers{&arguments...};
    append(pattern, pointers);
    return *this;
  }

  bool operator==(const Sql&) const = default;
  [[nodiscard]] bool empty() const { return text_.empty(); }
  [[nodiscard]] std::size_t size() const { return text_.size(); }
  [[nodiscard]] bool has_parameters() const { return text_.find('\0') != std::string::npos; }

 private:
  friend class Parameters;
  void append(Pattern pattern, std::span<const Sql* const> arguments);

  /// A parameter is its index between two NULs, which no name can hold.
  std::string text_;
};

template <typename... Arguments>
Sql sql(Pattern pattern, const Arguments&... arguments) {
  Sql made;
  made.add(pattern, arguments...);
  return made;
}

enum class Placeholder : std::uint8_t { dollar_number, question_number, question };

class Parameters {
 public:
  Sql add(Binding value);
  Sql add_vector();
  /// Numbers the parameters that `text` uses, in order of appearance. `order` gets the parameter of each binding.
  [[nodiscard]] Statement finish(const Sql& text, Placeholder style, std::vector<std::size_t>* order = nullptr) const;

  [[nodiscard]] const std::vector<Binding>& values() const { return values_; }
  void reserve(std::size_t count) { values_.reserve(count); }
  void append(std::span<const Binding> values) { values_.insert(values_.end(), values.begin(), values.end()); }

 private:
  std::vector<Binding> values_;
  std::optional<std::size_t> vector_;
};

}  // namespace querygate
