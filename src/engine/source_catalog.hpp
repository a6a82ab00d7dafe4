#pragma once

#include "engine/connection.hpp"

namespace querygate {

/// The catalog as a policy reads it. With a schema for each tenant, it holds the shared schemas and `source.tenant`.
/// That one is then the default, and is named `Identifier::callers_schema`, so tenants whose tables are alike have
/// equal catalogs.
Result<Catalog> read_source_catalog(Connection& connection, const Source& source,
                                    const std::vector<std::string>& tables);

/// The same for the source of a policy that is loading. It fails if the sample's schema has no tables.
Result<Catalog> read_policy_catalog(Connection& connection, const Source& source,
                                    const std::vector<std::string>& tables);

}  // namespace querygate
