#pragma once

#include "engine/engine.hpp"
#include "functions/spelling.hpp"

namespace querygate::duckdb {

extern const Engine engine;
extern const FunctionSql function_sql;
std::unique_ptr<Dialect> make_dialect(const std::string& encoding);
Result<std::unique_ptr<Connection>> connect(const Source& source, const Deadline& deadline);

}  // namespace querygate::duckdb
