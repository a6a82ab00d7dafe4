#include "gate/rows.hpp"

#include <algorithm>

#include "gate/present.hpp"
#include "sql/write.hpp"
#include "value/json_write.hpp"
#include "value/text.hpp"

namespace querygate {
namespace {

constexpr std::string_view cut_mark = "…[cut]";
/// Cutting anything shorter would save nothing, and would spoil dates and long numbers.
constexpr std::size_t shortest_cut = 48;
constexpr std::size_t max_key_bytes = 1024;

std::size_t value_bytes(const Json& value) {
  if (value.is_string()) return json_string_bytes(value.text());
  return value.is_scalar() ? value.text().size() : value.dump().size();
}

/// No more of a huge value is copied than shows that it cannot fit.
Cell telling_part(Cell cell, const OutputColumn& column, std::size_t max_bytes) {
  auto* blob = std::get_if<Blob>(&cell);
  auto* bytes = blob ? &blob->bytes : std::get_if<std::string_view>(&cell);
  if (bytes && bytes->size() > max_bytes)
    *bytes =
        bytes->substr(0, static_cast<std::size_t>(telling_bytes(column.type, static_cast<std::int64_t>(max_bytes))));
  return cell;
}

/// The start of the value as a text that, with its mark, takes `most` bytes of JSON.
Json cut_to(const Json& value, std::size_t most) {
  const std::string text = value.is_scalar() ? value.text() : value.dump();
  std::size_t length = 0;
  for (std::size_t bytes = 2 + cut_mark.size(); length < text.size() && bytes + json_bytes(text[length]) <= most;
       ++length) {
    bytes += json_bytes(text[length]);
  }
  return std::string(utf8_prefix(text, length)).append(cut_mark);
}

/// Cuts the longest values to one size, the largest with which the row fits. False if nothing could be cut.
bool cut_longest(Json::Array& row, std::size_t room) {
  std::vector<std::size_t> sizes;
  sizes.reserve(row.size());
  for (const Json& value : row) sizes.push_back(value_bytes(value));
  std::ranges::sort(sizes);
  std::size_t whole = 0;
  for (; whole + 1 < sizes.size() && sizes[whole] <= room / (sizes.size() - whole); ++whole) room -= sizes[whole];
  const std::size_t most = std::max(shortest_cut, room / (sizes.size() - whole));
  for (Json& value : row) {
    if (value_bytes(value) > most) value = cut_to(value, most);
  }
  return sizes.back() > most;
}

}  // namespace

Rows::Rows(const LoweredPlan& plan, std::size_t max_bytes, std::optional<RowForm> form)
    : plan_(&plan),
      max_bytes_(max_bytes),
      answer_{.start = {.resource = plan->resource}, .form = form.value_or(RowForm::objects)},
      last_keys_(plan->keys.size()) {
  answer_.start.columns.reserve(plan->columns.size());
  for (const OutputColumn& column : plan->columns) {
    answer_.start.columns.push_back(column.shown);
    row_overhead_ += column.shown.name.size() + 4;
  }
  if (form) keys_ = row_keys(answer_.start.columns, *form);
  form ? answer_.rest.reserve(2048) : answer_.start.rows.reserve(std::min<std::size_t>(plan->rows, 32));
}

Json::Array Rows::presented(std::span<const Cell> cells, std::size_t count) const {
  Json::Array row;
  row.reserve((*plan_)->columns.size());
  // A row of twice the budget will be cut in any case, and deeper than it is here.
  const std::size_t roomy = (2 * max_bytes_) + (64 * count);
  std::size_t read = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const OutputColumn& column = (*plan_)->columns[i];
    const Cell cell = telling_part(cells[i], column, max_bytes_);
    if (const auto* text = std::get_if<std::string_view>(&cell)) read += text->size();
    if (const auto* blob = std::get_if<Blob>(&cell)) read += blob->bytes.size();
    row.push_back(present(cell, column, (*plan_)->zone));
    if (read > 2 * roomy) {
      if (bytes_of(row) > roomy) cut_longest(row, roomy);
      read = 0;
    }
  }
  return row;
}

std::size_t Rows::bytes_of(const Json::Array& row) {
  std::size_t bytes = 0;
  for (const Json& value : row) bytes += value_bytes(value);
  return bytes;
}

bool Rows::add(std::span<const Cell> cells) {
  const std::size_t count = (*plan_)->columns.size();
  const bool is_wanted = answer_.row_count < (*plan_)->rows;
  // Only the first row is ever cut.
  if (is_wanted && !keys_.empty() && answer_.row_count > 0 ? !encode(cells.first(count))
                                                           : !add(is_wanted ? presented(cells, count) : Json::Array()))
    return false;
  keep_keys(cells.subspan(count));
  return true;
}

bool Rows::add(Json::Array row) {
  bytes_ += row_overhead_ + bytes_of(row);
  has_more_ = answer_.row_count >= (*plan_)->rows || (bytes_ > max_bytes_ && answer_.row_count > 0);
  if (has_more_) return false;
  if (bytes_ > max_bytes_) was_cut_ = cut_longest(row, max_bytes_ - std::min(max_bytes_, row_overhead_ + 1));
  answer_.start.rows.push_back(std::move(row));
  ++answer_.row_count;
  return true;
}

bool Rows::encode(std::span<const Cell> cells) {
  std::string& out = answer_.rest;
  const std::size_t start = out.size();
  const bool objects = answer_.form == RowForm::objects;
  (out += ',') += objects ? '{' : '[';
  bytes_ += row_overhead_;
  for (std::size_t i = 0; i < cells.size() && bytes_ <= max_bytes_; ++i) {
    const OutputColumn& column = (*plan_)->columns[i];
    const std::size_t before = (out += keys_[i]).size();
    append_presented(out, telling_part(cells[i], column, max_bytes_), column, (*plan_)->zone);
    bytes_ += out.size() - before;
  }
  out += objects ? '}' : ']';
  has_more_ = bytes_ > max_bytes_;
  has_more_ ? out.resize(start) : void(++answer_.row_count);
  return !has_more_;
}

// Any row may turn out to be the last, so its keys are only copied here.
void Rows::keep_keys(std::span<const Cell> cells) {
  for (std::size_t i = 0; i < last_keys_.size(); ++i) {
    KeptCell& kept = last_keys_[i];
    kept.cell = cells[i];
    if (const auto* text = std::get_if<std::string_view>(&cells[i])) kept.text = text->substr(0, max_key_bytes + 1);
  }
}

Json::Array Rows::last_keys() const {
  Json::Array keys;
  for (const auto& [cell, text] : last_keys_) {
    const OutputColumn& key = (*plan_)->keys[keys.size()];
    const bool is_text = std::holds_alternative<std::string_view>(cell);
    if (std::holds_alternative<Blob>(cell) || (is_text && (text.size() > max_key_bytes || !is_utf8(text)))) return {};
    // A long number must keep every digit, or the next page would start at a neighbour.
    keys.push_back(is_text && is_numeric(key.type) ? Json(text) : present(is_text ? Cell(text) : cell, key, Zone()));
  }
  return keys;
}

EncodedAnswer Rows::finish() {
  answer_.start.truncated = has_more_ || was_cut_;
  return std::move(answer_);
}

}  // namespace querygate
