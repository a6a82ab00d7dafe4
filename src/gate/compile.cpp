#include "gate/compile.hpp"

#include "engine/registry.hpp"
#include "gate/batches.hpp"
#include "sql/write.hpp"
#include "syntax/tidy.hpp"

namespace querygate {

Result<Compiled> compile(const Json& plan, const BindRequest& request, const Tenant* tenant, bool from_named_tool,
                         StatementRecording* recording) {
  const syntax::ParsedPlan parsed = syntax::parse(plan, from_named_tool);

  Result<BoundPlan> bound = bind_plan(parsed, request);
  if (!bound) return std::move(bound.error());

  const Engine& engine = engine_of(*(*bound)->engine);
  Result<LoweredPlan> lowered = lower_plan(*std::move(bound), engine.rewrites);
  if (!lowered) return std::move(lowered.error());

  const std::unique_ptr<Dialect> dialect = engine.dialect((*lowered)->encoding);
  if (tenant) dialect->tenant_schema = tenant->schemas[(*lowered)->source];
  Limits limits = request.policy.limits;
  if (request.exports) limits.max_result_bytes = longest_exported_value;
  Result<Statement> statement = write_statement(*lowered, *dialect, limits, recording);
  if (!statement) return std::move(statement.error());
  return Compiled{*std::move(lowered), *std::move(statement)};
}

}  // namespace querygate
