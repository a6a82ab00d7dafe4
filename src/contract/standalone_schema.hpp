#pragma once

#include "policy/view.hpp"

namespace querygate::contract {

/// A recursive JSON Schema (2020-12) that every accepted plan on this resource satisfies.
/// Enumerated detail also names the columns, and ties operators and enum values to them.
Json standalone_schema(const View& view, const Resource& root, SchemaDetail detail = SchemaDetail::enumerated);

}  // namespace querygate::contract
