#include "bind/binder.hpp"

namespace querygate::binding {

MaybeTerm bind_relation_test(const Place& place, const syntax::RelationTest& test, Location at) {
  Binder& binder = place.binder;
  const std::string_view path = test.relation;
  const auto steps = split(path, '.');
  const Row* joined = steps.size() > 1 && !at.in_policy_term() ? place.frame.joined_as(steps[0]) : nullptr;
  const auto hops = std::span(steps).subspan(joined ? 1 : 0);

  Frame frame(binder.scopes, &place.frame, place.start);
  frame.depth = place.frame.depth + static_cast<int>(hops.size());
  if (frame.depth > binder.view().limits().relation_depth && !at.in_policy_term()) {
    return binder.fail(
        at, "relation", "relation_depth_exceeded",
        fmt::format("Paths and relation tests may follow {} relations in all.", binder.view().limits().relation_depth));
  }
  const Row* row = joined ? joined : place.start;
  for (const std::string_view hop : hops) {
    const Relation* relation = row ? find_relation(place, *row, hop, at) : nullptr;
    if (!relation) {
      const auto known =
          row && row->resource ? names_of(binder.view().relations(*row->resource)) : std::vector<std::string_view>();
      return binder.fail(at, "relation", "unknown_relation",
                         fmt::format("There is no relation {}. Relations here: {}.", quote(path),
                                     known.empty() ? "none" : clip(join(known, ", "), 400)),
                         suggest_path(place, path, true));
    }
    row = &frame.follow(*row, *relation, true);
  }
  if (!binder.count_tables(at, frame.rows().size())) return std::nullopt;
  const Quantifier* quantifier = binder.accept(test.quantifier);
  if (!quantifier) return std::nullopt;

  const MaybeTerm filter = bind_filters(
      {binder, place.query, frame, row, Aliases::none, false, false, place.budget, place.depth}, test.filters);
  if (!filter) return std::nullopt;
  Select select{.tables = frame.joins()};
  select.where = all_of({std::exchange(select.tables[0].on, nullptr),
                         *quantifier == Quantifier::all ? not_true(filter->expr) : filter->expr});
  const Expr found = subquery(Subquery::Use::exists, std::move(select));
  return Term{.expr = *quantifier == Quantifier::any ? found : negate(found), .inputs = filter->inputs};
}

}  // namespace querygate::binding
