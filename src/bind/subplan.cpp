#include <algorithm>

#include "bind/binder.hpp"

namespace querygate::binding {
namespace {

std::optional<Subplan> bind_inside(const BindContext& context, const syntax::Subplan& written, Nesting nesting) {
  const PlanTable* root = context.builder.from.root();
  if (root && root->resource && !require_open(context.binder, *root->resource, written.at, "plan")) return std::nullopt;
  return bind_nested_plan(context.binder, written, nesting, &context.from, context.start);
}

/// Binds a subplan that must select one column, and gives that column as a term of the outer plan.
std::optional<std::pair<Subplan, Term>> bind_one_column(const BindContext& context, const syntax::Subplan& written) {
  auto plan = bind_inside(context, written, Nesting::subplan);
  if (!plan) return std::nullopt;
  if (plan->columns.size() != 1)
    return context.binder.fail(written.plan.node->at, "select", "invalid_subplan",
                               "This subplan must select exactly one column.");
  const Term& column = plan->columns[0];
  const Grants grants = column.passed_on();
  Term term{.expr = plan->select.outputs[0],
            .inputs = {{"plan", written.at, "plan", grants, grants}},
            .bare = true,
            .enumeration = column.enumeration,
            .period = column.period};
  term.shown = {.name = column.shown.name, .unit = column.shown.unit, .description = column.shown.description};
  if (!column.units.empty()) term.units = {nullptr};
  return std::pair(*std::move(plan), std::move(term));
}

}  // namespace

bool may_derive(Binder& binder, const Select& inner, Location at) {
  if (binder.engine->derived_tables_read_outer || outer_tables(inner).empty()) return true;
  binder.fail(at, "", "unsupported_on_engine",
              "On this database, a subplan of this form cannot use outer. Compute it in a step (with), and join that.");
  return false;
}

std::optional<Select> derive(Binder& binder, Select inner, Location at) {
  if (!may_derive(binder, inner, at)) return std::nullopt;
  return select_from(std::move(inner), binder.scopes.next_id());
}

MaybeTerm bind_subplan_value(const BindContext& context, const syntax::Subplan& written) {
  auto bound = bind_one_column(context, written);
  if (!bound) return std::nullopt;
  auto& [plan, term] = *bound;
  if (!plan.single_row) {
    return context.binder.fail(
        written.at, "plan", "invalid_subplan",
        "A subplan used as a value must have one row: an aggregate without group_by, a filter on "
        "the whole key, or limit 1. "
        "To test against many rows, use in.");
  }
  term.expr = subquery(Subquery::Use::value, std::move(plan.select));
  return term;
}

MaybeTerm bind_exists(const BindContext& context, const syntax::Existence& test) {
  auto plan = bind_inside(context, test.right, Nesting::existence);
  if (!plan) return std::nullopt;
  const Expr found = subquery(Subquery::Use::exists, std::move(plan->select));
  return Term{.expr = test.negated ? negate(found) : found};
}

MaybeTerm bind_membership(const BindContext& context, Term left, const syntax::Subplan& written, Location at,
                          bool negated) {
  auto bound = bind_one_column(context, written);
  if (!bound) return std::nullopt;
  auto& [plan, right] = *bound;
  if (!permit(context, left, Clause::compute, at) || !permit(context, right, Clause::compute, at) ||
      !permit_right_side(context, right, {Operator::in, Operator::equal}, at))
    return std::nullopt;

  // Some engines refuse a limit directly under IN, and a conversion or a null test must come after grouping.
  const bool mixed = mixes_collations(context, {&left, &right});
  const bool converts = mixed || left.type() != right.type() || left.enumeration != right.enumeration;
  std::optional<Select> select = std::move(plan.select);
  if (!plan.plain && (negated || converts || select->limit || select->offset > 0))
    select = derive(context.binder, *std::move(select), written.at);
  if (!select) return std::nullopt;
  right.expr = select->outputs[0];

  // Beside an instant, a date stands for its whole day.
  if (is_calendar(left.type()) && is_calendar(right.type()) && left.type() != right.type()) {
    for (Term* side : {&left, &right}) side->expr = local_date(context.binder, side->expr);
  }
  if (!unify(context, {&left, &right}, at, "right")) return std::nullopt;
  select->outputs[0] = right.expr;
  if (negated && right.expr->nullable)
    select->where = all_of({select->where, compare(Operator::is_not_null, {right.expr})});
  const Expr member = subquery(Subquery::Use::in, *std::move(select), {left.expr});
  Term term{.expr = negated ? negate(member) : member};
  term.absorb(left);
  return term;
}

}  // namespace querygate::binding
