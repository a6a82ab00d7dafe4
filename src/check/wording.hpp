#pragma once

#include "policy/policy.hpp"

// Rules and grants in plain words, for a reviewer.
namespace querygate::check {

/// Which rows a scope admits, such as `where tenant_id = 1`. With a caller, its values stand in for its attributes,
/// and tests of the caller alone are replaced by their outcome.
std::string rows_in_words(const Rule& scope, const Caller* caller);

/// These are in a scope's words if it needs an attribute that the caller lacks.
inline constexpr std::string_view refusal_words = "so requests are refused";
/// The caller as the gate reads it, for `rows_in_words`.
Caller without_mistyped(const Policy& policy, Caller caller);

/// One phrase for each kind of grant that is in `grants` and not in `except`.
std::vector<std::string> grants_in_words(const Grants& grants, const Grants& except = {});

/// All that a column, or one variant of it, allows.
std::string column_in_words(const Column& column);

}  // namespace querygate::check
