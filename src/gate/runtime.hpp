#pragma once

#include "engine/pool.hpp"
#include "gate/audit_file.hpp"
#include "gate/fitted_policy.hpp"
#include "trace/exporter.hpp"
#include "vector/embeddings.hpp"

namespace querygate {

/// What all requests under one policy share, whichever tenant they are from. Each part is thread-safe.
struct Runtime {
  Runtime(std::shared_ptr<const Policy> policy, Hooks hooks, OpenConnections opened)
      : policy(std::move(policy)), hooks(std::move(hooks)), embeddings(*this->policy, this->hooks.embed) {
    for (const Source& source : this->policy->sources) pools.emplace_back(source, std::move(opened[source.name]));
    if (!this->policy->audit.file.empty()) audit.emplace(this->policy->audit, this->hooks.audit_stream);
    if (this->policy->tracing) exporter = std::make_shared<SpanExporter>(*this->policy->tracing);
  }

  /// An event is filled in only if something will read it.
  [[nodiscard]] bool is_watched() const { return audit || hooks.approve || hooks.observe; }

  std::shared_ptr<const Policy> policy;
  Hooks hooks;
  /// One for each source.
  std::deque<Pool> pools;
  std::optional<AuditFile> audit;
  Embeddings embeddings;
  /// Null without `tracing`.
  std::shared_ptr<SpanExporter> exporter;
};

}  // namespace querygate
