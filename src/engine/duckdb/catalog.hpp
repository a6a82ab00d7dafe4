#pragma once

#include "engine/connection.hpp"

namespace querygate::duckdb {

/// `faults` are the tables that exist and cannot be read, with the causes.
Result<Catalog> read_duckdb_catalog(Connection& connection, const std::map<std::string, std::string>& faults);

}  // namespace querygate::duckdb
