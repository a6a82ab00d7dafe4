#include "bind/knowledge.hpp"

#include <algorithm>

#include "bind/bind.hpp"
#include "value/suggest.hpp"

namespace querygate {
namespace {

std::vector<Issue> issues_for_any_caller(const View& view, const Json& plan) {
  const Offer everything;
  auto bound =
      bind_plan(syntax::parse(plan), {.policy = view.policy(), .view = view, .caller = nullptr, .offer = everything});
  return bound ? std::vector<Issue>() : std::move(bound.error().issues);
}

}  // namespace

std::vector<Issue> check_example(const Policy& policy, const Json& plan) {
  std::vector<Issue> issues = issues_for_any_caller(View::complete(policy), plan);
  // It may be meant for the callers of a later variant.
  const auto binds = [&](const Visibility& failing) {
    return issues_for_any_caller(View::complete(policy, failing), plan).empty();
  };
  if (!issues.empty() && std::ranges::any_of(policy.passed_over, binds)) issues.clear();
  return issues;
}

bool is_known(const View& view, const Offer& offer, const Knowledge& item) {
  return std::ranges::all_of(item.roots, [&](const std::string& name) { return find_offered(view, offer, name); }) &&
         view.can_use(item, [&] { return issues_for_any_caller(view, item.plan).empty(); });
}

const Column* column_meant_by(const View& view, const Resource& resource, std::string_view word) {
  for (const Column* column : view.columns(resource)) {
    for (const Synonym* synonym : view.synonyms(*column)) {
      if (synonym->value.is_null() && same_words(synonym->word, word)) return column;
    }
  }
  for (const Knowledge& term : view.policy().knowledge) {
    if (term.subject.resource == &resource && term.subject.column && same_words(term.title, word) &&
        is_known(view, {}, term))
      return term.subject.column;
  }
  return nullptr;
}

const Json* value_meant_by(const View& view, const Column& column, std::string_view word) {
  for (const Synonym* synonym : view.synonyms(column)) {
    if (!synonym->value.is_null() && same_words(synonym->word, word)) return &synonym->value;
  }
  return nullptr;
}

}  // namespace querygate
