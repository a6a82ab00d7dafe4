#include "gate/compile.hpp"

#include "engine/registry.hpp"
#include "gate/batches.hpp"
#include "gate/cursor.hpp"
#include "sql/write.hpp"
#include "syntax/tidy.hpp"

namespace querygate {
namespace {

/// Puts the page that the plan's cursor names in the request. False if the cursor is not this plan's and caller's.
bool open_cursor(const syntax::ParsedPlan& parsed, const Json& plan, BindRequest& request) {
  if (!parsed.plan.node || !parsed.plan.node->cursor.given || !request.caller) return true;
  request.page =
      read_cursor(parsed.plan.node->cursor.text, {plan, *request.caller, request.policy.cursor_secret}, request.now);
  return request.page.has_value();
}

Error foreign_cursor() {
  return refused_plan({{"cursor", "invalid_cursor",
                        "This is no next_cursor of this plan. Send the same plan with the cursor unchanged, or leave "
                        "it out to start again."}});
}

}  // namespace

Result<Compiled> compile(const Json& plan, BindRequest request, const Tenant* tenant, bool from_named_tool) {
  const syntax::ParsedPlan parsed = syntax::parse(plan, from_named_tool);
  const bool cursor_fits = open_cursor(parsed, plan, request);

  Result<BoundPlan> bound = bind_plan(parsed, request);
  if (!bound) return std::move(bound.error());
  if (!cursor_fits) return foreign_cursor();

  const Engine& engine = engine_of(*(*bound)->engine);
  Result<LoweredPlan> lowered = lower_plan(*std::move(bound), engine.rewrites);
  if (!lowered) return std::move(lowered.error());

  const std::unique_ptr<Dialect> dialect = engine.dialect((*lowered)->encoding);
  if (tenant) dialect->tenant_schema = tenant->schemas[(*lowered)->source];
  Limits limits = request.policy.limits;
  if (request.exports) limits.max_result_bytes = longest_exported_value;
  Result<Statement> statement = write_statement(*lowered, *dialect, limits);
  if (!statement) return std::move(statement.error());
  return Compiled{*std::move(lowered), *std::move(statement),
                  request.page ? request.page->clock.value_or(request.now) : request.now};
}

}  // namespace querygate
