#include <algorithm>

#include "bind/binder.hpp"

namespace querygate {
namespace {

/// Whether a value that is read from a result selects exactly the same rows when it is sent back.
bool round_trips(const Order& order, const Frame& frame) {
  const auto* column = order.expr->as<ColumnRef>();
  if (!column || frame.find(column->table)->resource->is_secret(column->field)) return false;
  const Field& field = *column->field;
  return field.json_path.empty() && field.type != Type::untyped && field.native != Native::unknown &&
         field.native != Native::padded_text;
}

/// The rows after the one with these keys.
Expr after(const std::vector<Order>& order, const Json::Array& keys) {
  Expr rest = truth(false);
  Expr leading;
  for (std::size_t i = order.size(); i-- > 0;) {
    const Expr& key = order[i].expr;
    const Direction direction = order[i].direction;
    const Expr is_null = compare(Operator::is_null, {key});
    leading = nullptr;
    if (keys[i].is_null()) {
      rest = any_of({direction.nulls_first ? negate(is_null) : nullptr, all_of({is_null, rest})});
      continue;
    }
    const auto spans = read_operand({key->type}, Operator::equal, keys[i], {});
    if (!spans) return nullptr;
    const Expr beyond = test_spans(key, direction.descending ? Operator::less : Operator::greater, *spans);
    const bool nulls_follow = key->nullable && !direction.nulls_first;
    rest = any_of({beyond, nulls_follow ? is_null : nullptr, all_of({test_spans(key, Operator::equal, *spans), rest})});
    if (!nulls_follow) leading = test_spans(key, direction.descending ? Operator::at_most : Operator::at_least, *spans);
  }
  // The bound on the first key adds nothing but lets an index find the start.
  return all_of({leading, rest});
}

}  // namespace

bool may_order_by_key(const View& view, const Query& query) {
  const auto secret = [&](const Expr& key) {
    const auto* column = key->as<ColumnRef>();
    const Row* row = column ? query.frame.find(column->table) : nullptr;
    return row && (row->resource->is_secret(column->field) || view.conceals(*row->resource, column->field));
  };
  return query.row_key && std::ranges::none_of(*query.row_key, secret);
}

bool make_order_total(const View& view, Query& query) {
  Select& select = query.select;
  const bool keyed = may_order_by_key(view, query);
  const bool descending = !select.order.empty() && select.order.back().direction.descending;
  for (const Expr& key : keyed ? *query.row_key : select.outputs) {
    const bool known = std::ranges::any_of(select.order, [&](const Order& order) { return same(order.expr, key); });
    if (!known && !key->as<Constant>() && !select.tables.empty())
      select.order.push_back({key, {.descending = descending}, true});
  }
  if (!keyed || query.row_key->empty() || query.aggregated || query.combined || select.distinct) return keyed;
  for (const Row* row : query.frame.rows()) {
    if (const Expr rowid = !row->parent || row->multiplies() ? row->key_backstop() : nullptr)
      select.order.push_back({rowid, {.descending = descending}});
  }
  return true;
}

void apply_paging(const Place& place, BoundPlan::Parts& parts) {
  Binder& binder = place.binder;
  Query& query = place.query;
  Select& select = query.select;
  const bool keyed = make_order_total(binder.view(), query);
  const bool by_keyset =
      keyed && !binder.request.policy.cursor_secret.empty() && !query.aggregated && !query.windowed &&
      !query.combined && !select.distinct && !select.order.empty() &&
      std::ranges::all_of(select.order, [&](const Order& order) { return round_trips(order, query.frame); });
  for (const Order& order : by_keyset ? select.order : std::vector<Order>()) {
    select.outputs.push_back(order.expr);
    parts.keys.push_back({.type = order.expr->type, .inexact = order.expr->inexact || binder.engine->has_loose_types});
  }
  parts.position = select.offset;
  const auto& page = binder.request.page;
  if (!page) return;
  parts.position = select.offset = page->position;
  if (const Expr resume =
          by_keyset && page->keys.size() == select.order.size() ? after(select.order, page->keys) : nullptr) {
    select.where = all_of({select.where, resume});
    select.offset = 0;
  } else if (select.offset > binder.view().limits().max_offset) {
    binder.fail(query.plan.at, "cursor", "offset_out_of_range",
                "Paging cannot go further. Narrow the plan with filters.");
  }
}

}  // namespace querygate
