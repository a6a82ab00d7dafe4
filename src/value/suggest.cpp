#include "value/suggest.hpp"

#include <algorithm>
#include <numeric>

#include <array>
#include "value/letters.hpp"
#include "value/text.hpp"

namespace querygate {

namespace {

using Words = std::vector<std::string>;

/// Insertions, deletions, replacements and swaps of neighbours, counted up to `most` + 1.
std::size_t edits(std::string_view a, std::string_view b, std::size_t most) {
  while (!a.empty() && !b.empty() && a[0] == b[0]) {
    a.remove_prefix(1);
    b.remove_prefix(1);
  }
  if (a.empty() || b.empty()) return std::min(a.size() + b.size(), most + 1);
  if (most == 0) return 1;
  const bool swapped = a.size() > 1 && b.size() > 1 && a[0] == b[1] && a[1] == b[0];
  return 1 + std::min({edits(a.substr(1), b, most - 1), edits(a, b.substr(1), most - 1),
                       edits(a.substr(swapped ? 2 : 1), b.substr(swapped ? 2 : 1), most - 1)});
}

/// A slip seldom takes the first letter, and opposites often differ just there: `gte` and `lte`, `import` and `export`.
bool is_slip(std::string_view a, std::string_view b) {
  if (a == b) return true;
  const auto digits = [](std::string_view text) {
    std::string found;
    std::ranges::copy_if(text, std::back_inserter(found), is_digit);
    return found;
  };
  const std::size_t shorter = std::min(a.size(), b.size());
  const std::size_t longer = std::max(a.size(), b.size());
  if (shorter == 0 || digits(a) != digits(b)) return false;
  const std::size_t most =
      (a[0] == b[0] ? 1U : 0U) + (shorter >= 5 || (shorter == 4 && longer == 5 && a[0] == b[0]) ? 1U : 0U);
  return edits(a, b, most) <= most;
}

bool is_same_word(std::string_view a, std::string_view b) {
  const bool shortened = std::min(a.size(), b.size()) >= 3 && is_letter(a[0]) && (a.starts_with(b) || b.starts_with(a));
  return shortened || is_slip(a, b);
}

bool changes_meaning(std::string_view word) {
  constexpr std::array negations{"not", "no", "non", "un", "never", "without", "except"};
  return is_digit(word[0]) || std::ranges::count(negations, word) > 0;
}

bool means_the_same(Words written, Words offered) {
  const std::string whole = join(written, "");
  const std::string other = join(offered, "");
  if (whole.empty() || other.empty()) return false;
  if (written.size() != offered.size() && is_slip(whole, other) && edits(whole, other, 1) <= 1) return true;
  std::erase_if(written, [&](const std::string& word) {
    auto match = std::ranges::find(offered, word);
    if (match == offered.end())
      match = std::ranges::find_if(offered, [&](const std::string& each) { return is_same_word(word, each); });
    if (match == offered.end()) return false;
    offered.erase(match);
    return true;
  });
  return (written.empty() || offered.empty()) && std::ranges::none_of(written, changes_meaning) &&
         std::ranges::none_of(offered, changes_meaning);
}

}  // namespace

std::vector<std::string> words_of(std::string_view name) {
  Words words;
  char before = ' ';
  const auto belongs = [](char c) { return is_letter(c) || is_digit(c) || static_cast<unsigned char>(c) > 127; };
  for (const char c : name) {
    const bool capital = lower(c) != c && lower(before) == before;
    if (belongs(c) && (!belongs(before) || capital || is_digit(c) != is_digit(before))) words.emplace_back();
    if (belongs(c)) words.back() += lower(c);
    before = c;
  }
  return words;
}

std::string plain_words(std::string_view text) {
  const std::string words = join(words_of(text), " ");
  return is_ascii(words) ? words : without_accents(words);
}

bool same_words(std::string_view a, std::string_view b) {
  const auto run_together = [](std::string_view text) {
    std::string words = plain_words(text);
    std::erase(words, ' ');
    return words;
  };
  const std::string words = run_together(a);
  return words.empty() ? a == b : words == run_together(b);
}

std::string_view keyword_for(std::string_view foreign) {
  // Each line has our word, then the others.
  constexpr auto lines = std::to_array<std::string_view>(
      {"sort order_by orderby order sort_by", "filters where", "resource from table", "select columns fields",
       "as alias", "operator op", "avg average mean", "count_distinct distinct_count", "= == eq equals",
       "!= <> !== ne neq not_equals", "> gt", ">= gte ge =>", "< lt", "<= lte le =<", "like ilike", "not_in nin",
       "asc ascending", "desc descending"});
  const std::string word = lower(utf8_prefix(foreign, 32));
  for (const std::string_view line : lines) {
    const auto words = split(line, ' ');
    if (std::find(words.begin() + 1, words.end(), word) != words.end()) return words[0];
  }
  return {};
}

// An input too long to be a slip of any name gets no suggestion, which bounds the work.
Suggester::Suggester(std::string_view input)
    : input_(lower(input)),
      words_(words_of(input.substr(0, 256))),
      to_beat_(input.size() > 256 ? 0 : ((input.size() + 1) / 2) + 1) {}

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
  if (row_.back() > 0 && !means_the_same(words_, words_of(candidate))) return;
  to_beat_ = row_.back();
  best_ = candidate;
}

bool Suggester::worth_extending(std::string_view prefix) { return to_beat_ > 0 && measure(prefix) < to_beat_; }

}  // namespace querygate
