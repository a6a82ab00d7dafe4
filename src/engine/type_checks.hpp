#pragma once

#include "engine/connection.hpp"

namespace querygate {

/// Fails if a column of `Statement::type_checks` is no longer of the kind that the catalog gave. The result has
/// `outputs` columns, and `native_at` gives the type that the server reports for one.
Status check_types(const Statement& statement, std::size_t outputs,
                   const std::function<Native(std::size_t)>& native_at);

}  // namespace querygate
