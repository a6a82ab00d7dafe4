#pragma once

#include "engine/connection.hpp"

namespace querygate::postgres {

/// Where the extensions are installed whose operators our statements use.
inline constexpr std::string_view schemas_with_operators = R"(
  SELECT DISTINCT n.nspname FROM pg_catalog.pg_extension e JOIN pg_catalog.pg_namespace n ON n.oid = e.extnamespace
  WHERE e.extname IN ('citext', 'vector'))";

Result<Catalog> read_postgres_catalog(Connection& connection, const Session& session,
                                      const std::vector<std::string>& tables, const std::string& schema);
Result<bool> may_be_tenants_schema(Connection& connection, const std::string& name);
Result<bool> may_be_tenants_database(Connection& connection, const std::string& name);
Result<std::optional<Indexes>> postgres_indexes(Connection& connection, const CatalogTable& table, std::int64_t rows);
Result<WriteAccess> postgres_write_access(Connection& connection, const Session& session,
                                          const std::vector<const CatalogTable*>& tables);

}  // namespace querygate::postgres
