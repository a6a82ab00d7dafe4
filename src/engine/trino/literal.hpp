#pragma once

#include "sql/statement.hpp"

namespace querygate::trino {

/// Trino has no bound parameters, so this is the one place where a value becomes SQL text. It puts a literal in place
/// of each `?N` outside quotes. A text's literal is printable ASCII, and holds a quote only as a doubled one.
/// Empty if a placeholder has no binding, or a text is not UTF-8.
std::optional<std::string> with_literals(const Statement& statement);

}  // namespace querygate::trino
