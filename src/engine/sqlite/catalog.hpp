#pragma once

#include "engine/connection.hpp"

namespace querygate::sqlite {

/// How the table declares the column now. `unknown` if it does not.
Native sqlite_native_of(Connection& connection, const Identifier& table, const Identifier& column);
Result<Catalog> read_sqlite_catalog(Connection& connection, const std::vector<std::string>& tables);

}  // namespace querygate::sqlite
