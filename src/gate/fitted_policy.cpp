#include "gate/fitted_policy.hpp"

#include <algorithm>

#include "bind/bind.hpp"
#include "bind/knowledge.hpp"
#include "bind/stored_plan.hpp"
#include "engine/registry.hpp"
#include "engine/sampler.hpp"
#include "engine/source_catalog.hpp"
#include "value/text.hpp"

namespace querygate {
namespace {

/// From each end of a table. Every command that loads a policy pays for them.
constexpr std::int64_t rows_to_sample = 100;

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

bool SourceCatalog::agrees_with(const Catalog& other) const {
  return catalog.encoding == other.encoding &&
         std::ranges::equal(tables_named(catalog, wanted), tables_named(other, wanted),
                            [](const CatalogTable* one, const CatalogTable* two) { return *one == *two; });
}

bool SourceCatalog::has_own_table() const {
  const bool has_shared = !catalog.tenant_schema.text().empty();
  return std::ranges::any_of(tables_named(catalog, wanted),
                             [&](const CatalogTable* table) { return !has_shared || table->schema.is_callers(); });
}

Result<std::shared_ptr<const FittedPolicy>> FittedPolicy::load(const Document& document, SchemaFit fit,
                                                               const Policy* earlier, Sources& sources) {
  const auto read_catalog = [&](const Source& source, const std::vector<std::string>& tables) -> Result<Catalog> {
    if (const auto known = sources.catalogs.find(source.name); known != sources.catalogs.end())
      return known->second.catalog;
    auto connection = connect(source, Deadline::in(time_to_connect_at_load));
    if (!connection) return connection.error();
    auto catalog = read_policy_catalog(*(sources.connections[source.name] = *std::move(connection)), source, tables);
    if (catalog) sources.catalogs[source.name] = {tables, *catalog};
    return catalog;
  };
  const auto sampler_of = [&](Source source) {
    if (const auto own = sources.tenants.find(source.name); own != sources.tenants.end()) source.tenant = own->second;
    return sampler(source, sources.connections[source.name], rows_to_sample);
  };
  const LoadServices services{source_from_url, read_catalog, check_term, check_tool, check_example, sampler_of};
  auto policy = fit == SchemaFit::whole ? load_policy(document, services) : load_what_fits(document, services, earlier);
  if (!policy) return policy.error();
  return std::make_shared<const FittedPolicy>(*std::move(policy), std::move(sources.catalogs));
}

}  // namespace querygate
