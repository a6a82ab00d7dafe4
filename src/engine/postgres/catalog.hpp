#pragma once

#include "engine/connection.hpp"

namespace querygate {

Result<Catalog> read_postgres_catalog(Connection& connection, const std::vector<std::string>& tables);
Result<WriteAccess> postgres_write_access(Connection& connection, const std::vector<const CatalogTable*>& tables);

}  // namespace querygate
