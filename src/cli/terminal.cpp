#include "cli/terminal.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "value/text.hpp"

namespace querygate::cli {
namespace {

/// Beside control characters, this escapes the marks that reverse the direction of what follows them.
std::string escape_controls(std::string_view text) {
  constexpr auto marks =
      std::to_array<unsigned>({0x202A, 0x202B, 0x202C, 0x202D, 0x202E, 0x2066, 0x2067, 0x2068, 0x2069});
  std::string out = printable(repair_utf8(text));
  for (const unsigned mark : marks) {
    const std::string bytes{'\xE2', static_cast<char>(0x80U | ((mark >> 6U) & 0x3FU)),
                            static_cast<char>(0x80U | (mark & 0x3FU))};
    std::string escaped;
    std::size_t copied = 0;
    for (std::size_t at = out.find(bytes); at != std::string::npos; at = out.find(bytes, copied)) {
      escaped += fmt::format("{}\\u{:04x}", std::string_view(out).substr(copied, at - copied), mark);
      copied = at + bytes.size();
    }
    out.replace(0, copied, escaped);
  }
  return out;
}

bool takes_colour(std::FILE* stream) {
  const auto setting = [](const char* name) {
    const char* value = std::getenv(name);
    return std::string_view(value ? value : "");
  };
  return setting("NO_COLOR").empty() && setting("TERM") != "dumb" && isatty(fileno(stream)) == 1;
}

std::string escape_lines(std::string_view text) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, '\n'))
    lines.push_back(escape_controls(line.substr(0, line.size() - (line.ends_with('\r') ? 1 : 0))));
  return join(lines, "\n");
}

void write_lines(std::FILE* stream, std::initializer_list<Toned> parts, bool escape) {
  constexpr auto colours = std::to_array<std::string_view>({"", "1", "32", "33", "1;31"});
  std::string out;
  for (const auto& [text, tone] : parts) {
    const bool coloured = tone != Tone::plain && takes_colour(stream);
    if (coloured) out += fmt::format("\x1b[{}m", colours.at(static_cast<std::size_t>(tone)));
    escape ? out.append(escape_lines(text)) : out.append(text);
    if (coloured) out += "\x1b[0m";
  }
  if (!out.ends_with('\n')) out += '\n';
  // `main` looks at the stream's error flag before it exits.
  static_cast<void>(std::fwrite(out.data(), 1, out.size(), stream));
}

/// fmt pads by display width, so the padding that it adds tells the width.
std::size_t display_width(const std::string& text) {
  const std::size_t room = 2 * text.size() + 1;
  return room - (fmt::formatted_size("{:<{}}", text, room) - text.size());
}

std::string table_cell(const Json& value) {
  return value.is_null() ? "NULL" : escape_controls(value.is_scalar() ? value.text() : value.dump());
}

}  // namespace

bool prints_to_terminal() { return isatty(STDOUT_FILENO) == 1; }
void print_result(std::string_view lines) { print_result({Toned{lines}}); }
void print_result(std::initializer_list<Toned> parts) { write_lines(stdout, parts, prints_to_terminal()); }
void print_json(const Json& json) { print_result(json.dump(prints_to_terminal())); }
void print_note(std::string_view lines) { print_note({Toned{lines}}); }
void print_note(std::initializer_list<Toned> parts) { write_lines(stderr, parts, true); }

std::string to_table(const Answer& answer) {
  // One long text should not pad every other row.
  constexpr std::size_t widest_padding = 60;
  std::vector<std::vector<std::string>> lines(2);
  for (const AnswerColumn& column : answer.columns) lines[0].push_back(escape_controls(column.name));
  for (const Json::Array& row : answer.rows)
    std::ranges::transform(row, std::back_inserter(lines.emplace_back()), table_cell);

  std::vector<std::size_t> widths(answer.columns.size(), 1);
  for (const auto& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i)
      widths[i] = std::clamp(display_width(line[i]), widths[i], widest_padding);
  }
  for (const std::size_t width : widths) lines[1].emplace_back(width, '-');

  std::string out;
  for (auto& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i) {
      if (answer.columns[i].type == "integer" || answer.columns[i].type == "number") {
        line[i] = fmt::format("{:>{}}", line[i], widths[i]);
      } else if (i + 1 < line.size()) {
        line[i] = fmt::format("{:<{}}", line[i], widths[i]);
      }
    }
    out += join(line, "  ") + '\n';
  }
  return out + fmt::format("({} row{}{})\n", answer.rows.size(), answer.rows.size() == 1 ? "" : "s",
                           answer.truncated ? ", truncated" : "");
}

}  // namespace querygate::cli
