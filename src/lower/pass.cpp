#include "lower/pass.hpp"

namespace querygate::lowering {
namespace {

struct Traversal {
  const std::function<void(Select&)>& change;
  /// Holding them keeps a new select from getting the address of one that was seen.
  std::set<SelectPtr> seen;

  void inside(Select& select) {
    for_each_part(select, [&](const Expr& expr) { inside(expr); }, [&](const SelectPtr& inner) { once(inner); });
    change(select);
  }
  void inside(const Expr& expr) {
    if (!expr) return;
    for (const Expr& argument : expr->args) inside(argument);
    if (const auto* inner = expr->as<Subquery>()) once(inner->select);
  }
  void once(const SelectPtr& select) {
    if (seen.insert(select).second) inside(*select);
  }
};

}  // namespace

void Work::each_select(const std::function<void(Select&)>& change) {
  Traversal traversal{change};
  for (const SelectPtr& step : plan.steps) traversal.once(step);
  traversal.inside(plan.select);
}

void Work::hide_outputs(Select& select, std::size_t width) {
  // The gate reads only the first outputs of the whole statement.
  if (select.outputs.size() == width || &select == &plan.select) return;
  select = derive(std::move(select));
  select.outputs.resize(width);
}

}  // namespace querygate::lowering
