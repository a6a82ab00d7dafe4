#include <algorithm>

#include "bind/binder.hpp"
#include "bind/knowledge.hpp"
#include "tree/enum_order.hpp"

namespace querygate::binding {
namespace {

/// The issue is about the first of the values that is not in the enum.
void suggest_by_synonym(const BindContext& context, const Column& column, const Json& values, Issue& issue) {
  for (const Json& value : values.is_array() ? values.items() : Json::Array{values}) {
    if (!column.enumeration || std::ranges::count(column.enumeration->entries, value, &Enumeration::Entry::label) > 0)
      continue;
    if (const Json* meant = value_meant_by(context.binder.view(), column, value.text()))
      issue.did_you_mean = meant->text();
    return;
  }
}

/// Which clause a tree of conditions belongs to. `having` keeps the base format's rules for a bare `column`.
enum class Role : std::uint8_t { filter, having, qualify };

MaybeTerm bind_condition(const BindContext& context, const syntax::Parsed<syntax::Condition>& parsed, Role role);

Operator mirrored(Operator op) {
  if (op == Operator::greater) return Operator::less;
  if (op == Operator::less) return Operator::greater;
  if (op == Operator::at_least) return Operator::at_most;
  return op == Operator::at_most ? Operator::at_least : op;
}

Term outcome(Expr condition, const Term& left, const Term& right = {}) {
  Term term{.expr = std::move(condition)};
  term.absorb(left);
  term.absorb(right);
  return term;
}

bool has_thresholds(const Term& term) {
  return std::ranges::any_of(term.inputs, [](const Input& input) { return !input.filter_values.empty(); });
}

/// As text, "100" is less than "20". Whoever asks for more than the number 20 means the number that the text spells.
bool orders_text_by_number(const Term& left, Operator op, const Json& value) {
  return left.type() == Type::string && !left.enumeration && order_tests.has(op) && !has_thresholds(left) &&
         (value.is_array() ? std::ranges::all_of(value.items(), &Json::is_number) : value.is_number());
}

/// `is_term` says that the literal has been bound as a term too.
MaybeTerm test_value(const BindContext& context, Term left, Operator op, const syntax::Literal& literal, bool is_term) {
  if (list_tests.has(op)) {
    const auto test = test_list(context, left.expr, op, literal);
    return test ? MaybeTerm(outcome(*test, left)) : std::nullopt;
  }
  if (orders_text_by_number(left, op, *literal.value)) left.expr = call(builtin("to_number", "s"), {left.expr});
  const Domain domain{left.type(), left.enumeration, left.period,
                      left.bare && left.inputs[0].grants.operators.has(Operator::within),
                      context.binder.rules_for(left.period)};
  const bool needs_zone = left.type() == Type::datetime ? !null_tests.has(op) : op == Operator::within;
  const Calendar calendar = needs_zone ? context.binder.calendar(op == Operator::within) : Calendar();
  auto ranges = context.binder.request.inputs.read(
      *literal.value, !is_term && !has_thresholds(left), [=](const Json& value, const Inputs& inputs) {
        return read_operand(domain, op, value, {inputs.window_clock(), calendar.zone, calendar.rules});
      });
  if (!ranges) {
    if (left.listed && ranges.error().code == "value_not_in_enum")
      suggest_by_synonym(context, *left.listed, *literal.value, ranges.error());
    return context.binder.fail(literal.at, "value", std::move(ranges.error()));
  }
  if (!permit_values(context, left, op, literal)) return std::nullopt;
  if (const auto* order = order_tests.has(op) ? left.declared_order() : nullptr) {
    if (const auto places = places_in(*order, ranges->ranges()))
      return outcome(test_ranges(place_in(*order, left.expr), op, *places), left);
  }
  return outcome(test_ranges(left.expr, op, *ranges), left);
}

/// Beside an instant, a date stands for its whole day, as a bare date does in a value.
Expr compare_days(Binder& binder, Operator op, const Expr& instant, const Expr& date) {
  if (op == Operator::at_least || op == Operator::less) return compare(op, {instant, instant_of(binder, date)});
  return compare(op, {local_date(binder, instant), date});
}

MaybeTerm test_terms(const BindContext& context, Term left, const syntax::Comparison& test, Location at) {
  constexpr WordSet comparisons{Operator::equal, Operator::not_equal, Operator::greater,
                                Operator::less,  Operator::at_least,  Operator::at_most};
  const auto written = parse_word<Operator>(test.op);
  if (written && !comparisons.has(*written) && left.literal == nullptr) {
    if (!permit_operator(context, left, test.op, at, WordSet<Operator>::all())) return std::nullopt;
    if (const auto* subplan = std::get_if<syntax::Parsed<syntax::Subplan>>(&test.right))
      return bind_membership(context, std::move(left), *context.binder.accept(*subplan), at,
                             written == Operator::not_in);
    return context.binder.fail(
        at, "right", "invalid_value_shape",
        fmt::format("{} takes {}. Between two terms, use =, !=, <, <=, > or >=.", spell(*written),
                    equality_tests.has(*written) ? "a list of values, or a plan" : "constants only"));
  }
  const auto op = permit_operator(context, left, test.op, at, comparisons);
  if (!op) return std::nullopt;
  const auto& other = std::get<syntax::Parsed<syntax::Term>>(test.right);
  MaybeTerm right = bind_term(context, other);
  // The right side is filtered too, by the operator as it reads from there.
  if (!right || !permit_period(context, *right, *other.node, at) ||
      !permit_right_side(context, *right, {mirrored(*op)}, at))
    return std::nullopt;
  if (left.literal && !right->literal) return test_value(context, *right, mirrored(*op), *left.literal, true);
  if (!permit(context, left, Clause::compute, at) || !permit(context, *right, Clause::compute, at)) return std::nullopt;
  if (left.type() == Type::datetime && right->type() == Type::date)
    return outcome(compare_days(context.binder, *op, left.expr, right->expr), left, *right);
  if (left.type() == Type::date && right->type() == Type::datetime) {
    return outcome(compare_days(context.binder, mirrored(*op), right->expr, left.expr), left, *right);
  }
  const bool had_own_order = left.has_own_order() || right->has_own_order();
  if (!unify(context, {&left, &*right}, at, "right")) return std::nullopt;
  if (had_own_order && !left.has_own_order() && order_tests.has(*op)) {
    return context.binder.fail(at, "operator", "operator_not_allowed",
                               "An enum has an order only among its own values. Use = or !=.");
  }
  if (order_tests.has(*op)) return outcome(compare(*op, {left.sort_key(), right->sort_key()}), left, *right);
  return outcome(compare(*op, {left.expr, right->expr}), left, *right);
}

MaybeTerm bind_having_alias(const BindContext& context, const syntax::Term& written) {
  std::vector<std::string_view> aliases;
  for (const Term& column : context.builder.columns) {
    if (column.aggregated) aliases.push_back(column.shown.name);
  }
  const std::string_view name = path_meant(context, written.path(), written.at);
  const Resource* resource = context.start ? context.start->resource : nullptr;
  const auto steps = split(name, '.');
  for (const std::string_view step : std::span(steps).first(steps.size() - 1)) {
    const Relation* relation = resource ? context.binder.view().relation(*resource, step) : nullptr;
    resource = relation ? &relation->target() : nullptr;
  }
  const Column* column = resource ? context.binder.view().column(*resource, steps.back()) : nullptr;
  if (std::ranges::count(aliases, name) > 0 || (column && column->is_measure)) return bind_term(context, written);
  return context.binder.fail(
      written.at, "column", "unknown_alias",
      fmt::format(
          R"({} is not the alias of an aggregate in select{}{}. Test one that is not selected as in [["count"], ">", 1], or test rows in filters.)",
          quote(name), aliases.empty() ? "" : ": ", clip(join(aliases, ", "), 400)),
      suggest(name, aliases));
}

MaybeTerm bind_left(const BindContext& context, const syntax::Term& written, const syntax::Comparison& test,
                    Role role) {
  if (role == Role::filter) return bind_term(context, written);
  if (!test.is_inline || role == Role::qualify) return bind_grouped_term(context, written);
  return !written.path().empty() && !test.op.empty() ? bind_having_alias(context, written)
                                                     : bind_term(context, written);
}

MaybeTerm bind_comparison(const BindContext& context, const syntax::Comparison& test, Location at, Role role) {
  const syntax::Term* written = context.binder.accept(test.left);
  MaybeTerm left = written ? bind_left(context, *written, test, role) : std::nullopt;
  if (!left || !permit_period(context, *left, *written, at)) return std::nullopt;
  if (const auto* fault = std::get_if<syntax::Fault>(&test.right)) return context.binder.fail(*fault);
  const auto* literal = std::get_if<syntax::Literal>(&test.right);
  if (!literal) return test_terms(context, *std::move(left), test, at);

  auto possible = WordSet<Operator>::all();
  if (role == Role::having && test.is_inline)
    possible = possible - pattern_tests - list_tests - WordSet{Operator::in, Operator::not_in, Operator::within};
  const auto op = permit_operator(context, *left, test.op, at, possible);
  if (!op) return std::nullopt;
  if (literal->at == at && literal->value->is_object()) {
    return context.binder.fail(
        at, "value", "invalid_value_shape",
        R"(value holds constants only. To compare with a column, write ["NAME", "=", {"column": "OTHER"}].)");
  }
  return test_value(context, *std::move(left), *op, *literal, false);
}

MaybeTerm bind_group(BindContext context, const syntax::Group& group, Location at, Role role) {
  Binder& binder = context.binder;
  const Limits& limits = binder.view().limits();
  const std::size_t before = binder.mistakes;
  if (++context.depth > limits.filter_depth && !at.in_policy_term())
    return binder.fail(at, "", "filter_too_complex", fmt::format("Groups may nest {} deep.", limits.filter_depth));
  for (const syntax::Fault& fault : group.faults) binder.fail(fault);
  Term term;
  Exprs parts;
  for (const auto& condition : group.conditions) {
    if (!at.in_policy_term() && ++context.budget->nodes > limits.filter_nodes) {
      if (std::exchange(context.budget->exceeded, true)) return std::nullopt;
      return binder.fail(at, "", "filter_too_complex",
                         fmt::format("Filters may hold {} conditions and groups. Use in for many values of one column.",
                                     limits.filter_nodes));
    }
    if (const MaybeTerm part = bind_condition(context, condition, role)) {
      term.absorb(*part);
      parts.push_back(part->expr);
    }
  }
  if (binder.mistakes > before) return std::nullopt;
  term.expr = group.connective == Connective::any ? any_of(parts) : all_of(parts);
  if (group.connective == Connective::negation) term.expr = negate(term.expr);
  return term;
}

MaybeTerm bind_condition(const BindContext& context, const syntax::Parsed<syntax::Condition>& parsed, Role role) {
  const syntax::Condition* condition = context.binder.accept(parsed);
  if (!condition) return std::nullopt;
  const Location at = condition->at;
  MaybeTerm term =
      std::visit(Overloaded{
                     [&](const syntax::Group& group) { return bind_group(context, group, at, role); },
                     [&](const syntax::Comparison& test) { return bind_comparison(context, test, at, role); },
                     [&](const syntax::RelationTest& test) { return bind_relation_test(context, test, at); },
                     [&](const syntax::Existence& test) { return bind_exists(context, test); },
                 },
                 condition->form);
  if (term && role != Role::filter && !std::holds_alternative<syntax::Group>(condition->form)) {
    const auto* test = std::get_if<syntax::Comparison>(&condition->form);
    context.builder.later_terms.push_back({at, test && test->is_inline ? test->left.node->column : "", term->expr});
  }
  return term;
}

MaybeTerm bind_tree(BindContext context, const syntax::Parsed<syntax::Condition>& parsed, Role role) {
  FilterBudget own;
  if (!context.budget) context.budget = &own;
  return parsed.given() ? bind_condition(context, parsed, role) : Term();
}

}  // namespace

MaybeTerm bind_filters(const BindContext& context, const syntax::Parsed<syntax::Condition>& filters) {
  return bind_tree(context, filters, Role::filter);
}

MaybeTerm bind_qualifying(const BindContext& context) {
  return bind_tree(context, context.builder.plan.qualify, Role::qualify);
}

MaybeTerm bind_having(const BindContext& context) {
  return bind_tree(context, context.builder.plan.having, Role::having);
}

}  // namespace querygate::binding
