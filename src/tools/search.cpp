#include "tools/search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "contract/knowledge_words.hpp"
#include "value/suggest.hpp"
#include "value/text.hpp"

namespace querygate::tools {
namespace {

constexpr std::size_t max_phrase_bytes = 1000;
constexpr std::size_t max_search_words = 32;
/// About 1,000 tokens.
constexpr std::size_t max_found_bytes = 4000;
constexpr std::size_t max_synonym_bytes = 1000;
/// A match this much worse than the best is noise.
constexpr double least_share_of_best = 0.2;
constexpr double named_in_full = 1000;

/// With a space at each end, so that " word" finds the start of a word.
std::string padded(std::string_view text) { return ' ' + plain_words(text) + ' '; }

/// What to look for in a padded text: a word's start, or all of a short one.
std::vector<std::string> needles_of(std::string_view phrase) {
  constexpr std::string_view of_any_question =
      " a an and are as at be by did do does each for from had has have how in is it many me much of on or our per "
      "show "
      "that the their there this to was we were what when where which who with ";
  const std::string words = plain_words(phrase);
  std::vector<std::string> needles;
  for (std::string_view word : split(words, ' ')) {
    if (word.empty() || (word != words && contains(of_any_question, fmt::format(" {} ", word)))) continue;
    // So that a plural finds the singular.
    if (word.size() > 3 && word.ends_with('s')) word.remove_suffix(word.ends_with("ies") && word.size() > 5 ? 3 : 1);
    // Some scripts put no space between words.
    std::string needle = !is_ascii(word) ? std::string(word) : fmt::format(" {}{}", word, word.size() < 3 ? " " : "");
    if (needles.size() < max_search_words && std::ranges::count(needles, needle) == 0)
      needles.push_back(std::move(needle));
  }
  return needles;
}

/// Padded texts, from the most telling to the least.
struct Document {
  std::array<std::string, 3> texts;
  double score = 0;
};

/// The places of the documents that match, best first. A rare word counts for more than a common one.
std::vector<std::size_t> rank(std::vector<Document>& documents, std::string_view phrase) {
  std::vector<double> weights(documents.size());
  for (const std::string& needle : needles_of(phrase)) {
    std::ranges::transform(documents, weights.begin(), [&](const Document& document) {
      const auto* found =
          std::ranges::find_if(document.texts, [&](const std::string& text) { return contains(text, needle); });
      return static_cast<double>(document.texts.end() - found);
    });
    const auto holders = std::ranges::count_if(weights, [](double weight) { return weight > 0; });
    for (std::size_t i = 0; i < documents.size(); ++i)
      documents[i].score += weights[i] / static_cast<double>(holders + 1);
  }
  std::vector<std::size_t> order(documents.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](std::size_t place) { return documents[place].score == 0; });
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t place) { return documents[place].score; });
  return order;
}

std::string words_in(const std::vector<const Synonym*>& synonyms) {
  std::string words;
  for (const Synonym* synonym : synonyms) words += ' ' + synonym->word;
  return words;
}

/// Whether a padded phrase has the words, in the singular or the plural.
bool names(const std::string& phrase, std::string_view words) {
  const std::string plain = plain_words(words);
  return !plain.empty() && (contains(phrase, ' ' + plain + ' ') || contains(phrase, ' ' + plain + "s "));
}

std::string synonyms_in(const ToolContext& context, const std::string& phrase) {
  std::string lines;
  const auto add = [&](const std::vector<const Synonym*>& synonyms, const Resource& resource, const Column* column) {
    for (const Synonym* synonym : synonyms) {
      if (lines.size() > max_synonym_bytes || !names(phrase, synonym->word)) continue;
      lines +=
          fmt::format("{} means {}{}{}.\n", Json(synonym->word).dump(), resource.name, column ? '.' + column->name : "",
                      synonym->value.is_null() ? "" : " = " + synonym->value.dump());
    }
  };
  for (const Resource* resource : context.resources()) {
    add(context.view.synonyms(*resource), *resource, nullptr);
    for (const Column* column : context.view.columns(*resource)) add(context.view.synonyms(*column), *resource, column);
  }
  return lines;
}

}  // namespace

std::vector<const Resource*> search_resources(const ToolContext& context, std::string_view phrase) {
  const View& view = context.view;
  std::vector<Document> documents;
  for (const Resource* resource : context.resources()) {
    std::string columns;
    for (const Column* column : view.columns(*resource))
      columns += fmt::format("{} {}{} ", column->name, column->description, words_in(view.synonyms(*column)));
    documents.push_back(
        {{padded(resource->name + words_in(view.synonyms(*resource))), padded(resource->description), padded(columns)},
         same_ignoring_case(resource->name, trim(phrase)) ? named_in_full : 0});
  }
  std::vector<const Resource*> found;
  for (const std::size_t place : rank(documents, utf8_prefix(phrase, max_phrase_bytes)))
    found.push_back(context.resources()[place]);
  return found;
}

std::string search_knowledge(const ToolContext& context, std::string_view phrase) {
  phrase = utf8_prefix(phrase, max_phrase_bytes);
  std::vector<const Knowledge*> known;
  std::vector<Document> documents;
  for (const Knowledge& item : context.view.policy().knowledge) {
    if (!contract::is_on_offer(context.view, context.options.resources, item)) continue;
    known.push_back(&item);
    const std::string subject = item.subject.resource ? item.subject.resource->name : "";
    documents.push_back({{padded(item.title), padded(item.text), padded(subject + ' ' + join(item.roots, " "))}});
  }
  std::vector<std::size_t> order = rank(documents, phrase);
  const double least = order.empty() ? 0 : documents[order[0]].score * least_share_of_best;
  const std::string words = padded(phrase);
  const auto is_named = [&](std::size_t place) {
    return known[place]->kind == Knowledge::Kind::term && names(words, known[place]->title);
  };
  std::ranges::stable_partition(order, is_named);

  std::string text = synonyms_in(context, words);
  for (const std::size_t place : order) {
    if (documents[place].score < least && !is_named(place)) break;
    if (const std::string line = contract::knowledge_line(*known[place]); text.size() + line.size() <= max_found_bytes)
      text += line;
  }
  return text;
}

}  // namespace querygate::tools
