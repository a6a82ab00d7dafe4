#pragma once

#include "querygate/json.hpp"

namespace querygate {

/// The same value with its keys sorted and its numbers in one spelling, so that `==` compares meaning.
Json comparable(const Json& value);

}  // namespace querygate
