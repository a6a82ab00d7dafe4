#include "engine/source_catalog.hpp"

#include <fmt/core.h>

#include "value/text.hpp"

namespace querygate {
namespace {

/// An engine may compare names loosely, or cut them short. So only the tables that it gives under this very name count.
Result<Catalog> read_schema(Connection& connection, const std::string& schema, const std::vector<std::string>& tables) {
  auto catalog = connection.read_catalog(tables, schema);
  if (catalog) std::erase_if(catalog->tables, [&](const CatalogTable& table) { return table.schema.text() != schema; });
  return catalog;
}

void mark_as_callers(CatalogTable& table, const Identifier& callers) {
  const Identifier own = std::exchange(table.schema, callers);
  table.in_default_schema = true;
  for (Field& field : table.fields) {
    if (field.enum_schema == own) field.enum_schema = callers;
  }
  for (ForeignKey& key : table.foreign_keys) {
    if (key.target_schema == own.text()) key.target_schema = callers.text();
  }
}

}  // namespace

Result<Catalog> read_source_catalog(Connection& connection, const Source& source,
                                    const std::vector<std::string>& tables) {
  if (!source.is_per(PerCaller::Kind::schema)) return connection.read_catalog(tables, {});
  auto catalog = read_schema(connection, source.tenant, tables);
  if (!catalog || catalog->tables.empty()) return catalog;
  catalog->tenant_schema = catalog->tables[0].schema;
  const Identifier callers = Identifier::callers_schema(source.per_caller->pattern);
  for (CatalogTable& table : catalog->tables) mark_as_callers(table, callers);
  for (const std::string& schema : source.per_caller->shared) {
    auto shared = read_schema(connection, schema, tables);
    if (!shared) return shared;
    for (CatalogTable& table : shared->tables) catalog->tables.emplace_back(std::move(table)).in_default_schema = false;
  }
  return catalog;
}

Result<Catalog> read_policy_catalog(Connection& connection, const Source& source,
                                    const std::vector<std::string>& tables) {
  auto catalog = read_source_catalog(connection, source, tables);
  if (!catalog || !source.is_per(PerCaller::Kind::schema) || !catalog->tables.empty()) return catalog;
  return Error{.failure = Failure::invalid_policy,
               .message = fmt::format("per_caller.sample of the source {} leads to {}, in which this account sees no "
                                      "table. Name a tenant that exists.",
                                      quote(source.name), quote(source.tenant))};
}

}  // namespace querygate
