#pragma once

#include "querygate/answer.hpp"

// Rows and names hold text that others wrote. None of it may steer the operator's terminal.
namespace querygate {

[[nodiscard]] bool prints_to_terminal();

/// Writes lines to standard output: as they are into a file or a pipe, and with control characters as escapes on a
/// terminal.
void print_result(std::string_view lines);
/// Indented on a terminal, and on one line elsewhere.
void print_json(const Json& json);
/// Writes lines to standard error, with control characters as escapes.
void print_note(std::string_view lines);

[[nodiscard]] std::string to_table(const Answer& answer);

}  // namespace querygate
