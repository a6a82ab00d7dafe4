#pragma once

#include "engine/engine.hpp"
#include "functions/spelling.hpp"

namespace querygate::trino {

extern const Engine engine;
extern const FunctionSql function_sql;
std::unique_ptr<Dialect> make_dialect(const std::string& encoding);
/// Only checks the URL, since the protocol has no session to open.
Result<std::unique_ptr<Connection>> connect(const Source& source, const Deadline& deadline);

}  // namespace querygate::trino
