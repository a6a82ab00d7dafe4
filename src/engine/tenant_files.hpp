#pragma once

#include <filesystem>

#include "policy/settings.hpp"

// A file for each tenant. Its name starts at the folder that the URL names, or that holds the URL's file.
namespace querygate {

/// Where `source.tenant` would be. It says nothing of whether that may be opened.
std::filesystem::path tenant_file(const Source& source);

/// Whether the folder lists `source.tenant` under this very name. A link does not count, and nor does the URL's own
/// file.
bool has_tenant_file(const Source& source);

}  // namespace querygate
