#pragma once

#include "querygate/json.hpp"

namespace querygate {

/// A tidied plan, apart from its values and its cursor.
struct Shape {
  /// Plans have the same text only if they differ in nothing else. It keeps each value's kind and each list's length.
  std::string text;
  /// The values, in order. They point into the plan.
  std::vector<const Json*> literals;

  /// Adds any other text that must be the same.
  void add(std::string_view part);
  void add_plan(const Json& plan);

 private:
  void add_part(const Json& part, bool is_value);
};

}  // namespace querygate
