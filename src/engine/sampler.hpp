#pragma once

#include "engine/connection.hpp"
#include "policy/sample.hpp"

namespace querygate {

/// Samples the first and the last `rows` of each table, within a bounded time for each and for all. A table that
/// fails or is too slow gives no sample. `connection` must outlive the sampler, which opens it if it is null or has
/// ended.
TakeSample sampler(Source source, std::unique_ptr<Connection>& connection, std::int64_t rows);
/// The same for the matches of `rows` values.
SampleMatches match_sampler(Source source, std::unique_ptr<Connection>& connection, std::int64_t rows);

}  // namespace querygate
