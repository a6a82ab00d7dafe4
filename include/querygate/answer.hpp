#pragma once

#include <string>
#include <vector>

#include "querygate/json.hpp"

namespace querygate {

struct AnswerColumn {
  std::string name;
  /// One of the policy's type names; `string` for a period or a label.
  std::string type;
  std::string unit;
  std::string description;
  /// For an aggregate in a plan with relations: the resource whose rows it ranges over.
  std::string per;
  /// Its values name rows, as a primary or foreign key's do, so they are no figures.
  bool is_key = false;
};

enum class RowForm : std::uint8_t { objects, arrays };

/// The rows of a plan that ran. It holds no SQL and no timing, so all of it may go to the agent.
struct Answer {
  std::string resource;
  std::vector<AnswerColumn> columns;
  /// One value for each column, in select order.
  std::vector<Json::Array> rows;
  /// A further row exists, or a text was cut to fit the byte budget.
  bool truncated = false;
  /// Where the next page starts, if the plan can be continued.
  std::string next_cursor;
  std::string request_id;

  [[nodiscard]] std::string to_json(RowForm form = RowForm::objects) const;
  /// RFC 4180. Text that a spreadsheet would run as a formula gets a leading apostrophe.
  [[nodiscard]] std::string to_csv() const;
};

/// The statement that a plan compiles to. For the operator only.
struct Explanation {
  std::string sql;
  Json::Array bindings;
  /// What the source's `session` sets for this caller, by the setting's name. Null if it sets nothing.
  Json settings;

  [[nodiscard]] Json to_json() const;
};

}  // namespace querygate
