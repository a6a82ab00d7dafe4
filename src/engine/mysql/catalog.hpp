#pragma once

#include "engine/mysql/session.hpp"

namespace querygate::mysql {

Result<Catalog> read_mysql_catalog(Connection& connection, const Capabilities& server,
                                   const std::vector<std::string>& tables, const std::string& schema);
/// MariaDB's JSON is a text with a check, which the catalog hides from an account that can only read. The description
/// of a prepared statement shows it to all.
Status mark_mariadb_json(MysqlSession& session, Catalog& catalog, const Deadline& deadline);
Result<WriteAccess> mysql_write_access(Connection& connection, const std::vector<const CatalogTable*>& tables);

}  // namespace querygate::mysql
