#include <algorithm>

#include "bind/binder.hpp"

namespace querygate {
namespace {

bool name_column(const Place& place, Term& term, const Json& entry, Nesting nesting) {
  const Json& written = entry["as"];
  if (written.is_null() && term.shown.name.empty() && nesting != Nesting::top && nesting != Nesting::step) {
    term.shown.name = fmt::format("value_{}", place.query.columns.size());
  }
  if (written.is_null() ? term.shown.name.empty() : !written.is_string() || !is_word(written.text())) {
    place.binder.fail(entry, "as", "invalid_value_shape",
                      "as names this column: a letter or _, then letters, digits and _.");
    return false;
  }
  if (!written.is_null()) term.shown.name = written.text();
  const auto clashes = [&](const Term& other) { return same_ignoring_case(other.shown.name, term.shown.name); };
  if (std::ranges::none_of(place.query.columns, clashes)) return true;
  place.binder.fail(
      entry, "as", "duplicate_alias",
      fmt::format("Another column is already named {}. Give this one another name with as.", quote(term.shown.name)));
  return false;
}

}  // namespace

void bind_select(const Place& place, Nesting nesting) {
  Query& query = place.query;
  const Json::Array& entries = place.binder.list_at(query.json, "select");
  if (query.json["select"].is_null() && nesting != Nesting::existence) {
    place.binder.fail(query.json, "select", "empty_select", R"(select is required: a list such as [{"column": "…"}].)");
  }
  if (entries.size() > max_plan_outputs) {
    place.binder.fail(query.json, "select", "plan_too_large",
                      fmt::format("A plan may select {} columns.", max_plan_outputs));
    return;
  }
  query.columns.reserve(entries.size());
  for (const Json& entry : entries) {
    MaybeTerm term = bind_grouped_term(place, entry, {"as"});
    if (!term || !permit(place, *term, Clause::select, entry) || !name_column(place, *term, entry, nesting)) continue;
    term->literal = nullptr;
    query.aggregated = query.aggregated || term->aggregated;
    query.windowed = query.windowed || term->windowed;
    query.select.outputs.push_back(term->expr);
    query.entries.push_back(&entry);
    query.columns.push_back(*std::move(term));
  }
  const Json& distinct = query.json["distinct"];
  if (!distinct.is_null() && !distinct.is_bool())
    place.binder.fail(query.json, "distinct", "invalid_type", "distinct is true or false.");
  query.select.distinct = distinct.is_true();
}

}  // namespace querygate
