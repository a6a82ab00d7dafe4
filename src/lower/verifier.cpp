#include "lower/verifier.hpp"

#include <algorithm>
#include <stdexcept>

namespace querygate::lowering {

Verifier::Verifier(Work& bound) {
  bound.each_select([&](const Select& select) {
    for (const Join& join : select.tables) {
      if (const auto* table = std::get_if<ScopedResource>(&join.table.source)) scoped_.emplace(join.table.id, *table);
    }
  });
}

void Verifier::check(const PlanTree& plan, std::string_view pass) const {
  const auto sound = [&](const SelectPtr& step) { return is_sound(*step, {}); };
  if (!std::ranges::all_of(plan.steps, sound) || !is_sound(plan.select, {}))
    throw std::logic_error("the pass " + std::string(pass) + " parted a table from its scope");
}

bool Verifier::is_sound(const Select& select, std::set<int> around) const {
  // A derived table or another operand cannot see this select's tables.
  bool sound = true;
  for_each_clause(
      select, [](const Expr&) {}, [&](const SelectPtr& inner) { sound = sound && is_sound(*inner, around); });
  for (const Join& join : select.tables) {
    // A scope names its table by id, so under another id it would test some other table's rows.
    const auto* table = std::get_if<ScopedResource>(&join.table.source);
    const auto bound = scoped_.find(join.table.id);
    sound = sound && (bound == scoped_.end() ? !table : table && *table == bound->second);
    around.insert(join.table.id);
  }
  for_each_clause(select, [&](const Expr& expr) { sound = sound && is_sound(expr, around); }, [](const SelectPtr&) {});
  return sound;
}

bool Verifier::is_sound(const Expr& expr, const std::set<int>& around) const {
  if (!expr) return true;
  if (const auto table = table_of(expr)) return around.contains(*table);
  const auto* inner = expr->as<Subquery>();
  return (!inner || is_sound(*inner->select, around)) &&
         std::ranges::all_of(expr->args, [&](const Expr& argument) { return is_sound(argument, around); });
}

}  // namespace querygate::lowering
