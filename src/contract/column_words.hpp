#pragma once

#include "policy/view.hpp"

// How a column is described to an agent. A word here means the same in every reply.
namespace querygate::contract {

/// On one line, whatever line breaks it had.
std::string one_line(std::string_view text);
/// In quotes, unless it is a plain word.
std::string spelled_name(const std::string& name);

/// Its name, then its enum or its type, its unit and its description. Text shows no type.
std::string column_heading(const View& view, const Resource& resource, const Column& column, bool with_type);

/// Collects what the columns of one reply allow, and then explains the words that it used.
class GrantWords {
 public:
  static constexpr std::string_view everything = "all";

  explicit GrantWords(const View& view) : view_(&view) {}
  /// What the column allows besides `select`. With `filters_only`, just its operators.
  std::string of(const Column& column, bool filters_only = false);
  /// A line for each word so far that stands for several grants.
  [[nodiscard]] std::string legend(bool explains_all) const;
  /// How to write the values that the columns can be filtered by.
  [[nodiscard]] std::string value_forms() const;

 private:
  const View* view_;
  WordSet<Type> filtered_types_;
  WordSet<Operator> operators_;
  /// The types of the columns that were said to allow `filter`.
  WordSet<Type> filter_types_;
  WordSet<Type> all_types_;
  bool said_aggregate_ = false;
};

}  // namespace querygate::contract
