#include "engine/sqlite/engine.hpp"

namespace querygate::sqlite {
namespace {

/// SQLite does not look for the outer row from ORDER BY or GROUP BY. So a key that reads it becomes an output, which
/// those clauses can name by its number. The binder has refused a distinct select that would need this.
void select_outer_keys(lowering::Work& work, Select& select) {
  if (&select == &work.plan.select) return;
  const std::size_t width = select.outputs.size();
  for (const Expr& key : unselected_outer_keys(select)) intern(select.outputs, key);
  if (select.distinct && select.outputs.size() > width) throw std::logic_error("a distinct select gained an output");
  work.hide_outputs(select, width);
}

}  // namespace

constexpr std::array<lowering::Pass, 1> rewrites{{{"select_outer_keys", lowering::on_each_select<select_outer_keys>}}};

}  // namespace querygate::sqlite
