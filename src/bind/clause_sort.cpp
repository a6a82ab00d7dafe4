#include <algorithm>

#include "bind/binder.hpp"

namespace querygate::binding {
namespace {

bool has_order(const Term& term) {
  const auto* column = term.expr->as<ColumnRef>();
  return is_comparable(term.type()) &&
         !(column && term.type() == Type::string &&
           (column->field->native == Native::interval || column->field->native == Native::unknown));
}

MaybeTerm bind_key(const BindContext& context, const syntax::Term& entry) {
  SelectBuilder& builder = context.builder;
  if (auto found = entry.bucket.given ? std::nullopt
                                      : find_alias(context, path_meant(context, entry.path(), entry.at), entry.at)) {
    const MaybeTerm& alias = *found;
    if (!alias || has_order(*alias)) return alias;
    return context.binder.fail(entry.at, "column", "column_not_sortable",
                               fmt::format("{} has no order.", quote(alias->shown.name)));
  }
  if (builder.combined)
    return context.binder.fail(entry.at, "column", "invalid_combine",
                               "After combine, sort by the aliases of the first select.");
  MaybeTerm key = bind_grouped_term(context, entry);
  return key && permit(context, *key, Clause::sort, entry.at) ? key : std::nullopt;
}

}  // namespace

void bind_sort(const BindContext& context) {
  SelectBuilder& builder = context.builder;
  for (const auto& parsed : context.binder.accept(builder.plan.sort)) {
    const syntax::SortKey* written = context.binder.accept(parsed);
    const Direction* direction = written ? context.binder.accept(written->direction) : nullptr;
    MaybeTerm key = direction ? bind_key(context, written->term) : std::nullopt;
    if (!key) continue;
    const syntax::Term& entry = written->term;
    Expr expr = key->expr;
    if (const auto output = index_of(builder.select.outputs, expr)) {
      expr = builder.select.outputs[*output];
    } else if (builder.select.distinct) {
      context.binder.fail(entry.at, "column", "ungrouped_column", "With distinct, sort by what is selected.");
      continue;
    } else if (!builder.combined) {
      builder.later_terms.push_back({entry.at, entry.column, expr});
    }
    builder.aggregated = builder.aggregated || (key->aggregated && !builder.combined);
    builder.windowed = builder.windowed || key->windowed;
    key->expr = expr;
    if (!expr->as<Constant>()) builder.select.order.push_back({key->sort_key(), *direction});
  }
}

}  // namespace querygate::binding
