#pragma once

#include "lower/lower.hpp"
#include "sql/statement.hpp"
#include "trace/span.hpp"

namespace querygate {

/// The span of a statement, by OpenTelemetry's conventions for databases.
Span statement_span(const Span& request, const Policy& policy, const Source& source, const LoweredPlan& plan,
                    const Statement& statement);

}  // namespace querygate
