#pragma once

#include "engine/engine.hpp"
#include "functions/spelling.hpp"

namespace querygate::sqlite {

extern const Engine engine;
extern const FunctionSql function_sql;
extern const std::array<lowering::Pass, 1> rewrites;
std::unique_ptr<Dialect> make_dialect(const std::string& encoding);
Status create(const Source& source, const std::string& script);
Result<std::unique_ptr<Connection>> connect(const Source& source, const Deadline& deadline);

}  // namespace querygate::sqlite
