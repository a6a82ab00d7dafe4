#pragma once

#include "contract/reach.hpp"

namespace querygate::contract {

struct ToolSchemaOptions {
  SchemaDetail detail = SchemaDetail::generic;
  int filter_depth = 3;
  /// The schema of `resource`. Null for a tool that supplies the resource itself.
  Json resource;
  /// Lists the keys of every object, as providers require of a strict tool.
  bool strict = false;
  /// How many bytes an enumerated schema may spend on listing the operators and enum values of each column.
  std::size_t tie_budget = 900;
};

/// The arguments of a query tool in the long form, without recursion or references. Clauses that the caller cannot use
/// are left out.
Json tool_schema(const View& view, Roots roots, const ToolSchemaOptions& options);
/// The same for plans in either form, of the whole language. It lists no columns.
Json short_tool_schema(const Abilities& can, const Json& resource);
Json similar_schema(const Abilities& can);

}  // namespace querygate::contract
