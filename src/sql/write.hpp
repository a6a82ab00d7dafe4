#pragma once

#include "bind/bound.hpp"
#include "sql/statement.hpp"

namespace querygate {

/// Fails only for a statement that is larger than engines accept.
Result<Statement> write_statement(const BoundPlan& plan);

}  // namespace querygate
