#pragma once

#include "engine/connection.hpp"

namespace querygate {

/// Only checks the URL: Trino's protocol has no session to open.
Result<std::unique_ptr<Connection>> connect_trino(const Source& source, const Deadline& deadline);

}  // namespace querygate
