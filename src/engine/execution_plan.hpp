#pragma once

#include "engine/connection.hpp"

namespace querygate {

/// The lines in which the database tells how it ran the statement.
Result<std::vector<std::string>> execution_plan(Connection& connection, Statement statement, const Deadline& deadline);

}  // namespace querygate
