#pragma once

#include "policy/policy.hpp"

// Rules and grants in plain words, for a reviewer.
namespace querygate::check {

/// Which rows a scope admits, such as `where tenant_id = 1`. With a caller, its values stand in for its attributes,
/// and tests of the caller alone are replaced by their outcome.
std::string rows_in_words(const Rule& scope, const Caller* caller);

/// One phrase for each kind of grant that is in `grants` and not in `except`.
std::vector<std::string> grants_in_words(const Grants& grants, const Grants& except = {});

/// All that a column, or one variant of it, allows.
std::string column_in_words(const Column& column);

}  // namespace querygate::check
