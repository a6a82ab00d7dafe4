#pragma once

#include "gate/rows.hpp"

namespace querygate {

/// Runs the statement of a `similar` plan, and gives `rows` the nearest ones, best first.
Status find_nearest(Connection& connection, const LoweredPlan& plan, Statement statement,
                    const std::vector<float>& sought, const Deadline& deadline, Rows& rows);

}  // namespace querygate
