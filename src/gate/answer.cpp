#include "querygate/answer.hpp"

#include "export/csv.hpp"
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

}  // namespace

std::string Answer::to_json(RowForm form) const {
  const bool objects = form == RowForm::objects;
  std::string out;
  out.reserve(256 + (rows.size() * columns.size() * 24));
  out += "{\"resource\":";
  resource.empty() ? void(out += "null") : append_json_string(out, resource);
  out += ",\"columns\":{";
  std::vector<std::string> keys(columns.size());
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (i > 0) keys[i] = ",";
    append_json_string(keys[i], columns[i].name);
    keys[i] += ':';
    out += keys[i];
    append_metadata(out, columns[i]);
    if (!objects) keys[i].resize(i > 0 ? 1 : 0);
  }
  // Hosts cut a long reply at its end, so the rows come last.
  out.append("},\"row_count\":")
      .append(std::to_string(rows.size()))
      .append(",\"truncated\":")
      .append(truncated ? "true" : "false");
  if (!next_cursor.empty()) {
    out += ",\"next_cursor\":";
    append_json_string(out, next_cursor);
  }
  out += ",\"rows\":[";
  for (const Json::Array& row : rows) {
    if (&row != rows.data()) out += ',';
    out += objects ? '{' : '[';
    for (std::size_t i = 0; i < row.size() && i < keys.size(); ++i) {
      out += keys[i];
      row[i].append_to(out);
    }
    out += objects ? '}' : ']';
  }
  out += "]}";
  return out;
}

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
