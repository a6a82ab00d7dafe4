#pragma once

#include "tree/expr.hpp"
#include "tree/plan.hpp"

namespace querygate::lowering {

/// A plan on its way through the passes.
struct Work {
  PlanTree plan;
  std::optional<Issue> refusal;

  /// Calls `change` once for each select, inner ones first. A scope's own subqueries are left alone.
  void each_select(const std::function<void(Select&)>& change);
  /// `SELECT * FROM (inner)`.
  Select derive(Select inner) { return select_from(std::move(inner), plan.next_id++); }
  /// Hides the outputs after the first `width`, which only the select's own clauses need.
  void hide_outputs(Select& select, std::size_t width);
};

struct Pass {
  std::string_view name;
  void (*run)(Work& work);
};

/// Makes a pass of a change to one select.
template <void (*change)(Work&, Select&)>
void on_each_select(Work& work) {
  work.each_select([&](Select& select) { change(work, select); });
}

// Each of these has a file of its name.
void split_groups(Work& work);
void fill_periods(Work& work);
void break_window_ties(Work& work);
void break_order_ties(Work& work);
void resume_page(Work& work);
void select_sort_keys(Work& work);

/// Turns stacked selects into one row for each group. Each gives the keys, and then the aggregates that it has.
Select regroup(Work& work, Select stacked, const Exprs& aggregates);

}  // namespace querygate::lowering
