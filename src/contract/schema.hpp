#pragma once

#include "contract/reach.hpp"

// The few shapes that every schema here is made of.
namespace querygate::contract::schema {

Json of_type(std::string_view type, std::string_view description = {});
Json one_of_words(const std::vector<std::string_view>& words);
Json list_of(Json items);
/// A single alternative is returned as it is.
Json any_of(Json::Array alternatives);
Json object_of(Json::Object properties, const std::vector<std::string_view>& required = {});
/// Takes any keys, and says so, since some providers close an object that does not.
Json open_object();
Json described(Json schema, std::string_view description);
/// A reference to an entry of the root's `$defs`.
Json defined(std::string_view name);

/// The `value` of a condition with these operators on columns of these types.
Json operand(WordSet<Operator> operators, WordSet<Type> types);

/// Columns that take the same operators and values.
struct FilterClass {
  std::vector<std::string_view> paths;
  WordSet<Operator> operators;
  /// Empty when the values are not bound to an enum.
  Json::Array labels;
};
/// The classes point into `list`.
std::vector<FilterClass> filter_classes(const PathList& list);

/// The paths, each once, whose columns pass a test.
std::vector<std::string_view> paths_where(const PathList& list, bool (*passes)(const Column&));

}  // namespace querygate::contract::schema
