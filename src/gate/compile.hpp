#pragma once

#include "gate/tenant.hpp"
#include "lower/lower.hpp"
#include "sql/statement.hpp"

namespace querygate {

struct Compiled {
  LoweredPlan plan;
  Statement statement;
  /// The clock of the plan's windows, which its later pages keep.
  Instant clock;
};

/// Turns a tidied plan into a statement. It needs no connection. `tenant` is null if no source is `per_caller`.
Result<Compiled> compile(const Json& plan, BindRequest request, const Tenant* tenant, bool from_named_tool);

}  // namespace querygate
