#include <algorithm>

#include "bind/binder.hpp"

namespace querygate::binding {
namespace {

void retype(Term& term, Type type) {
  Node node = *term.expr;
  node.type = type;
  term.expr = std::make_shared<const Node>(std::move(node));
}

/// Enums keep their order as long as all have the same labels for the same stored values.
bool fits_enum(const Term& term, const Enumeration* enumeration) {
  if (!enumeration || !enumeration->has_own_order()) return !term.literal && term.enumeration == enumeration;
  const auto& entries = enumeration->entries;
  if (term.literal) return std::ranges::count(entries, *term.literal->value, &Enumeration::Entry::label) > 0;
  const auto alike = [](const Enumeration::Entry& a, const Enumeration::Entry& b) {
    return a.label == b.label && a.stored == b.stored;
  };
  return term.has_own_order() && term.enumeration->order == enumeration->order &&
         std::ranges::is_permutation(entries, term.enumeration->entries, alike);
}

std::optional<Type> common_type(Type a, Type b) {
  if (a == b || b == Type::untyped) return a;
  if (a == Type::untyped) return b;
  if (is_numeric(a) && is_numeric(b)) return Type::number;
  if (is_calendar(a) && is_calendar(b)) return Type::datetime;
  return std::nullopt;
}

}  // namespace

Expr local_date(Binder& binder, const Expr& date_or_instant) {
  if (date_or_instant->type == Type::date) return date_or_instant;
  return call("date_of", shift(date_or_instant, binder.scopes.zone(), true));
}

Expr instant_of(Binder& binder, const Expr& date_or_instant) {
  if (date_or_instant->type == Type::datetime) return date_or_instant;
  return shift(call("midnight", date_or_instant), binder.scopes.zone(), false);
}

void spell_labels(Term& term) {
  if (term.labelled()) {
    Exprs args;
    for (const auto& [label, stored] : term.enumeration->entries) {
      args.push_back(compare(Operator::equal, {term.expr, constant(stored, term.type())}));
      args.push_back(constant(label.text(), Type::string));
    }
    term.expr = cases(std::move(args));
  }
  term.enumeration = nullptr;
}

bool mixes_collations(const BindContext& context, const std::vector<Term*>& terms) {
  if (context.binder.engine->collations == Collations::mix) return false;
  std::set<std::string_view> collations;
  for (const Term* term : terms) {
    if (term->expr->collation) collations.insert(*term->expr->collation);
  }
  if (context.binder.engine->collations == Collations::default_gives_way) collations.erase("");
  return collations.size() > 1;
}

bool retype_literal(const BindContext& context, Term& term, const Domain& domain) {
  if (!term.literal || domain.type == Type::untyped) return true;
  const Json& value = *term.literal->value;
  auto ranges = read_operand(domain, Operator::equal, value,
                             is_calendar(domain.type) ? context.binder.calendar(false) : Calendar());
  if (!ranges) {
    context.binder.fail(term.literal->at, "value", std::move(ranges.error()));
    return false;
  }
  const bool whole = domain.type == Type::number && std::holds_alternative<std::int64_t>(ranges->front().first);
  term.expr = constant(ranges->front().first, whole ? Type::integer : domain.type);
  term.enumeration = domain.enumeration;
  term.period = domain.period;
  return true;
}

bool unify(const BindContext& context, std::vector<Term*> terms, Location at, std::string_view key) {
  // Literals follow the other terms; among literals alone, each keeps the type that it was written with.
  const auto literals =
      std::stable_partition(terms.begin(), terms.end(), [](const Term* term) { return !term->literal; });
  const std::span<Term*> leaders(terms.begin(), literals == terms.begin() ? terms.end() : literals);
  const Term& first = *leaders[0];
  const Enumeration* enumeration = first.enumeration;
  const bool one_enum = std::ranges::all_of(terms, [&](const Term* term) { return fits_enum(*term, enumeration); });
  const bool one_period = std::ranges::all_of(leaders, [&](const Term* term) { return term->period == first.period; });
  std::optional<Type> type;
  for (Term* term : leaders) {
    if (!one_enum) spell_labels(*term);
    if (!one_period) term->period.reset();
    const auto common = common_type(type.value_or(term->type()), term->type());
    if (!common) {
      context.binder.fail(
          at, key, "invalid_arguments",
          fmt::format("A {} and a {} do not go together. Convert one with to_string, to_number or to_date.",
                      spell(type.value_or(term->type())), spell(term->type())));
      return false;
    }
    type = common;
  }
  const Domain domain{.type = type == Type::integer ? Type::number : type.value_or(Type::string),
                      .enumeration = one_enum && first.has_own_order() ? enumeration : nullptr,
                      .period = first.period,
                      .rules = context.binder.rules_for(first.period)};
  for (Term* term : terms) {
    if (!retype_literal(context, *term, domain)) return false;
    if (domain.type == Type::datetime && term->type() == Type::date)
      term->expr = instant_of(context.binder, term->expr);
    if (term->type() != Type::untyped) continue;
    if (is_calendar(domain.type)) term->expr = call(domain.type == Type::date ? "to_date" : "to_datetime", term->expr);
    retype(*term, domain.type);
  }
  if (mixes_collations(context, terms)) {
    for (Term* term : terms) term->expr = call("recollated", term->expr);
  }
  if (!context.binder.engine->has_fixed_decimals) return true;
  Exprs numbers;
  for (const Term* term : terms) numbers.push_back(term->expr);
  const bool outgrow = outgrow_one_decimal(numbers);
  const bool scales_differ =
      std::ranges::any_of(numbers, [&](const Expr& each) { return each->scale != numbers[0]->scale; });
  for (Term* term : terms) {
    // A computed number's type may declare more digits than it can have, which would leave no room for the others'.
    const bool is_computed = !term->expr->as<ColumnRef>() && !term->expr->as<Constant>();
    if (outgrow || (scales_differ && is_computed && is_quantity(term->type())))
      term->expr = call(outgrow ? "as_double" : "wide_number", term->expr);
  }
  return true;
}

}  // namespace querygate::binding
