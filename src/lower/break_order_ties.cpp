#include <algorithm>

#include "lower/pass.hpp"

// Extends a select's order until no two rows tie, so that a limit keeps the same rows on every run and engine.
namespace querygate::lowering {

void break_order_ties(Work& work) {
  work.each_select([](Select& select) {
    const std::optional<TieBreak> ties = std::exchange(select.order_ties, std::nullopt);
    if (!ties || select.tables.empty()) return;
    const Direction direction{.descending = !select.order.empty() && select.order.back().direction.descending};
    for (const Expr& key : ties->key ? *ties->key : select.outputs) {
      const bool known = std::ranges::any_of(select.order, [&](const Order& order) { return same(order.expr, key); });
      if (!known && !key->as<Constant>()) select.order.push_back({key, direction, true});
    }
    for (const Expr& backstop : ties->backstops) select.order.push_back({backstop, direction});
  });
}

}  // namespace querygate::lowering
