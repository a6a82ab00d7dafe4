#include "querygate/answer.hpp"

#include "export/csv.hpp"
#include "gate/encoded_answer.hpp"
#include "value/json_write.hpp"

namespace querygate {
namespace {

void append_metadata(std::string& out, const AnswerColumn& column) {
  out += '{';
  for (const auto& [key, text] : {std::pair{"\"type\":", &column.type},
                                  {"\"unit\":", &column.unit},
                                  {"\"description\":", &column.description},
                                  {"\"per\":", &column.per}}) {
    if (text->empty()) continue;
    out.append(out.back() == '{' ? "" : ",").append(key);
    append_json_string(out, *text);
  }
  out += '}';
}

std::string json_of(const Answer& answer, RowForm form, std::size_t row_count, std::string_view rest) {
  std::string out;
  out.reserve(512 + (answer.rows.size() * answer.columns.size() * 24) + rest.size());
  out += "{\"resource\":";
  answer.resource.empty() ? void(out += "null") : append_json_string(out, answer.resource);
  out += ",\"columns\":{";
  for (const AnswerColumn& column : answer.columns) {
    if (&column != answer.columns.data()) out += ',';
    append_json_string(out, column.name);
    out += ':';
    append_metadata(out, column);
  }
  // Hosts cut a long reply at its end, so the rows come last.
  out.append("},\"row_count\":")
      .append(std::to_string(row_count))
      .append(",\"truncated\":")
      .append(answer.truncated ? "true" : "false");
  if (!answer.next_cursor.empty()) {
    out += ",\"next_cursor\":";
    append_json_string(out, answer.next_cursor);
  }
  out += ",\"rows\":[";
  const std::vector<std::string> keys = row_keys(answer.columns, form);
  for (const Json::Array& row : answer.rows) {
    if (&row != answer.rows.data()) out += ',';
    out += form == RowForm::objects ? '{' : '[';
    for (std::size_t i = 0; i < row.size() && i < keys.size(); ++i) {
      out += keys[i];
      row[i].append_to(out);
    }
    out += form == RowForm::objects ? '}' : ']';
  }
  out.append(rest).append("]}");
  return out;
}

}  // namespace

std::vector<std::string> row_keys(const std::vector<AnswerColumn>& columns, RowForm form) {
  std::vector<std::string> keys(columns.size());
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (i > 0) keys[i] = ",";
    if (form == RowForm::arrays) continue;
    append_json_string(keys[i], columns[i].name);
    keys[i] += ':';
  }
  return keys;
}

std::string Answer::to_json(RowForm form) const { return json_of(*this, form, rows.size(), {}); }

std::string EncodedAnswer::to_json() const { return json_of(start, form, row_count, rest); }

std::string Answer::to_csv() const {
  std::string out;
  append_csv_heading(out, columns);
  for (const Json::Array& row : rows) append_csv_line(out, row);
  return out;
}

Json Explanation::to_json() const {
  Json explained = Json::object({{"sql", sql}, {"bindings", bindings}});
  return settings.is_null() ? explained : explained.set("settings", settings);
}

}  // namespace querygate
