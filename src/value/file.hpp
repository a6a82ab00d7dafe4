#pragma once

#include <string>

#include "querygate/error.hpp"

namespace querygate {

/// Reads up to `most` bytes and one more, so that the caller can tell a file that is too large. `-` is standard input.
Result<std::string> read_file(const std::string& path, std::size_t most);

}  // namespace querygate
