#include "lower/pass.hpp"

// Some engines sort distinct rows only by what is selected. An enum's sort key follows from its member, so selecting
// the key too changes no row.
namespace querygate::lowering {

void select_sort_keys(Work& work) {
  if (!work.plan.engine->sorts_distinct_by_outputs) return;
  work.each_select([&](Select& select) {
    if (!select.distinct) return;
    const std::size_t width = select.outputs.size();
    for (const Order& order : select.order) intern(select.outputs, order.expr);
    work.hide_outputs(select, width);
  });
}

}  // namespace querygate::lowering
