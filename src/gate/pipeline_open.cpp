#include <map>

#include "bind/stored_plan.hpp"
#include "engine/pool.hpp"
#include "engine/sampler.hpp"
#include "gate/audit_file.hpp"
#include "gate/compiled.hpp"
#include "vector/embeddings.hpp"

// What a pipeline holds for as long as it lives: policy, views, pools and audit file.
namespace querygate {
namespace {

constexpr std::chrono::seconds time_to_connect_at_load{10};
/// From each end of a table. Every command that loads a policy pays for them.
constexpr std::int64_t rows_to_sample = 100;

}  // namespace

Result<std::shared_ptr<const Pipeline>> Pipeline::open(const Document& document, Hooks hooks) {
  return contained([&]() -> Result<std::shared_ptr<const Pipeline>> {
    OpenConnections opened;
    const auto read_catalog = [&](const Source& source, const std::vector<std::string>& tables) -> Result<Catalog> {
      auto connection = connect(source, Deadline::in(time_to_connect_at_load));
      if (!connection) return connection.error();
      return (opened[source.name] = *std::move(connection))->read_catalog(tables);
    };
    const auto sampler_of = [&](const Source& source) { return sampler(source, opened[source.name], rows_to_sample); };
    auto policy = load_policy(document, {read_catalog, check_term, check_tool, sampler_of});
    if (!policy) return policy.error();
    return std::make_shared<const Pipeline>(*std::move(policy), std::move(hooks), std::move(opened));
  });
}

Pipeline::Pipeline(std::shared_ptr<const Policy> policy, Hooks hooks, OpenConnections opened)
    : policy_(std::move(policy)),
      hooks_(std::move(hooks)),
      views_(*policy_),
      audit_(policy_->audit.file.empty() ? nullptr : std::make_unique<AuditFile>(policy_->audit)),
      embeddings_(std::make_unique<Embeddings>(*policy_, hooks_.embed)) {
  for (const Source& source : policy_->sources)
    pools_.push_back(std::make_unique<Pool>(source, std::move(opened[source.name])));
}

Pipeline::~Pipeline() = default;

Result<std::shared_ptr<const View>> Pipeline::view(const Caller& caller) const {
  return contained([&]() -> Result<std::shared_ptr<const View>> { return views_.of(caller); });
}

Status Pipeline::ready(std::chrono::milliseconds timeout) const {
  const Deadline deadline = Deadline::in(timeout);
  const auto ping = [&](Connection& connection) {
    return connection.query({"SELECT 1"}, deadline, [](std::span<const Cell>) { return true; });
  };
  for (const auto& pool : pools_) {
    // A source whose every connection is at work is busy, and not down.
    if (pool->is_full()) continue;
    if (Status answered = pool->lend(deadline, ping); !answered) return answered;
  }
  return audit_ ? audit_->ready() : Done{};
}

}  // namespace querygate
