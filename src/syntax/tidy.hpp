#pragma once

#include <array>

#include "querygate/json.hpp"
#include "syntax/path_map.hpp"

// A plan as JSON, before it is parsed. Tidied, it is in the long form, and is what the audit file records and what a
// cursor is tied to.
namespace querygate {

inline constexpr std::size_t max_plan_bytes = 262'144;
inline constexpr std::size_t max_plan_objects = 2000;
inline constexpr std::size_t max_plan_values = 20'000;
/// The keys that tell the forms of terms and conditions apart. Where one is blank, any object may have it.
inline constexpr auto keys_of_forms = std::to_array<std::string_view>(
    {"column", "value", "conditions", "relation", "filters", "function", "args", "bucket", "outer", "levels", "per",
     "over", "cases", "else", "plan", "left", "right"});

Error refused_plan(std::vector<Issue> issues);

/// Reads an object from an agent's text. An object sent as a JSON string is unwrapped.
Result<Json, Issue> parse_arguments(std::string_view text);

/// Rewrites short forms as long ones, and notes in `paths` where each part came from. Reports a plan past its limits.
std::optional<Issue> expand_plan(Json& plan, syntax::PathMap& paths);

/// Expands the plan, and makes each empty optional key absent. An unknown key stays, and is refused later.
std::optional<Issue> tidy_plan(Json& plan, syntax::PathMap& paths);

struct TidyPlan {
  Json json;
  syntax::PathMap paths;
};
Result<TidyPlan> read_tidy_plan(std::string_view text);

namespace syntax {
/// An operator, a function, a direction or the like.
bool is_word_of_language(std::string_view word);
}  // namespace syntax

/// The plan with "?" for each value, so that plans which differ only in values compare equal.
Json shape_of(const Json& plan);

}  // namespace querygate
