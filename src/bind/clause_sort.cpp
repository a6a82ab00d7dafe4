#include <algorithm>

#include "bind/binder.hpp"

namespace querygate::binding {
namespace {

bool has_order(const Term& term) {
  const auto* column = term.expr->as<ColumnRef>();
  return is_comparable(term.type()) &&
         !(column && (column->field->native == Native::interval || column->field->native == Native::unknown));
}

MaybeTerm bind_key(const Place& place, const syntax::Term& entry) {
  Query& query = place.query;
  if (auto found = entry.bucket.given ? std::nullopt : find_alias(place, entry.path(), entry.at)) {
    const MaybeTerm& alias = *found;
    if (!alias || has_order(*alias)) return alias;
    return place.binder.fail(entry.at, "column", "column_not_sortable",
                             fmt::format("{} has no order.", quote(alias->shown.name)));
  }
  if (query.combined)
    return place.binder.fail(entry.at, "column", "invalid_combine",
                             "After combine, sort by the aliases of the first select.");
  MaybeTerm key = bind_grouped_term(place, entry);
  return key && permit(place, *key, Clause::sort, entry.at) ? key : std::nullopt;
}

}  // namespace

void bind_sort(const Place& place) {
  Query& query = place.query;
  for (const auto& parsed : place.binder.accept(query.plan.sort)) {
    const syntax::SortKey* written = place.binder.accept(parsed);
    const Direction* direction = written ? place.binder.accept(written->direction) : nullptr;
    MaybeTerm key = direction ? bind_key(place, written->term) : std::nullopt;
    if (!key) continue;
    const syntax::Term& entry = written->term;
    Expr expr = key->expr;
    if (const auto output = index_of(query.select.outputs, expr)) {
      expr = query.select.outputs[*output];
    } else if (query.select.distinct) {
      place.binder.fail(entry.at, "column", "ungrouped_column", "With distinct, sort by what is selected.");
      continue;
    } else if (!query.combined) {
      query.later_terms.push_back({entry.at, entry.column, expr});
    }
    query.aggregated = query.aggregated || (key->aggregated && !query.combined);
    query.windowed = query.windowed || key->windowed;
    key->expr = expr;
    if (!expr->as<Constant>()) query.select.order.push_back({key->sort_key(), *direction});
  }
}

}  // namespace querygate::binding
