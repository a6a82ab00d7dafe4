#pragma once

#include "contract/reach.hpp"

namespace querygate::contract {

struct ToolSchemaOptions {
  SchemaDetail detail = SchemaDetail::generic;
  int filter_depth = 3;
  /// The schema of `resource`. Null for a tool that supplies the resource itself.
  Json resource;
  /// Leaves the objects open, so that the full language passes without being spelled out.
  bool full_language = false;
  /// Spells out every object, as a schema that steers decoding must.
  bool strict = false;
  /// How many bytes an enumerated schema may spend on tying operators and enum values to their columns.
  std::size_t tie_budget = 900;
};

/// The arguments of a query tool, without recursion or references. Clauses that the caller cannot use are left out.
Json tool_schema(const View& view, Roots roots, const ToolSchemaOptions& options);

}  // namespace querygate::contract
