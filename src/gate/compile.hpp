#pragma once

#include "lower/lower.hpp"
#include "sql/statement.hpp"

namespace querygate {

struct Compiled {
  LoweredPlan plan;
  Statement statement;
  /// The clock of the plan's windows, which its later pages keep.
  Instant clock;
};

/// Turns a tidied plan into a statement. It needs no connection.
Result<Compiled> compile(const Json& plan, BindRequest request, bool from_named_tool = false);

}  // namespace querygate
