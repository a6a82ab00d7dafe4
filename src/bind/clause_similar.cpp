#include <algorithm>

#include "bind/binder.hpp"

namespace querygate::binding {

std::optional<Similarity> bind_similar(const BindContext& context) {
  Binder& binder = context.binder;
  SelectBuilder& builder = context.builder;
  const syntax::Plan& plan = builder.plan;
  const syntax::Similar* similar = binder.accept(plan.similar);
  if (!similar) return std::nullopt;
  std::vector<const Column*> vectors;
  if (context.start && context.start->resource) {
    std::ranges::copy_if(binder.view().columns(*context.start->resource), std::back_inserter(vectors),
                         [](const Column* column) { return column->type == Type::vector; });
  }
  const auto column = std::ranges::find(vectors, similar->column, &Column::name);
  if (column == vectors.end()) {
    return binder.fail(similar->at, "column", "unknown_column",
                       fmt::format("column names a vector column of the resource: {}.",
                                   vectors.empty() ? "it has none" : join(names_of(vectors), ", ")),
                       suggest(similar->column, names_of(vectors)));
  }
  const std::string_view* text = binder.accept(similar->text);
  if (!text) return std::nullopt;
  Similarity similarity{std::string(*text), *column};
  if (const double* least = binder.accept(similar->at_least)) similarity.at_least = *least;
  if (!similar->at_least.faults.empty()) return std::nullopt;
  const bool arranged = plan.sort.given || plan.combine.given || plan.cursor.given;
  if (arranged || builder.aggregated || builder.windowed || builder.select.distinct || builder.select.offset > 0) {
    return binder.fail(builder.plan.at, "similar", "invalid_similar",
                       "similar gives the nearest rows, best first. It goes with select, filters and limit; not with "
                       "aggregates, distinct, sort or paging.");
  }
  if (std::ranges::any_of(builder.columns,
                          [](const Term& term) { return same_ignoring_case(term.shown.name, "similarity"); })) {
    return binder.fail(builder.plan.at, "similar", "duplicate_alias",
                       "similar adds a column named similarity. Give the selected one another name with as.");
  }

  const Field& field = *(*column)->field;
  const Expr stored = context.start->column(field);
  const bool is_searchable = field.native == Native::vector || binder.engine->searches_any_column ||
                             (field.native == Native::array && binder.engine->searches_lists);
  similarity.ranked_by_gate = !is_searchable || !binder.engine->runs(builtin("distance"));
  builder.select.where = all_of({builder.select.where, compare(Operator::is_not_null, {stored})});
  if (similarity.ranked_by_gate) {
    builder.select.outputs.push_back(stored);
  } else {
    builder.select.outputs.push_back(
        call(builtin("distance"), {stored, make({.kind = QueryVector{}, .type = Type::vector})}));
    builder.select.order.push_back({builder.select.outputs.back(), {}});
  }
  return similarity;
}

}  // namespace querygate::binding
