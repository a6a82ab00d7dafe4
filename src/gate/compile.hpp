#pragma once

#include "gate/tenant.hpp"
#include "lower/lower.hpp"
#include "sql/statement_recording.hpp"

namespace querygate {

struct Compiled {
  LoweredPlan plan;
  Statement statement;
};

/// Turns a tidied plan into a statement. It needs no connection. `tenant` is null if no source is `per_caller`.
Result<Compiled> compile(const Json& plan, const BindRequest& request, const Tenant* tenant, bool from_named_tool,
                         StatementRecording* recording = nullptr);

}  // namespace querygate
