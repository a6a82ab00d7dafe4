#include "engine/execution_plan.hpp"

#include "engine/catalog_rows.hpp"
#include "value/text.hpp"

namespace querygate {

Result<std::vector<std::string>> execution_plan(Connection& connection, Statement statement, const Deadline& deadline) {
  statement.sql.insert(0, connection.analyzing_prefix());
  statement.type_checks.clear();
  statement.width = 1;
  statement.asks_for_plan = true;
  std::vector<std::string> lines;
  const Status ran = for_each_row(connection, statement, deadline, [&](TextRow& row) {
    for (const std::string_view line : split(row.back(), '\n')) {
      if (!trim(line).empty()) lines.push_back(repair_utf8(line));
    }
  });
  if (!ran) return ran.error();
  return lines;
}

}  // namespace querygate
