#include <algorithm>

#include "bind/binder.hpp"
#include "tree/enum_order.hpp"

namespace querygate::binding {
namespace {

constexpr int widest_safe_digits = 30;

char parameter_at(const Function& function, std::size_t index) {
  return function.parameters[function.parameter_for(index)];
}

bool accepts(char letter, const Term& term) {
  const Type type = term.labelled() ? Type::string : term.type();
  const Json& written = term.literal ? *term.literal->value : Json::object();
  const auto stamp = parse_timestamp(written.text());
  switch (letter) {
    case 'n':
    case 'N':
      return is_numeric(type) || type == Type::untyped;
    case 'i':
    case 'I':
      return type == Type::integer;
    case 'k':
      return written.integer() >= 0 && written.integer() <= 10'000;
    case 'p':
      return written.real() >= 0.0 && written.real() <= 1.0;
    case 's':
      return type == Type::string || type == Type::untyped;
    case 'v':
      return type == Type::interval;
    case 'j':
      return type == Type::json;
    case 'T':
      return type == Type::time;
    case 'u':
      return type == Type::uuid;
    case 'D':
      return type == Type::date || (stamp && !stamp->has_time);
    case 'd':
    case 'w':
    case 't':
      return is_calendar(type) || stamp.has_value();
    case 'a':
      return is_comparable(type);
    default:
      return type != Type::vector;
  }
}

bool fits(const Function& function, const std::vector<Term>& arguments) {
  const std::size_t letters = function.parameters.size();
  if (function.parameters.ends_with('+') ? arguments.size() + 1 < letters || arguments.size() > 100
                                         : arguments.size() != letters)
    return false;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (!accepts(parameter_at(function, i), arguments[i])) return false;
  }
  if (function.name == "round" && letters == 2) return arguments[1].literal->value->integer() <= 15;
  if (function.name == "ntile") return arguments[0].literal->value->integer() > 0;
  const bool extreme = function.name == "min" || function.name == "max";
  return !extreme || Grants::fitting(arguments[0].type()).aggregates.has(Aggregate::min);
}

/// Converts an argument to what the function's SQL expects. See `Function::parameters`.
bool convert_argument(const BindContext& context, Term& term, char letter) {
  Binder& binder = context.binder;
  if (letter == 'a' || letter == 'x') return true;
  spell_labels(term);
  if (term.literal && contains("dDwt", {&letter, 1})) {
    const auto stamp = parse_timestamp(term.literal->value->text());
    if (!retype_literal(context, term, {stamp && stamp->has_time ? Type::datetime : Type::date})) return false;
  }
  Expr& expr = term.expr;
  if (letter == 'n') {
    if (expr->digits > widest_safe_digits) expr = call("bounded", expr);
    expr = call(expr->type == Type::integer ? "wide_integer" : "wide_number", expr);
  } else if (letter == 'i') {
    expr = call("small_integer", expr);
  } else if (letter == 'k') {
    expr = digits(term.literal->value->integer().value_or(0));
  } else if (letter == 'p') {
    expr = constant(term.literal->value->real().value_or(0), Type::number);
  } else if (letter == 's' && expr->type == Type::untyped) {
    expr = call("untyped_to_text", expr);
  } else if (letter == 'd') {
    expr = local_date(binder, expr);
  } else if (letter == 't') {
    expr = instant_of(binder, expr);
  } else if (letter == 'w') {
    expr = expr->type == Type::date ? call("midnight", expr) : shift(expr, binder.scopes.zone(), true);
  }
  return true;
}

std::optional<std::vector<Term>> bind_arguments(const BindContext& context, const syntax::Call& written,
                                                bool aggregates_rows) {
  const bool windowed = written.over.given();
  BindContext inner = aggregates_rows ? context.per_row() : context;
  if (windowed) {
    inner.allows_windows = false;
    if (inner.aliases != Aliases::none) inner.aliases = Aliases::before_columns;
  }
  const std::size_t before = context.binder.mistakes;
  std::vector<Term> arguments;
  const auto add = [&](MaybeTerm term) {
    if (term && (term->windowed && windowed)) {
      context.binder.fail(written.at, "over", "misplaced_term",
                          "A window cannot wrap another. Compute the first in a step (with).");
    } else if (term) {
      arguments.push_back(*std::move(term));
    }
  };
  if (written.column.given() && written.args.given)
    return context.binder.fail(written.at, "args", "invalid_arguments", "Give column or args, not both.");
  if (const syntax::Path* column = context.binder.accept(written.column)) {
    MaybeTerm term = bind_path(inner, *column, written.at);
    add(windowed ? as_grouped(inner, std::move(term), written.at) : std::move(term));
  }
  for (const auto& parsed : context.binder.accept(written.args)) {
    if (const syntax::Term* argument = context.binder.accept(parsed))
      add(windowed ? bind_grouped_term(inner, *argument) : bind_term(inner, *argument));
  }
  if (context.binder.mistakes > before) return std::nullopt;
  return arguments;
}

std::nullopt_t refuse_name(const BindContext& context, const syntax::Call& written,
                           const std::vector<Term>& arguments) {
  std::vector<std::string_view> names{"count"};
  if (arguments.size() == 1 && arguments[0].bare) names = arguments[0].inputs[0].grants.aggregates.spelled();
  const std::string granted = names.empty() ? "" : fmt::format(" Aggregates allowed here: {}.", join(names, ", "));
  const auto computable = [](const Term& term) { return term.passed_on().computable; };
  const bool computing = std::ranges::all_of(arguments, computable);
  for (const Function& function : functions()) {
    if (computing && function.kind != FunctionKind::internal && context.binder.engine->runs(function) &&
        std::ranges::count(names, function.name) == 0) {
      names.push_back(function.name);
    }
  }
  const std::string_view name = written.function;
  return context.binder.fail(written.at, "function", "function_not_allowed",
                             fmt::format("There is no function {}.{}", quote(name),
                                         computing ? " The functions are: " + join(names, ", ") + '.' : granted),
                             suggest_keyword(name, names));
}

std::nullopt_t refuse_arguments(const BindContext& context, const syntax::Call& written,
                                std::span<const Function> candidates, const std::vector<Term>& arguments) {
  std::vector<std::string> signatures;
  for (const Function& candidate : candidates) signatures.push_back(candidate.signature());
  std::vector<std::string_view> given;
  given.reserve(arguments.size());
  for (const Term& argument : arguments) given.push_back(spell(argument.labelled() ? Type::string : argument.type()));
  const bool has_constants = std::ranges::any_of(
      candidates, [](const Function& each) { return each.parameters.find_first_of("kp") != std::string_view::npos; });
  const std::string message =
      fmt::format("Expected {}, but got ({}).{}", join(signatures, " or "), join(given, ", "),
                  has_constants ? R"( A count or a fraction is a constant in its range, such as 1.)" : "");
  if (arguments.empty()) return context.binder.fail(written.at, "column", "invalid_type", message);
  return context.binder.fail(written.at, written.args.given ? "args" : "function",
                             written.args.given ? "invalid_arguments" : "function_not_allowed", message);
}

bool picks_by_order(const Function& function) {
  return function.name == "min" || function.name == "max" || function.name == "least" || function.name == "greatest";
}

/// A product or a quotient is in another unit, even with a constant.
bool keeps_unit(const Function& function) {
  constexpr std::array names{"add", "subtract", "abs", "round", "floor", "ceil"};
  return function.result == 'a' || std::ranges::count(names, function.name) > 0;
}

Term call_scalar(const BindContext& context, const Function& function, const std::vector<Term>& arguments) {
  Term term;
  Exprs args;
  for (const Term& argument : arguments) {
    term.absorb(argument);
    args.push_back(argument.expr);
  }
  if (function.name == "now" || function.name == "today") {
    Calendar calendar = context.binder.calendar(true);
    calendar.now = context.binder.request.inputs.expose().window_clock();
    term.expr =
        function.name == "now" ? constant(calendar.now, Type::datetime) : constant(calendar.today(), Type::date);
    return term;
  }
  if (function.name == "start_of_hour" && args[0]->as<ZoneShift>()) {
    term.expr = start_of_period(context.binder, args[0]->args[0], Bucket::hour);
  } else if (function.name == "start_of_week") {
    term.expr = start_of_period(context.binder, args[0], Bucket::week);
  } else {
    term.expr = call(function, std::move(args));
    if (function.name.starts_with("add_")) term.expr = call("in_calendar", term.expr);
    if (function.result == 'w') term.expr = shift(term.expr, context.binder.scopes.zone(), false);
  }
  if (keeps_unit(function))
    term.shown.unit = common_unit(std::span(arguments).first(function.name == "round" ? 1 : arguments.size()));
  if (function.result == 'a') term.period = arguments[0].period;
  if (function.result == 'a' && arguments[0].has_own_order()) term.enumeration = arguments[0].enumeration;
  if (!is_numeric(term.type())) term.units.clear();
  return term;
}

}  // namespace

MaybeTerm bind_call(const BindContext& context, const syntax::Call& written) {
  Binder& binder = context.binder;
  const std::span<const Function> candidates = overloads(written.function);
  const FunctionKind kind = candidates.empty() ? FunctionKind::aggregate : candidates[0].kind;
  const bool windowed = written.over.given();
  auto arguments = bind_arguments(context, written, kind == FunctionKind::aggregate && !windowed);
  if (!arguments) return std::nullopt;
  if (candidates.empty()) return refuse_name(context, written, *arguments);
  if (kind != FunctionKind::aggregate && written.filters.given())
    return binder.fail(written.at, "filters", "unknown_key", "Only an aggregate takes filters.");
  if ((kind != FunctionKind::aggregate || windowed) && written.per.given())
    return binder.fail(written.at, "per", "unknown_key", "Only an aggregate without over takes per.");
  if (kind == FunctionKind::scalar && windowed)
    return binder.fail(written.at, "over", "unknown_key", "Only an aggregate or a window function takes over.");
  if (kind == FunctionKind::window && !windowed) {
    return binder.fail(written.at, "over", "invalid_type",
                       fmt::format(R"(This function needs over, as in ["{}", …, {{"over": {{"sort": ["NAME"]}}}}].)",
                                   written.function));
  }
  if (candidates[0].name == "json_key") return bind_json_key(context, written, *arguments);
  if (!permit_arguments(context, written, candidates[0], *arguments)) return std::nullopt;

  const auto function =
      std::ranges::find_if(candidates, [&](const Function& candidate) { return fits(candidate, *arguments); });
  if (function == candidates.end()) return refuse_arguments(context, written, candidates, *arguments);
  if (!binder.engine->runs(*function)) {
    return binder.fail(written.at, "function", "unsupported_on_engine",
                       fmt::format("This database cannot compute {}.", function->name));
  }
  std::vector<Term*> alike;
  for (std::size_t i = 0; i < arguments->size(); ++i) {
    if (parameter_at(*function, i) == 'a') alike.push_back(&(*arguments)[i]);
    if (!convert_argument(context, (*arguments)[i], parameter_at(*function, i))) return std::nullopt;
  }
  if (alike.size() > 1 && !unify(context, alike, written.at, "args")) return std::nullopt;

  std::vector<Term*> texts;
  for (std::size_t i = 0; i < arguments->size(); ++i) {
    if (parameter_at(*function, i) == 's') texts.push_back(&(*arguments)[i]);
  }
  if (texts.size() > 1 && mixes_collations(context, texts)) {
    for (Term* text : texts) text->expr = call("recollated", text->expr);
  }

  std::string alias(function->name);
  if (!arguments->empty() && (*arguments)[0].bare) alias += '_' + (*arguments)[0].shown.name;
  const bool by_declared_order = picks_by_order(*function) && (*arguments)[0].declared_order();
  for (Term& argument : by_declared_order ? std::span(*arguments) : std::span<Term>())
    argument.expr = argument.sort_key();
  MaybeTerm term;
  if (kind == FunctionKind::scalar) {
    term = call_scalar(context, *function, *arguments);
  } else {
    term = (windowed ? bind_window : bind_aggregate)(context, written, *function, *arguments);
  }
  if (term && by_declared_order) term->expr = member_of(term->expr);
  if (term) term->shown.name = std::move(alias);
  return term;
}

}  // namespace querygate::binding
