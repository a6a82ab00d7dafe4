#pragma once

#include "policy/settings.hpp"

namespace querygate {

/// Checks a value against a parameter, and gives it in the parameter's own JSON type. The issue has no path.
Result<Json, Issue> read_argument(const ToolParameter& parameter, const Json& value);

/// The value of every parameter that was given or has a default.
Result<Json> read_arguments(const NamedTool& tool, const Json& arguments);

/// How a parameter that names a period is written.
std::string period_form(Bucket period);

}  // namespace querygate
