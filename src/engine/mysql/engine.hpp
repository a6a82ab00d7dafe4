#pragma once

#include "engine/engine.hpp"
#include "functions/spelling.hpp"

namespace querygate::mysql {

extern const Engine engine;
extern const Engine mariadb;
extern const FunctionSql function_sql;
extern const std::array<lowering::Pass, 6> rewrites;
extern const std::array<lowering::Pass, 3> mariadb_rewrites;
std::unique_ptr<Dialect> make_dialect(const std::string& encoding);
std::unique_ptr<Dialect> make_mariadb_dialect(const std::string& encoding);
Result<std::unique_ptr<Connection>> connect(const Source& source, const Deadline& deadline);

}  // namespace querygate::mysql
