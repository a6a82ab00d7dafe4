#pragma once

#include "engine/connection.hpp"
#include "gate/encoded_answer.hpp"
#include "lower/lower.hpp"

namespace querygate {

/// Collects an answer's rows within the row cap and the byte budget. The budget is for the rows as JSON objects.
class Rows {
 public:
  /// With a `form`, the cells of each row after the first go straight to its JSON.
  Rows(const LoweredPlan& plan, std::size_t max_bytes, std::optional<RowForm> form = {});

  /// False once a row was left out, when no more are wanted.
  bool add(std::span<const Cell> cells);
  bool add(Json::Array row);
  /// The values of the plan's first `count` columns.
  [[nodiscard]] Json::Array presented(std::span<const Cell> cells, std::size_t count) const;
  /// What a row's values take of the byte budget.
  [[nodiscard]] static std::size_t bytes_of(const Json::Array& row);
  [[nodiscard]] std::size_t max_bytes() const { return max_bytes_; }

  [[nodiscard]] bool has_more() const { return has_more_; }
  /// The sort keys of the last row. Empty if a cursor cannot carry them.
  [[nodiscard]] Json::Array last_keys() const;
  EncodedAnswer finish();

 private:
  /// The bytes that `cell` points to are gone. `text` has them.
  struct KeptCell {
    Cell cell;
    std::string text;
  };
  bool encode(std::span<const Cell> cells);
  void keep_keys(std::span<const Cell> cells);

  const LoweredPlan* plan_;
  std::size_t max_bytes_;
  /// What a row's names and punctuation take.
  std::size_t row_overhead_ = 2;
  std::size_t bytes_ = 1;
  EncodedAnswer answer_;
  /// Empty unless it encodes.
  std::vector<std::string> keys_;
  std::vector<KeptCell> last_keys_;
  bool has_more_ = false;
  bool was_cut_ = false;
};

}  // namespace querygate
