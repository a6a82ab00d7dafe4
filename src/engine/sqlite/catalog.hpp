#pragma once

#include "engine/connection.hpp"

namespace querygate {

Result<Catalog> read_sqlite_catalog(Connection& connection, const std::vector<std::string>& tables);

}  // namespace querygate
