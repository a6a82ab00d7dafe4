#include "value/likeness.hpp"

#include <algorithm>
#include <numeric>

#include "value/suggest.hpp"
#include "value/text.hpp"

namespace querygate {
namespace {

/// Longer texts are compared by their starts.
constexpr std::size_t compared_bytes = 120;

/// The edits from one to the other, where swapping two neighbours is one.
std::size_t edits_between(std::string_view a, std::string_view b) {
  std::vector<std::size_t> before(b.size() + 1);
  std::vector<std::size_t> last(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    std::swap(before, last);
    std::swap(last, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) row[j] = std::min(row[j], before[j - 2] + 1);
    }
  }
  return row.back();
}

/// Zero past one edit in four letters. Other digits are another number.
double spelling_likeness(std::string_view a, std::string_view b) {
  if (a == b) return 1;
  const std::size_t longest = std::max(a.size(), b.size());
  if (longest - std::min(a.size(), b.size()) > longest / 4 || std::ranges::all_of(a, is_digit)) return 0;
  const std::size_t edits = edits_between(a, b);
  return edits > longest / 4 ? 0 : 1 - (static_cast<double>(edits) / static_cast<double>(longest));
}

/// `USA` and `US` for `united states`.
bool abbreviates(std::string_view letters, const std::vector<std::string_view>& words) {
  std::string initials;
  for (const std::string_view word : words) {
    if (word != "of" && word != "and" && word != "the") initials += word.substr(0, 1);
  }
  return initials.size() > 1 && letters.size() > 1 && letters.size() <= initials.size() + 1 &&
         (letters.starts_with(initials) || initials.starts_with(letters));
}

}  // namespace

double likeness(std::string_view sought, std::string_view value) {
  const std::string ours = plain_words(utf8_prefix(sought, compared_bytes));
  const std::string theirs = plain_words(utf8_prefix(value, compared_bytes));
  if (ours.empty() || theirs.empty()) return trim(sought) == trim(value) ? 1 : 0;
  const auto our_words = split(ours, ' ');
  const auto their_words = split(theirs, ' ');
  const std::string a = join(our_words, "");
  const std::string b = join(their_words, "");
  double best = spelling_likeness(a, b);
  const double share =
      static_cast<double>(std::min(a.size(), b.size())) / static_cast<double>(std::max(a.size(), b.size()));
  if ((a.size() > 2 && contains(b, a)) || (b.size() > 2 && contains(a, b))) best = std::max(best, 0.5 + (share / 4));
  if (abbreviates(a, their_words) || abbreviates(b, our_words)) best = std::max(best, 0.7);
  if (a.size() > 1 && b.size() > 1 && (a.starts_with(b) || b.starts_with(a))) best = std::max(best, 0.4 + (share / 4));
  double shared = 0;
  for (const std::string_view word : our_words) {
    double nearest = 0;
    for (const std::string_view other : their_words) nearest = std::max(nearest, spelling_likeness(word, other));
    shared += nearest;
  }
  return std::max(
      best, 0.8 * 2 * shared / static_cast<double>(our_words.size() + std::max(our_words.size(), their_words.size())));
}

}  // namespace querygate
