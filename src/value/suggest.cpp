#include "value/suggest.hpp"

#include <algorithm>
#include <numeric>

#include "value/text.hpp"

namespace querygate {

// An input too long to be a slip of any name gets no suggestion, which bounds the work.
Suggester::Suggester(std::string_view input)
    : input_(lower(input)), to_beat_(input.size() > 256 ? 0 : ((input.size() + 1) / 2) + 1) {}

std::size_t Suggester::measure(std::string_view text) {
  row_.resize(input_.size() + 1);
  std::iota(row_.begin(), row_.end(), 0);
  std::size_t least = 0;
  for (const char c : text) {
    std::size_t diagonal = row_[0]++;
    least = row_[0];
    for (std::size_t i = 1; i < row_.size(); ++i) {
      const std::size_t replaced = diagonal + (lower(c) == input_[i - 1] ? 0 : 1);
      diagonal = row_[i];
      row_[i] = std::min({replaced, row_[i] + 1, row_[i - 1] + 1});
      least = std::min(least, row_[i]);
    }
    if (least >= to_beat_) break;
  }
  return least;
}

void Suggester::offer(std::string_view candidate) {
  const std::size_t gap = std::max(candidate.size(), input_.size()) - std::min(candidate.size(), input_.size());
  if (gap >= to_beat_ || measure(candidate) >= to_beat_ || row_.back() >= to_beat_) return;
  to_beat_ = row_.back();
  best_ = candidate;
}

bool Suggester::worth_extending(std::string_view prefix) { return to_beat_ > 0 && measure(prefix) < to_beat_; }

}  // namespace querygate
