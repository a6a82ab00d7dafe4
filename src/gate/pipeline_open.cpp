#include <algorithm>

#include "engine/source_catalog.hpp"
#include "gate/contained.hpp"
#include "gate/pipeline.hpp"
#include "gate/runtime.hpp"

// What a pipeline does apart from running plans.
namespace querygate {
namespace {

Status ping(Connection& connection, const Deadline& deadline) {
  return connection.query({"SELECT 1"}, deadline, [](std::span<const Cell>) { return true; });
}

Result<std::shared_ptr<const Tenant>> no_tenant_yet(const Policy& policy) {
  if (!policy.has_tenants()) return std::shared_ptr<const Tenant>();
  return source_failure("A request reached the sample's pipeline, in place of its own tenant's.");
}

}  // namespace

Result<std::shared_ptr<const Pipeline>> Pipeline::open(const Document& document, Hooks hooks, SchemaFit fit,
                                                       const Pipeline* earlier) {
  return contained([&]() -> Result<std::shared_ptr<const Pipeline>> {
    FittedPolicy::Sources sources;
    // The sample may be gone by now, so its catalog is read only once.
    if (earlier) sources.catalogs = earlier->fitted_->catalogs;
    std::erase_if(sources.catalogs,
                  [&](const auto& entry) { return !find_named(earlier->policy().sources, entry.first)->per_caller; });
    auto fitted = FittedPolicy::load(document, fit, earlier ? &earlier->policy() : nullptr, sources);
    if (!fitted) return fitted.error();
    return std::make_shared<const Pipeline>(*std::move(fitted), std::move(hooks), std::move(sources.connections));
  });
}

Pipeline::Pipeline(std::shared_ptr<const FittedPolicy> fitted, Hooks hooks, OpenConnections opened)
    : fitted_(std::move(fitted)),
      runtime_(std::make_shared<Runtime>(fitted_->policy, std::move(hooks), std::move(opened))),
      tenant_(no_tenant_yet(policy())) {}

Pipeline::Pipeline(const Pipeline& opened, std::shared_ptr<const FittedPolicy> fitted,
                   Result<std::shared_ptr<const Tenant>> tenant)
    : fitted_(std::move(fitted)), runtime_(opened.runtime_), tenant_(std::move(tenant)) {}

Result<std::shared_ptr<const View>> Pipeline::view(const Caller& caller) const {
  if (!tenant_) return tenant_.error();
  return contained([&]() -> Result<std::shared_ptr<const View>> { return fitted_->views.of(caller); });
}

Span Pipeline::start_span(const RunOptions& options, std::string_view name, Span::Kind kind) const {
  return options.span ? Span() : Span(runtime_->exporter, options.traceparent, name, kind);
}

Status Pipeline::ready(std::chrono::milliseconds timeout) const {
  const Deadline deadline = Deadline::in(timeout);
  const auto answers = [&](Connection& connection) { return ping(connection, deadline); };
  for (std::size_t i = 0; i < runtime_->pools.size(); ++i) {
    const Source& source = policy().sources[i];
    // A source whose every connection is at work is busy, and not down. Tenants' files come and go.
    if (runtime_->pools[i].is_full() || (source.per_caller && source.engine->is_file)) continue;
    if (Status answered = runtime_->pools[i].lend_any(deadline, answers); !answered) return answered;
  }
  return runtime_->audit ? runtime_->audit->ready() : Done{};
}

void Pipeline::note_doubt(const Error& error) const {
  const auto may_be_new_label = [](const Issue& issue) {
    return issue.code == "value_not_in_enum" || issue.code == "value_type_mismatch";
  };
  if (error.failure == Failure::unavailable || !policy().closed.empty() ||
      std::ranges::any_of(error.issues, may_be_new_label))
    (tenant() ? tenant()->doubts_schema : doubts_schema_) = true;
}

bool Pipeline::schema_has_changed(const std::stop_token& stop) const {
  doubts_schema_ = false;
  bool changed = false;
  for (std::size_t i = 0; i < runtime_->pools.size() && !changed; ++i) {
    const Source& source = policy().sources[i];
    const auto known = fitted_->catalogs.find(source.name);
    if (known == fitted_->catalogs.end() || source.per_caller) continue;
    const Deadline deadline = Deadline::in(time_to_connect_at_load, stop);
    const auto compare = [&](Connection& connection) -> Status {
      // Unlike the reading of a catalog, this can be stopped, so a server that hangs does not hold up an exit.
      if (Status answered = ping(connection, deadline); !answered) return answered;
      const auto catalog = read_source_catalog(connection, source, known->second.wanted);
      if (!catalog) return catalog.error();
      changed = !known->second.agrees_with(*catalog);
      return Done{};
    };
    static_cast<void>(runtime_->pools[i].lend({}, deadline, compare));
  }
  return changed;
}

}  // namespace querygate
