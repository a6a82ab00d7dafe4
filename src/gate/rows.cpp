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

Rows::Rows(const LoweredPlan& plan, std::size_t max_bytes)
    : plan_(&plan), max_bytes_(max_bytes), last_keys_(plan->keys.size()) {
  rows_.reserve(std::min<std::size_t>(plan->rows, 32));
  for (const OutputColumn& column : plan->columns) row_overhead_ += column.shown.name.size() + 4;
}

Json::Array Rows::presented(std::span<const Cell> cells, std::size_t count) const {
  Json::Array row;
  row.reserve((*plan_)->columns.size());
  // A row of twice the budget will be cut in any case, and deeper than it is here.
  const std::size_t roomy = (2 * max_bytes_) + (64 * count);
  std::size_t read = 0;
  for (std::size_t i = 0; i < count; ++i) {
    // No more of a huge value is copied than shows that it cannot fit.
    Cell cell = cells[i];
    const OutputColumn& column = (*plan_)->columns[i];
    auto* blob = std::get_if<Blob>(&cell);
    if (auto* bytes = blob ? &blob->bytes : std::get_if<std::string_view>(&cell)) {
      *bytes =
          bytes->substr(0, static_cast<std::size_t>(telling_bytes(column.type, static_cast<std::int64_t>(max_bytes_))));
      read += bytes->size();
    }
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
  if (!add(rows_.size() < (*plan_)->rows ? presented(cells, count) : Json::Array())) return false;
  keep_keys(cells.subspan(count));
  return true;
}

bool Rows::add(Json::Array row) {
  bytes_ += row_overhead_ + bytes_of(row);
  has_more_ = rows_.size() >= (*plan_)->rows || (bytes_ > max_bytes_ && !rows_.empty());
  if (has_more_) return false;
  if (bytes_ > max_bytes_) was_cut_ = cut_longest(row, max_bytes_ - std::min(max_bytes_, row_overhead_ + 1));
  rows_.push_back(std::move(row));
  return true;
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

Answer Rows::finish() {
  Answer answer{.resource = (*plan_)->resource, .rows = std::move(rows_), .truncated = has_more_ || was_cut_};
  answer.columns.reserve((*plan_)->columns.size());
  for (const OutputColumn& column : (*plan_)->columns) answer.columns.push_back(column.shown);
  return answer;
}

}  // namespace querygate
