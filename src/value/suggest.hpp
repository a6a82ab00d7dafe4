#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace querygate {

/// Finds the candidate with the least Levenshtein distance over lowercased bytes, if that is at most half the input's
/// length, rounded up. The first candidate wins a tie.
class Suggester {
 public:
  explicit Suggester(std::string_view input);
  void offer(std::string_view candidate);
  /// False when nothing that starts with `prefix` can beat the best so far.
  [[nodiscard]] bool worth_extending(std::string_view prefix);
  [[nodiscard]] const std::string& best() const { return best_; }

 private:
  /// Leaves in `row_` the distance from `text` to each prefix of the input, and returns the least of them.
  std::size_t measure(std::string_view text);

  std::string input_;
  std::string best_;
  std::size_t to_beat_;
  std::vector<std::size_t> row_;
};

template <typename Range>
std::string suggest(std::string_view input, const Range& candidates) {
  Suggester suggester(input);
  for (const auto& candidate : candidates) suggester.offer(candidate);
  return suggester.best();
}

}  // namespace querygate
