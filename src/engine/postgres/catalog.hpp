#pragma once

#include "engine/connection.hpp"

namespace querygate::postgres {

/// Where the extensions are installed whose operators our statements use.
inline constexpr std::string_view schemas_with_operators = R"(
  SELECT DISTINCT n.nspname FROM pg_catalog.pg_extension e JOIN pg_catalog.pg_namespace n ON n.oid = e.extnamespace
  WHERE e.extname IN ('citext', 'vector'))";

Result<Catalog> read_postgres_catalog(Connection& connection, const std::vector<std::string>& tables);
Result<WriteAccess> postgres_write_access(Connection& connection, const std::vector<const CatalogTable*>& tables);

}  // namespace querygate::postgres
