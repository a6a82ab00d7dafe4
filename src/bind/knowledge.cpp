#include "bind/knowledge.hpp"

#include <algorithm>

#include "bind/bind.hpp"
#include "value/suggest.hpp"

namespace querygate {

std::vector<Issue> check_example(const Policy& policy, const Json& plan) {
  const View complete = View::complete(policy);
  auto bound = bind_for_anyone(complete, plan);
  // It may be meant for the callers of a later variant.
  const auto binds = [&](const Visibility& failing) {
    return static_cast<bool>(bind_for_anyone(View::complete(policy, failing), plan));
  };
  if (bound || std::ranges::any_of(policy.passed_over, binds)) return {};
  return std::move(bound.error().issues);
}

bool is_known(const View& view, const Offer& offer, const Knowledge& item) {
  return std::ranges::all_of(item.roots, [&](const std::string& name) { return find_offered(view, offer, name); }) &&
         view.can_use(item, [&] { return static_cast<bool>(bind_for_anyone(view, item.plan)); });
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
