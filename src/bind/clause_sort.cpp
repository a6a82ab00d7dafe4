#include <algorithm>

#include "bind/binder.hpp"

namespace querygate {
namespace {

bool has_order(const Term& term) {
  const auto* column = term.expr->as<ColumnRef>();
  return is_comparable(term.type()) &&
         !(column && (column->field->native == Native::interval || column->field->native == Native::unknown));
}

MaybeTerm bind_key(const Place& place, const Json& entry) {
  Query& query = place.query;
  const bool plain =
      std::ranges::all_of(term_keys, [&](std::string_view key) { return key == "column" || entry[key].is_null(); });
  if (auto found = plain ? find_alias(place, entry, "column") : std::nullopt) {
    const MaybeTerm& alias = *found;
    if (!alias || has_order(*alias)) return alias;
    return place.binder.fail(entry, "column", "column_not_sortable",
                             fmt::format("{} has no order.", quote(alias->shown.name)));
  }
  if (query.combined)
    return place.binder.fail(entry, "column", "invalid_combine",
                             "After combine, sort by the aliases of the first select.");
  MaybeTerm key = as_grouped(place, entry, bind_checked_term(place, entry));
  return key && permit(place, *key, Clause::sort, entry) ? key : std::nullopt;
}

}  // namespace

std::optional<Direction> bind_direction(Binder& binder, const Json& entry) {
  const Json& direction = entry["direction"];
  const Json& nulls = entry["nulls"];
  if (!direction.is_null() && direction.text() != "asc" && direction.text() != "desc") {
    return binder.fail(entry, "direction", "invalid_value_shape", R"(direction is "asc" or "desc".)",
                       suggest_keyword(direction.text(), std::array{"asc", "desc"}));
  }
  if (!nulls.is_null() && nulls.text() != "first" && nulls.text() != "last")
    return binder.fail(entry, "nulls", "invalid_value_shape", R"(nulls is "first" or "last".)");
  return Direction{direction.text() == "desc", nulls.text() == "first"};
}

void bind_sort(const Place& place) {
  Query& query = place.query;
  for (const Json& entry : place.binder.list_at(query.json, "sort")) {
    if (!place.binder.expect_object(entry, {"direction", "nulls"}, term_keys)) continue;
    const auto direction = bind_direction(place.binder, entry);
    MaybeTerm key = direction ? bind_key(place, entry) : std::nullopt;
    if (!direction || !key) continue;
    Expr expr = key->expr;
    if (const auto output = index_of(query.select.outputs, expr)) {
      expr = query.select.outputs[*output];
    } else if (query.select.distinct) {
      place.binder.fail(entry, "column", "ungrouped_column", "With distinct, sort by what is selected.");
      continue;
    } else if (!query.combined) {
      query.later_terms.emplace_back(&entry, expr);
    }
    query.aggregated = query.aggregated || (key->aggregated && !query.combined);
    query.windowed = query.windowed || key->windowed;
    key->expr = expr;
    if (!expr->as<Constant>()) query.select.order.push_back({key->sort_key(), *direction});
  }
}

}  // namespace querygate
