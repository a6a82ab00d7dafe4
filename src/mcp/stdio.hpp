#pragma once

#include "querygate/toolset.hpp"

namespace querygate {

/// Serves one caller on standard input and output, a message a line. Tool calls run beside the reader, so that they
/// can be cancelled. Returns once the input has ended and every call is answered.
void serve_stdio(const Toolset& toolset, const Caller& caller, const RunOptions& options);

}  // namespace querygate
