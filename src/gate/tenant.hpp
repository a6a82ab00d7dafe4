#pragma once

#include <atomic>

#include "policy/catalog.hpp"

namespace querygate {

/// Where one tenant's tables are. Each list has an entry for each source, which is empty if it does not apply there.
struct Tenant {
  /// Of its schema or database.
  std::vector<std::string> names;
  std::vector<Identifier> schemas;
  /// See `Pipeline::doubts_schema`.
  mutable std::atomic<bool> doubts_schema = false;
};

}  // namespace querygate
