#include "bind/binder.hpp"

namespace querygate::binding {
namespace {

/// Brings one column of both sides to a common type, and keeps only what is true of both.
bool merge_column(const BindContext& context, Term& left, Term right, Expr& left_output, Expr& right_output,
                  Location at) {
  left.expr = left_output;
  right.expr = right_output;
  const Grants grants = left.passed_on().shared_with(right.passed_on());
  if (!unify(context, {&left, &right}, at, "plan")) return false;
  left_output = left.expr;
  right_output = right.expr;
  left.inputs = {{"combine", at, "plan", grants, grants}};
  left.bare = true;
  left.aggregated = left.windowed = false;
  if (!left.units.empty() || !right.units.empty()) left.units = {nullptr};
  if (left.shown.unit != right.shown.unit) left.shown.unit.clear();
  if (left.shown.description != right.shown.description) left.shown.description.clear();
  left.shown.per.clear();
  return true;
}

}  // namespace

// Each operand is a derived table, so that the operators apply from left to right on every engine.
void bind_combine(const BindContext& context) {
  Binder& binder = context.binder;
  SelectBuilder& builder = context.builder;
  builder.combined = true;
  // A run of one operator stays flat, since engines limit nesting.
  std::optional<Select> run;
  for (const auto& parsed : binder.accept(builder.plan.combine)) {
    const syntax::Combination* entry = binder.accept(parsed);
    if (!entry) continue;
    const Location at = entry->subplan.at;
    const SetOperator* op = binder.accept(entry->op);
    auto other =
        bind_nested_plan(binder, entry->subplan, Nesting::subplan, builder.from.outer_from, builder.from.outer);
    if (!op || !other || binder.mistakes > 0) continue;
    if (other->columns.size() != builder.columns.size()) {
      binder.fail(entry->subplan.plan.node->at, "select", "invalid_combine",
                  fmt::format("Both plans must select {} columns.", builder.columns.size()));
      continue;
    }
    auto left = derive(binder, std::move(builder.select), at);
    auto right = left ? derive(binder, std::move(other->select), at) : std::nullopt;
    if (!left || !right) return;
    const Exprs unmerged = left->outputs;
    for (std::size_t i = 0; i < builder.columns.size(); ++i) {
      if (!merge_column(context, builder.columns[i], other->columns[i], left->outputs[i], right->outputs[i], at))
        return;
    }
    const Exprs merged = left->outputs;
    const Exprs merged_right = right->outputs;
    if (run && run->set_operator == *op && merged == unmerged) left = run;
    left->set_operator = *op;
    left->combined.push_back(std::make_shared<Select>(*right));
    run = left;
    const int id = binder.scopes.next_id();
    builder.select = select_from(*left, id);
    for (std::size_t i = 0; i < builder.columns.size(); ++i) {
      builder.columns[i].expr = builder.select.outputs[i] =
          output_ref(id, i, call(builtin("coalesce"), {merged[i], merged_right[i]}));
    }
    builder.row_key = *op == SetOperator::append ? std::nullopt : std::optional(builder.select.outputs);
  }
}

}  // namespace querygate::binding
