#include <algorithm>

#include "bind/binder.hpp"

// What may decide the order of rows that tie, without telling the caller anything that its view conceals.
namespace querygate::binding {
namespace {

bool is_concealed(const View& view, const Query& query, const Expr& key) {
  const auto* column = key->as<ColumnRef>();
  const Row* row = column ? query.frame.find(column->table) : nullptr;
  return row && (row->resource->is_secret(column->field) || view.conceals(*row->resource, column->field));
}

std::optional<Exprs> visible_key(const View& view, const Query& query) {
  const auto concealed = [&](const Expr& key) { return is_concealed(view, query, key); };
  const bool usable = query.row_key && (query.select.grouping || std::ranges::none_of(*query.row_key, concealed));
  return usable ? query.row_key : std::nullopt;
}

}  // namespace

void plan_window_ties(const Place& place) {
  const View& view = place.binder.view();
  const auto conceals = [&](const Resource* resource) {
    return std::ranges::any_of(resource->columns, [&](const Column& column) {
      return column.field ? view.conceals(*resource, column.field) : column.conceals_from_some();
    });
  };
  if (std::ranges::none_of(place.binder.scopes.concealing, conceals)) return;
  place.query.select.window_ties = {visible_key(view, place.query)};
}

void plan_order_ties(const View& view, Query& query) {
  TieBreak& ties = query.select.order_ties.emplace(TieBreak{visible_key(view, query)});
  if (!ties.key || ties.key->empty()) return;
  // The key of distinct rows is what they show.
  if (query.select.distinct) ties.key.reset();
  if (query.aggregated || query.combined || query.select.distinct) return;
  for (const Row* row : query.frame.rows()) {
    if (const Expr rowid = !row->parent || row->multiplies() ? row->key_backstop() : nullptr)
      ties.backstops.push_back(rowid);
  }
}

Paging plan_paging(const Binder& binder, const Query& query) {
  const bool of_plain_rows = !query.aggregated && !query.windowed && !query.combined && !query.select.distinct;
  const bool may_hold_keys =
      of_plain_rows && !binder.request.policy.cursor_secret.empty() && visible_key(binder.view(), query);
  return {binder.request.page, may_hold_keys, binder.view().limits().max_offset};
}

}  // namespace querygate::binding
