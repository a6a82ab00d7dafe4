#include "sql/fragment.hpp"

#include <charconv>
#include <stdexcept>

#include "value/text.hpp"
#include "value/vocabulary.hpp"

namespace querygate {

Sql Sql::name(const Identifier& identifier, char quote) {
  if (identifier.is_callers()) throw std::logic_error("a statement names the caller's schema, and has no caller");
  Sql made;
  made.text_ += quote;
  for (const char c : identifier.text()) {
    if (c == '\0') throw std::logic_error("a catalog name holds a NUL");
    if (c == quote) made.text_ += quote;
    made.text_ += c;
  }
  made.text_ += quote;
  return made;
}

Sql Sql::digits(std::int64_t number) {
  Sql made;
  // After a minus, a bare sign would start a comment.
  made.text_ = number < 0 ? '(' + std::to_string(number) + ')' : std::to_string(number);
  return made;
}

Sql Sql::fill(Pattern pattern, std::span<const Sql> arguments) {
  std::vector<const Sql*> pointers;
  pointers.reserve(arguments.size());
  for (const Sql& argument : arguments) pointers.push_back(&argument);
  Sql made;
  made.append(pattern, pointers);
  return made;
}

Sql Sql::joined(std::span<const Sql> parts, Pattern separator) {
  Sql made;
  for (const Sql& part : parts) {
    if (&part != parts.data()) made.text_ += separator.text();
    made.text_ += part.text_;
  }
  return made;
}

void Sql::append(Pattern pattern, std::span<const Sql* const> arguments) {
  std::string_view rest = pattern.text();
  std::size_t size = text_.size() + rest.size();
  for (const Sql* argument : arguments) size += argument->text_.size();
  if (text_.empty()) text_.reserve(size);
  for (std::size_t at = rest.find('$'); at != std::string_view::npos && at + 1 < rest.size(); at = rest.find('$')) {
    text_ += rest.substr(0, at);
    const char next = rest[at + 1];
    if (next == '*') {
      for (std::size_t i = 0; i < arguments.size(); ++i) text_.append(i == 0 ? "" : ", ").append(arguments[i]->text_);
    } else if (is_digit(next)) {
      const auto index = static_cast<std::size_t>(next - '0');
      if (index >= arguments.size()) throw std::logic_error("a pattern lacks an argument");
      text_ += arguments[index]->text_;
    } else {
      text_ += rest.substr(at, 2);
    }
    rest.remove_prefix(at + 2);
  }
  text_ += rest;
}

Sql Parameters::add(Binding value) {
  Sql made;
  made.text_ = '\0' + std::to_string(values_.size()) + '\0';
  values_.push_back(std::move(value));
  return made;
}

Sql Parameters::add_vector() {
  vector_ = values_.size();
  return add({});
}

Statement Parameters::finish(const Sql& text, Placeholder style, std::vector<std::size_t>* order) const {
  Statement statement;
  statement.sql.reserve(text.text_.size());
  statement.bindings.reserve(values_.size());
  std::vector<std::size_t> numbers(values_.size());
  std::string_view rest = text.text_;
  for (std::size_t at = rest.find('\0'); at != std::string_view::npos; at = rest.find('\0')) {
    const std::size_t end = rest.find('\0', at + 1);
    std::size_t index = 0;
    std::from_chars(&rest[at + 1], &rest[end], index);
    if (numbers[index] == 0 || style == Placeholder::question) {
      if (index == vector_) statement.vector_slots.push_back(statement.bindings.size());
      statement.bindings.push_back(values_[index]);
      if (order) order->push_back(index);
      numbers[index] = statement.bindings.size();
    }
    statement.sql += rest.substr(0, at);
    statement.sql += style == Placeholder::dollar_number ? '$' : '?';
    if (style != Placeholder::question) statement.sql += std::to_string(numbers[index]);
    rest.remove_prefix(end + 1);
  }
  statement.sql += rest;
  return statement;
}

Explanation Statement::explained() const {
  Explanation explanation{.sql = sql};
  explanation.bindings.reserve(bindings.size());
  for (const Binding& binding : bindings) {
    explanation.bindings.push_back(std::visit(
        Overloaded{[](std::monostate) { return Json(); }, [](const auto& value) { return Json(value); }}, binding));
  }
  for (const std::size_t slot : vector_slots) explanation.bindings[slot] = "[embedding]";
  for (const auto& [name, value] : settings) explanation.settings.set(name, value);
  return explanation;
}

}  // namespace querygate
