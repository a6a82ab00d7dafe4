#include "bind/binder.hpp"

namespace querygate::binding {

MaybeTerm bind_relation_test(const BindContext& context, const syntax::RelationTest& test, Location at) {
  Binder& binder = context.binder;
  const std::string_view path = path_meant(context, test.relation, at, true);
  const auto steps = split(path, '.');
  const PlanTable* joined = steps.size() > 1 && !at.in_policy_term() ? context.from.joined_as(steps[0]) : nullptr;
  const auto hops = std::span(steps).subspan(joined ? 1 : 0);

  FromClause from(binder.scopes, &context.from, context.start);
  from.depth = context.from.depth + static_cast<int>(hops.size());
  if (from.depth > binder.view().limits().relation_depth && !at.in_policy_term()) {
    return binder.fail(
        at, "relation", "relation_depth_exceeded",
        fmt::format("Paths and relation tests may follow {} relations in all.", binder.view().limits().relation_depth));
  }
  const PlanTable* table = joined ? joined : context.start;
  for (const std::string_view hop : hops) {
    const Relation* relation = table ? find_relation(context, *table, hop, at) : nullptr;
    if (!relation) {
      const auto known = table && table->resource ? names_of(binder.view().relations(*table->resource))
                                                  : std::vector<std::string_view>();
      return binder.fail(at, "relation", "unknown_relation",
                         fmt::format("There is no relation {}. Relations here: {}.", quote(path),
                                     known.empty() ? "none" : clip(join(known, ", "), 400)),
                         suggest_path(context, path, true));
    }
    table = &from.follow(*table, *relation, true);
  }
  if (!binder.count_tables(at, from.tables().size())) return std::nullopt;
  const Quantifier* quantifier = binder.accept(test.quantifier);
  if (!quantifier) return std::nullopt;

  const MaybeTerm filter = bind_filters(
      {binder, context.builder, from, table, Aliases::none, false, false, context.budget, context.depth}, test.filters);
  if (!filter) return std::nullopt;
  Select select{.tables = from.joins()};
  select.where = all_of({std::exchange(select.tables[0].on, nullptr),
                         *quantifier == Quantifier::all ? not_true(filter->expr) : filter->expr});
  const Expr found = subquery(Subquery::Use::exists, std::move(select));
  return Term{.expr = *quantifier == Quantifier::any ? found : negate(found), .inputs = filter->inputs};
}

}  // namespace querygate::binding
