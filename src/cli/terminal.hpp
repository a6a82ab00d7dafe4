#pragma once

#include "querygate/answer.hpp"

// Output for the operator. Rows and names hold untrusted text, so control characters must not reach a terminal.
namespace querygate::cli {

[[nodiscard]] bool prints_to_terminal();

/// Shown as colour on a terminal, unless `NO_COLOR` is set or `TERM` is `dumb`.
enum class Tone : std::uint8_t { plain, strong, good, warning, bad };

struct Toned {
  std::string_view text;
  Tone tone = Tone::plain;
};

/// Writes lines to standard output: as they are into a file or a pipe, and with control characters as escapes on a
/// terminal.
void print_result(std::string_view lines);
void print_result(std::initializer_list<Toned> parts);
/// Indented on a terminal, and on one line elsewhere.
void print_json(const Json& json);
/// Writes lines to standard error, with control characters as escapes.
void print_note(std::string_view lines);
void print_note(std::initializer_list<Toned> parts);

[[nodiscard]] std::string to_table(const Answer& answer);

}  // namespace querygate::cli
