#pragma once

#include "engine/connection.hpp"
#include "tree/plan.hpp"

namespace querygate {

/// A driver's value in the one spelling that every engine shares. What does not fit its column's type, as can happen
/// where types are loose, is shown as it is stored.
Json present(const Cell& cell, const OutputColumn& column, const Zone& zone);
/// The JSON of the same value, where possible straight from the driver's bytes.
void append_presented(std::string& out, const Cell& cell, const OutputColumn& column, const Zone& zone);

}  // namespace querygate
