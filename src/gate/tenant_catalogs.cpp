#include "gate/tenant_catalogs.hpp"

#include <fmt/core.h>

#include "engine/source_catalog.hpp"
#include "engine/tenant_files.hpp"
#include "gate/runtime.hpp"
#include "value/text.hpp"

namespace querygate {
namespace {

/// A plan may have less, and a catalog can take longer than that to read.
constexpr std::chrono::milliseconds least_time_for_catalog{3000};

template <typename T, typename Ask>
Pool::Work asking(const Deadline& deadline, std::optional<T>& answer, Ask ask) {
  return [&deadline, &answer, ask](Connection& connection) -> Status {
    connection.catalog_deadline = deadline;
    Result<T> asked = ask(connection);
    connection.catalog_deadline.reset();
    if (!asked) return asked.error();
    answer = *std::move(asked);
    return Done{};
  };
}

/// The operator has said that the sample is a tenant, whatever its name.
Result<bool> may_be_tenant(const Source& source, Pool& pool, const Deadline& deadline) {
  const PerCaller& layout = *source.per_caller;
  if (source.tenant == layout.sample) return true;
  if (layout.is_reserved(source.tenant)) return false;
  if (source.engine->is_file) return has_tenant_file(source);
  std::optional<bool> may_be;
  const auto ask = [&](Connection& connection) { return connection.may_be_tenants(layout.kind, source.tenant); };
  const Status asked = pool.lend_any(deadline, asking(deadline, may_be, ask));
  return asked ? Result<bool>(may_be == true) : asked.error();
}

Status read_one(const Source& source, Pool& pool, const Deadline& deadline, SourceCatalog& into) {
  const auto unknown = [&](std::string_view why) {
    return unknown_tenant(
        fmt::format("{} is no tenant of the source {}: {}.", printable(quote(source.tenant)), quote(source.name), why));
  };
  const auto may_be = may_be_tenant(source, pool, deadline);
  if (!may_be) return may_be.error();
  if (!*may_be) return unknown("it does not exist, or is shared or the system's");
  std::optional<Catalog> catalog;
  const auto ask = [&](Connection& connection) { return read_source_catalog(connection, source, into.wanted); };
  if (Status read = pool.lend(source.tenant, deadline, asking(deadline, catalog, ask)); !read) return read;
  into.catalog = std::move(catalog).value_or(Catalog());
  return into.has_own_table() ? Status(Done{}) : unknown("this account sees none of the policy's tables there");
}

}  // namespace

Result<Catalogs> read_tenant_catalogs(const Pipeline& opened, const std::vector<std::string>& names) {
  const Policy& policy = opened.policy();
  const Deadline deadline =
      Deadline::in(std::max(std::chrono::milliseconds(policy.limits.timeout_ms), least_time_for_catalog));
  Catalogs catalogs;
  for (std::size_t i = 0; i < names.size(); ++i) {
    Source source = policy.sources[i];
    // A source that no resource names is a replica.
    const auto of_sample = opened.fitted()->catalogs.find(source.name);
    if (of_sample == opened.fitted()->catalogs.end()) continue;
    if (!source.per_caller) {
      catalogs.insert(*of_sample);
      continue;
    }
    source.tenant = names[i];
    SourceCatalog& own = catalogs[source.name] = {.wanted = of_sample->second.wanted};
    if (const Status read = read_one(source, opened.runtime().pools[i], deadline, own); !read) return read.error();
  }
  return catalogs;
}

}  // namespace querygate
