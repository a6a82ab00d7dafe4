#include <algorithm>

#include "bind/binder.hpp"

namespace querygate::binding {
namespace {

bool name_column(const Place& place, Term& term, const syntax::Output& entry, Nesting nesting) {
  const syntax::Word& alias = entry.alias;
  if (!alias.given && term.shown.name.empty() && nesting != Nesting::top && nesting != Nesting::step) {
    term.shown.name = fmt::format("value_{}", place.query.columns.size());
  }
  if (alias.given ? !alias.is_string || !is_word(alias.text) : term.shown.name.empty()) {
    place.binder.fail(entry.term.at, "as", "invalid_value_shape",
                      "as names this column: a letter or _, then letters, digits and _.");
    return false;
  }
  if (alias.given) term.shown.name = alias.text;
  const auto clashes = [&](const Term& other) { return same_ignoring_case(other.shown.name, term.shown.name); };
  if (std::ranges::none_of(place.query.columns, clashes)) return true;
  place.binder.fail(
      entry.term.at, "as", "duplicate_alias",
      fmt::format("Another column is already named {}. Give this one another name with as.", quote(term.shown.name)));
  return false;
}

}  // namespace

void bind_select(const Place& place, Nesting nesting) {
  Query& query = place.query;
  const auto& entries = place.binder.accept(query.plan.select);
  if (!query.plan.select.given && nesting != Nesting::existence) {
    place.binder.fail(query.plan.at, "select", "empty_select",
                      R"(select is required: a list such as [{"column": "…"}].)");
  }
  if (entries.size() > max_plan_outputs) {
    place.binder.fail(query.plan.at, "select", "plan_too_large",
                      fmt::format("A plan may select {} columns.", max_plan_outputs));
    return;
  }
  query.columns.reserve(entries.size());
  for (const auto& parsed : entries) {
    const syntax::Output* entry = place.binder.accept(parsed);
    MaybeTerm term = entry ? bind_grouped_term(place, entry->term) : std::nullopt;
    if (!term || !permit(place, *term, Clause::select, entry->term.at) || !name_column(place, *term, *entry, nesting))
      continue;
    term->literal = nullptr;
    query.aggregated = query.aggregated || term->aggregated;
    query.windowed = query.windowed || term->windowed;
    query.select.outputs.push_back(term->expr);
    query.entries.push_back(entry);
    query.columns.push_back(*std::move(term));
  }
  query.select.distinct = place.binder.accept(query.plan.distinct) != nullptr;
}

}  // namespace querygate::binding
