#pragma once

#include "engine/connection.hpp"
#include "engine/trino/address.hpp"

namespace querygate::trino {

/// Reads a type such as `decimal(18,4)` or `timestamp(3) with time zone`.
void set_trino_type(Field& field, std::string_view spelled);

/// Trino knows no keys, so the tables come without any.
Result<Catalog> read_trino_catalog(Connection& connection, const TrinoAddress& address,
                                   const std::vector<std::string>& tables, const std::string& schema);

/// Has Trino check the rights for writes to these tables. Nothing is run.
Result<WriteAccess> trino_write_access(Connection& connection, const TrinoAddress& address,
                                       const std::vector<const CatalogTable*>& tables);

}  // namespace querygate::trino
