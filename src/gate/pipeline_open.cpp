#include <algorithm>
#include <map>
#include <set>

#include "bind/knowledge.hpp"
#include "bind/stored_plan.hpp"
#include "engine/pool.hpp"
#include "engine/registry.hpp"
#include "engine/sampler.hpp"
#include "gate/audit_file.hpp"
#include "gate/contained.hpp"
#include "value/text.hpp"
#include "vector/embeddings.hpp"

// What a pipeline holds for as long as it lives: policy, views, pools and audit file.
namespace querygate {
namespace {

constexpr std::chrono::seconds time_to_connect_at_load{10};
/// From each end of a table. Every command that loads a policy pays for them.
constexpr std::int64_t rows_to_sample = 100;

Status ping(Connection& connection, const Deadline& deadline) {
  return connection.query({"SELECT 1"}, deadline, [](std::span<const Cell>) { return true; });
}

/// Other tables come and go without concern to the policy.
std::vector<const CatalogTable*> tables_named(const Catalog& catalog, const std::vector<std::string>& names) {
  std::set<std::string> wanted;
  for (const std::string& name : names) wanted.insert(lower(name));
  std::vector<const CatalogTable*> found;
  for (const CatalogTable& table : catalog.tables) {
    if (wanted.contains(lower(table.name.text()))) found.push_back(&table);
  }
  return found;
}

}  // namespace

Result<std::shared_ptr<const Pipeline>> Pipeline::open(const Document& document, Hooks hooks, SchemaFit fit,
                                                       const Policy* earlier) {
  return contained([&]() -> Result<std::shared_ptr<const Pipeline>> {
    OpenConnections opened;
    Catalogs catalogs;
    const auto read_catalog = [&](const Source& source, const std::vector<std::string>& tables) -> Result<Catalog> {
      if (const auto known = catalogs.find(source.name); known != catalogs.end()) return known->second.second;
      auto connection = connect(source, Deadline::in(time_to_connect_at_load));
      if (!connection) return connection.error();
      auto catalog = (opened[source.name] = *std::move(connection))->read_catalog(tables);
      if (catalog) catalogs[source.name] = {tables, *catalog};
      return catalog;
    };
    const auto sampler_of = [&](const Source& source) { return sampler(source, opened[source.name], rows_to_sample); };
    const LoadServices services{source_from_url, read_catalog, check_term, check_tool, check_example, sampler_of};
    auto policy =
        fit == SchemaFit::whole ? load_policy(document, services) : load_what_fits(document, services, earlier);
    if (!policy) return policy.error();
    return std::make_shared<const Pipeline>(*std::move(policy), std::move(hooks), std::move(opened),
                                            std::move(catalogs));
  });
}

Pipeline::Pipeline(std::shared_ptr<const Policy> policy, Hooks hooks, OpenConnections opened, Catalogs catalogs)
    : policy_(std::move(policy)),
      hooks_(std::move(hooks)),
      views_(*policy_),
      audit_(policy_->audit.file.empty() ? nullptr : std::make_unique<AuditFile>(policy_->audit)),
      embeddings_(std::make_unique<Embeddings>(*policy_, hooks_.embed)),
      catalogs_(std::move(catalogs)) {
  for (const Source& source : policy_->sources)
    pools_.push_back(std::make_unique<Pool>(source, std::move(opened[source.name])));
}

Pipeline::~Pipeline() = default;

Result<std::shared_ptr<const View>> Pipeline::view(const Caller& caller) const {
  return contained([&]() -> Result<std::shared_ptr<const View>> { return views_.of(caller); });
}

Status Pipeline::ready(std::chrono::milliseconds timeout) const {
  const Deadline deadline = Deadline::in(timeout);
  const auto answers = [&](Connection& connection) { return ping(connection, deadline); };
  for (const auto& pool : pools_) {
    // A source whose every connection is at work is busy, and not down.
    if (pool->is_full()) continue;
    if (Status answered = pool->lend(deadline, answers); !answered) return answered;
  }
  return audit_ ? audit_->ready() : Done{};
}

void Pipeline::note_doubt(const Error& error) const {
  const auto may_be_new_label = [](const Issue& issue) {
    return issue.code == "value_not_in_enum" || issue.code == "value_type_mismatch";
  };
  if (error.failure == Failure::unavailable || !policy_->closed.empty() ||
      std::ranges::any_of(error.issues, may_be_new_label))
    doubts_schema_ = true;
}

bool Pipeline::schema_has_changed(const std::stop_token& stop) const {
  doubts_schema_ = false;
  bool changed = false;
  for (std::size_t i = 0; i < pools_.size() && !changed; ++i) {
    const auto known = catalogs_.find(policy_->sources[i].name);
    if (known == catalogs_.end()) continue;
    const Deadline deadline = Deadline::in(time_to_connect_at_load, stop);
    const auto compare = [&](Connection& connection) -> Status {
      // Unlike the reading of a catalog, this can be stopped, so a server that hangs does not hold up an exit.
      if (Status answered = ping(connection, deadline); !answered) return answered;
      const auto& [names, earlier] = known->second;
      const auto catalog = connection.read_catalog(names);
      if (!catalog) return catalog.error();
      changed = !std::ranges::equal(tables_named(earlier, names), tables_named(*catalog, names),
                                    [](const CatalogTable* one, const CatalogTable* other) { return *one == *other; });
      return Done{};
    };
    static_cast<void>(pools_[i]->lend(deadline, compare));
  }
  return changed;
}

}  // namespace querygate
