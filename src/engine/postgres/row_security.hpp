#pragma once

#include <map>

#include "engine/connection.hpp"

namespace querygate::postgres {

/// Works out what row security leaves this account of some tables and views, given by oid.
Status read_row_security(Connection& connection, const Session& session,
                         const std::map<std::string, CatalogTable*>& tables);

/// See `Connection::usual_session`.
Result<std::optional<UsualSession>> guess_session(Connection& connection);

}  // namespace querygate::postgres
