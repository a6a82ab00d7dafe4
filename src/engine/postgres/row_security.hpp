#pragma once

#include <map>

#include "engine/connection.hpp"

namespace querygate::postgres {

/// Works out what row security leaves this account of some tables and views, given by oid.
Status read_row_security(Connection& connection, const std::map<std::string, CatalogTable*>& tables);

}  // namespace querygate::postgres
