#include <algorithm>

#include "bind/binder.hpp"

// What may decide the order of rows that tie, without telling the caller anything that its view conceals.
namespace querygate::binding {
namespace {

bool is_concealed(const View& view, const SelectBuilder& builder, const Expr& key) {
  const auto* column = key->as<ColumnRef>();
  const PlanTable* table = column ? builder.from.find(column->table) : nullptr;
  return table && (table->resource->is_secret(column->field) || view.conceals(*table->resource, column->field));
}

std::optional<Exprs> visible_key(const View& view, const SelectBuilder& builder) {
  const auto concealed = [&](const Expr& key) { return is_concealed(view, builder, key); };
  const bool usable = builder.row_key && (builder.select.grouping || std::ranges::none_of(*builder.row_key, concealed));
  return usable ? builder.row_key : std::nullopt;
}

Exprs backstops_of(const SelectBuilder& builder) {
  Exprs backstops;
  if (builder.aggregated || builder.combined || builder.wrapped || builder.select.distinct) return backstops;
  for (const PlanTable* table : builder.from.tables()) {
    if (const Expr rowid = !table->parent || table->multiplies() ? table->key_backstop() : nullptr)
      backstops.push_back(rowid);
  }
  return backstops;
}

}  // namespace

void plan_window_ties(const BindContext& context) {
  const View& view = context.binder.view();
  const auto conceals = [&](const Resource* resource) {
    return std::ranges::any_of(resource->columns, [&](const Column& column) {
      return column.field ? view.conceals(*resource, column.field) : column.conceals_from_some();
    });
  };
  if (std::ranges::none_of(context.binder.scopes.concealing, conceals)) return;
  context.builder.select.window_ties = {visible_key(view, context.builder)};
}

void plan_order_ties(const View& view, SelectBuilder& builder) {
  TieBreak& ties = builder.select.order_ties.emplace(TieBreak{visible_key(view, builder)});
  if (!ties.key || ties.key->empty()) return;
  // The key of distinct rows is what they show.
  if (builder.select.distinct) ties.key.reset();
  ties.backstops = backstops_of(builder);
}

std::optional<Exprs> whole_visible_key(const View& view, const SelectBuilder& builder) {
  std::optional<Exprs> key = visible_key(view, builder);
  if (key && !key->empty()) std::ranges::copy(backstops_of(builder), std::back_inserter(*key));
  return key;
}

Paging plan_paging(const Binder& binder, const SelectBuilder& builder) {
  const bool of_plain_rows = !builder.aggregated && !builder.windowed && !builder.combined && !builder.select.distinct;
  const bool may_hold_keys =
      of_plain_rows && !binder.request.policy.cursor_secret.empty() && visible_key(binder.view(), builder);
  return {binder.request.inputs, may_hold_keys, binder.view().limits().max_offset};
}

}  // namespace querygate::binding
