#pragma once

#include "querygate/answer.hpp"

namespace querygate {

/// An answer for whoever needs only its JSON.
struct EncodedAnswer {
  /// It has the first rows, and at least one if there is any.
  Answer start;
  /// The rest, each after a comma.
  std::string rest;
  std::size_t row_count = 0;
  RowForm form = RowForm::objects;

  /// What `Answer::to_json` would give for all the rows.
  [[nodiscard]] std::string to_json() const;
};

/// What stands before each value of a row.
std::vector<std::string> row_keys(const std::vector<AnswerColumn>& columns, RowForm form);

}  // namespace querygate
