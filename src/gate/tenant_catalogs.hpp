#pragma once

#include "gate/pipeline.hpp"

namespace querygate {

/// The catalogs of `opened`, with a tenant's own in place of the sample's. `names` has one for each source. A name that
/// is no tenant's gives `caller_incomplete`.
Result<Catalogs> read_tenant_catalogs(const Pipeline& opened, const std::vector<std::string>& names);

}  // namespace querygate
