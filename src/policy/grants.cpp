#include "policy/grants.hpp"

namespace querygate {

Grants Grants::fitting(Type type, bool summable, bool ordered) {
  Grants grants{.selectable = true, .operators = operators_for(type), .any_operator = true, .any_aggregate = true};
  if (type == Type::vector) return {};
  grants.aggregates = {Aggregate::count};
  grants.computable = true;
  if (!is_comparable(type)) return grants;
  grants.groupable = true;
  grants.sortable = ordered;
  grants.aggregates.add(Aggregate::count_distinct);
  if (!ordered) grants.operators = grants.operators - order_tests;
  if (ordered && !is_unordered(type)) {
    grants.aggregates = grants.aggregates | WordSet{Aggregate::min, Aggregate::max};
  }
  if (summable && (is_quantity(type) || type == Type::untyped)) grants.aggregates = WordSet<Aggregate>::all();
  grants.buckets = buckets_for(type);
  return grants;
}

Grants Grants::shared_with(const Grants& input) const {
  return {.selectable = selectable && input.selectable,
          .sortable = sortable && input.sortable,
          .groupable = groupable && input.groupable,
          .computable = computable && input.computable,
          .operators = input.any_operator ? operators : operators & input.operators,
          .aggregates = input.any_aggregate ? aggregates : aggregates & input.aggregates,
          .buckets = input.groupable && input.computable ? buckets : buckets & input.buckets,
          .any_operator = any_operator && input.any_operator,
          .any_aggregate = any_aggregate && input.any_aggregate};
}

}  // namespace querygate
