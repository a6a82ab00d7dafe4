#pragma once

#include "engine/connection.hpp"

// What each engine's folder offers to `connect`.
namespace querygate {

Result<std::unique_ptr<Connection>> connect_sqlite(const Source& source, const Deadline& deadline);
Result<std::unique_ptr<Connection>> connect_postgres(const Source& source, const Deadline& deadline);
Result<std::unique_ptr<Connection>> connect_mysql(const Source& source, const Deadline& deadline);

/// The statement passes a limit of the engine, which the agent can mend and the operator cannot.
Error too_large_for_engine(std::string cause);

}  // namespace querygate
