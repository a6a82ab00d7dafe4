#include "gate/nearest.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "value/number.hpp"
#include "value/unit_vector.hpp"

namespace querygate {
namespace {

/// Keeps one row more than the plan delivers, to know whether there are more.
class Ranking {
 public:
  Ranking(const LoweredPlan& plan, const std::vector<float>& sought, Rows& rows)
      : plan_(plan), sought_(sought), rows_(rows) {}

  Status run(Connection& connection, const Statement& statement, const Deadline& deadline) {
    best_.clear();
    seen_ = 0;
    bytes_ = 0;
    const Status status =
        connection.query(statement, deadline, [&](std::span<const Cell> cells) { return consider(cells); });
    return refusal_ ? *refusal_ : status;
  }

  [[nodiscard]] bool is_full() const {
    return best_.size() > plan_->rows || (best_.size() > 1 && bytes_ > rows_.max_bytes());
  }

  void deliver() {
    for (auto& [distance, row] : best_) {
      // Engines agree to about this many digits, since vectors are float32.
      const double similarity = std::round(std::clamp(1 - distance, -1.0, 1.0) * 1e6) / 1e6;
      row.emplace_back(similarity);
      if (similarity < plan_->similarity->at_least || !rows_.add(std::move(row))) return;
    }
  }

 private:
  [[nodiscard]] Result<double, std::string> distance_in(const Cell& cell) const {
    const auto* text = std::get_if<std::string_view>(&cell);
    if (const auto* blob = std::get_if<Blob>(&cell)) return sought_.distance_to_bytes(blob->bytes);
    if (text && plan_->similarity->ranked_by_gate) return sought_.distance_to_text(*text);
    if (text) return parse_real(*text).value_or(std::nan(""));
    return std::holds_alternative<double>(cell) ? std::get<double>(cell) : std::nan("");
  }

  bool consider(std::span<const Cell> cells) {
    if (plan_->similarity->ranked_by_gate && ++seen_ >= plan_->select.limit) {
      refusal_ = {.failure = Failure::too_costly,
                  .message = "Too many rows to search by meaning. Narrow them with filters."};
      return false;
    }
    const auto distance = distance_in(cells[plan_->columns.size() - 1]);
    if (!distance) {
      refusal_ = source_failure(distance.error());
      return false;
    }
    if (std::isnan(*distance) || (is_full() && *distance >= best_.rbegin()->first)) return true;
    bytes_ += Rows::bytes_of(best_.emplace(*distance, rows_.presented(cells, plan_->columns.size() - 1))->second);
    drop_needless_rows();
    return true;
  }

  /// The farthest row is needless if the others already hold more rows or bytes than an answer can.
  void drop_needless_rows() {
    while (best_.size() > 2 || best_.size() > plan_->rows + 1) {
      const auto farthest = std::prev(best_.end());
      const std::size_t others = bytes_ - Rows::bytes_of(farthest->second);
      if (best_.size() <= plan_->rows + 1 && others <= rows_.max_bytes()) return;
      bytes_ = others;
      best_.erase(farthest);
    }
  }

  const LoweredPlan& plan_;
  UnitVector sought_;
  Rows& rows_;
  std::multimap<double, Json::Array> best_;
  std::size_t bytes_ = 0;
  std::int64_t seen_ = 0;
  std::optional<Error> refusal_;
};

}  // namespace

Status find_nearest(Connection& connection, const LoweredPlan& plan, Statement statement,
                    const std::vector<float>& sought, const Deadline& deadline, Rows& rows) {
  Ranking ranking(plan, sought, rows);
  Status status = ranking.run(connection, statement, deadline);
  // An approximate index gives up after so many candidates, and may have missed the caller's rows.
  if (status && !ranking.is_full() && plan->engine->has_approximate_search && !plan->similarity->ranked_by_gate) {
    statement.exact_search = true;
    status = ranking.run(connection, statement, deadline);
  }
  if (status) ranking.deliver();
  return status;
}

}  // namespace querygate
