#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace querygate {

/// The words and numbers of a name in any casing, lowercased.
std::vector<std::string> words_of(std::string_view name);
/// The words of a text without case and accents, with one space between them.
std::string plain_words(std::string_view text);
/// Whether two names or phrases have the same plain words, as `Net revenue` and `net_revenue` do.
bool same_words(std::string_view a, std::string_view b);

/// Finds the candidate with the least Levenshtein distance over lowercased bytes, if that is at most half the input's
/// length, rounded up. The first candidate wins a tie. A candidate that says something else is passed over, however
/// near: one with another word or number in the same place, or with a negation more or less.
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
  std::vector<std::string> words_;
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

/// The plan language's word for one of SQL or another language, such as `sort` for `order_by`. Empty if there is none.
std::string_view keyword_for(std::string_view foreign);

/// For a key, operator, function or direction of a plan.
template <typename Range>
std::string suggest_keyword(std::string_view input, const Range& keywords) {
  const std::string_view known = keyword_for(input);
  for (const auto& keyword : keywords) {
    if (keyword == known) return std::string(known);
  }
  return suggest(input, keywords);
}

}  // namespace querygate
