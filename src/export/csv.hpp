#pragma once

#include "querygate/answer.hpp"

// RFC 4180. Text that a spreadsheet would run as a formula gets a leading apostrophe.
namespace querygate {

void append_csv_heading(std::string& out, const std::vector<AnswerColumn>& columns);
void append_csv_line(std::string& out, const Json::Array& values);

bool looks_like_formula(std::string_view text);

}  // namespace querygate
