#pragma once

#include "querygate/json.hpp"

// A plan's syntax tree is its JSON after `tidy_plan`: bounded, free of repeated keys, and with one spelling for
// absence.
namespace querygate {

inline constexpr std::size_t max_plan_bytes = 262'144;
inline constexpr std::size_t max_plan_objects = 2000;
inline constexpr std::size_t max_plan_values = 20'000;

/// Reads an object from an agent's text. An object sent as a JSON string is unwrapped.
Result<Json, Issue> parse_arguments(std::string_view text);

/// Mends what models send where the meaning is certain: an empty optional key becomes null, and a list or object sent
/// as a JSON string is parsed. No key is dropped, so an unknown one is still refused. Reports a plan past its limits.
std::optional<Issue> tidy_plan(Json& plan);

/// The dotted path from `root` to one of its values, or nothing if it lies elsewhere.
std::optional<std::string> locate(const Json& root, const Json& value);

/// The plan with "?" for each value, so that plans which differ only in values compare equal.
Json shape_of(const Json& plan);

}  // namespace querygate
