#include "export/csv.hpp"

#include <algorithm>

#include "value/number.hpp"
#include "value/text.hpp"

namespace querygate {
namespace {

/// Some spreadsheets split at a semicolon or a tab.
bool needs_quotes(char c) {
  return c <= ';' && (c == ',' || c == '"' || c == '\r' || c == '\n' || c == ';' || c == '\t');
}

void append_csv_text(std::string& out, std::string_view text) {
  const bool guarded = looks_like_formula(text) && !(text.starts_with('-') && Decimal::parse(text));
  // Quotes also tell an empty text from null.
  const bool quoted = text.empty() || std::ranges::any_of(text, needs_quotes);
  if (quoted) out += '"';
  if (guarded) out += '\'';
  for (std::size_t quote = text.find('"'); quote != std::string_view::npos; quote = text.find('"')) {
    out.append(text.substr(0, quote + 1)) += '"';
    text.remove_prefix(quote + 1);
  }
  out += text;
  if (quoted) out += '"';
}

}  // namespace

bool looks_like_formula(std::string_view text) {
  if (text.empty() || is_letter(text[0]) || is_digit(text[0])) return false;
  const std::string_view start = trim(text).substr(0, 1);
  return (!start.empty() && contains("=+-@", start)) || text.starts_with('\t') || text.starts_with('\r');
}

void append_csv_heading(std::string& out, const std::vector<AnswerColumn>& columns) {
  Json::Array names;
  for (const AnswerColumn& column : columns) names.emplace_back(column.name);
  append_csv_line(out, names);
}

void append_csv_line(std::string& out, const Json::Array& values) {
  for (const Json& value : values) {
    if (&value != values.data()) out += ',';
    if (value.is_string()) {
      append_csv_text(out, value.text());
    } else if (value.is_scalar()) {
      out += value.text();
    } else if (!value.is_null()) {
      append_csv_text(out, value.dump());
    }
  }
  // Readers skip a blank line, and the row would be lost.
  out += values.size() == 1 && values[0].is_null() ? "\"\"\r\n" : "\r\n";
}

}  // namespace querygate
