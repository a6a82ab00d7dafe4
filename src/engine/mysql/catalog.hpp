#pragma once

#include "engine/connection.hpp"

namespace querygate {

Result<Catalog> read_mysql_catalog(Connection& connection, EngineKind engine, const std::vector<std::string>& tables);
Result<WriteAccess> mysql_write_access(Connection& connection, const std::vector<const CatalogTable*>& tables);

}  // namespace querygate
