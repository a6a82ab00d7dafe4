#include <algorithm>

#include "bind/binder.hpp"
#include "bind/enum_order.hpp"

namespace querygate {
namespace {

/// Which clause a tree of conditions belongs to. `having` keeps the base format's rules for a bare `column`.
enum class Role : std::uint8_t { filter, having };

MaybeTerm bind_condition(const Place& place, const Json& json, Role role);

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

/// As text, "100" is less than "20". Whoever asks for more than the number 20 means the number that the text spells.
bool orders_text_by_number(const Term& left, Operator op, const Json& value) {
  const auto has_thresholds = [](const Input& input) { return !input.filter_values.empty(); };
  return left.type() == Type::string && !left.enumeration && order_tests.has(op) &&
         std::ranges::none_of(left.inputs, has_thresholds) &&
         (value.is_array() ? std::ranges::all_of(value.items(), &Json::is_number) : value.is_number());
}

MaybeTerm test_value(const Place& place, Term left, Operator op, const Json& holder) {
  if (orders_text_by_number(left, op, holder["value"])) left.expr = call(builtin("to_number", "s"), {left.expr});
  const Domain domain{left.type(), left.enumeration, left.period,
                      left.bare && left.inputs[0].grants.operators.has(Operator::within)};
  const bool needs_zone = left.type() == Type::datetime ? !null_tests.has(op) : op == Operator::within;
  auto spans = read_operand(domain, op, holder["value"],
                            needs_zone ? place.binder.calendar(op == Operator::within) : Calendar());
  if (!spans) return place.binder.fail(holder, "value", std::move(spans.error()));
  if (!permit_values(place, left, op, holder)) return std::nullopt;
  if (const auto* order = order_tests.has(op) ? left.declared_order() : nullptr) {
    if (const auto places = places_in(*order, *spans))
      return outcome(test_spans(place_in(*order, left.expr), op, *places), left);
  }
  return outcome(test_spans(left.expr, op, *spans), left);
}

/// Beside an instant, a date stands for its whole day, as a bare date does in a value.
Expr compare_days(Binder& binder, Operator op, const Expr& instant, const Expr& date) {
  if (op == Operator::at_least || op == Operator::less) return compare(op, {instant, instant_of(binder, date)});
  return compare(op, {local_date(binder, instant), date});
}

/// A period is less than its column says, and testing it would get round the operators granted on the column.
bool permit_period(const Place& place, const Term& term, const Json& written, const Json& condition) {
  const bool readable = written["bucket"].is_null() &&
                        std::ranges::all_of(term.inputs, [](const Input& input) { return input.grants.selectable; });
  return !term.period || readable || permit(place, term, Clause::compute, condition);
}

MaybeTerm test_terms(const Place& place, Term left, const Json& json) {
  constexpr WordSet comparisons{Operator::equal, Operator::not_equal, Operator::greater,
                                Operator::less,  Operator::at_least,  Operator::at_most};
  const auto written = parse_word<Operator>(json["operator"].text());
  if (written && !comparisons.has(*written) && left.literal == nullptr) {
    if (!permit_operator(place, left, json, WordSet<Operator>::all())) return std::nullopt;
    if ((written == Operator::in || written == Operator::not_in) && !json["right"]["plan"].is_null()) {
      return bind_membership(place, std::move(left), json, written == Operator::not_in);
    }
    return place.binder.fail(
        json, "right", "invalid_value_shape",
        fmt::format(R"({} takes "value"{}. Between two terms, use =, !=, <, <=, > or >=.)", spell(*written),
                    equality_tests.has(*written) ? R"(, or "right": {"plan": …})" : ""));
  }
  const auto op = permit_operator(place, left, json, comparisons);
  MaybeTerm right = op ? bind_term(place, json["right"]) : std::nullopt;
  if (!op || !right || !permit_period(place, *right, json["right"], json)) return std::nullopt;
  // The right side is filtered too, by the operator as it reads from there.
  const auto lacks = [&](const Input& input) {
    return !input.grants.operators.has(mirrored(*op)) && (right->bare || !input.grants.any_operator);
  };
  if (const auto input = std::ranges::find_if(right->inputs, lacks);
      input != right->inputs.end() && place.binder.trusted == 0) {
    return place.binder.fail(json, "operator", "operator_not_allowed",
                             fmt::format("{} cannot be compared this way.", quote(input->name)));
  }
  if (left.literal && !right->literal) return test_value(place, *right, mirrored(*op), *left.literal);
  if (!permit(place, left, Clause::compute, json) || !permit(place, *right, Clause::compute, json)) return std::nullopt;
  if (left.type() == Type::datetime && right->type() == Type::date)
    return outcome(compare_days(place.binder, *op, left.expr, right->expr), left, *right);
  if (left.type() == Type::date && right->type() == Type::datetime) {
    return outcome(compare_days(place.binder, mirrored(*op), right->expr, left.expr), left, *right);
  }
  const bool had_own_order = left.has_own_order() || right->has_own_order();
  if (!unify(place, {&left, &*right}, json, "right")) return std::nullopt;
  if (had_own_order && !left.has_own_order() && order_tests.has(*op)) {
    return place.binder.fail(json, "operator", "operator_not_allowed",
                             "An enum has an order only among its own values. Use = or !=.");
  }
  if (order_tests.has(*op)) return outcome(compare(*op, {left.sort_key(), right->sort_key()}), left, *right);
  return outcome(compare(*op, {left.expr, right->expr}), left, *right);
}

MaybeTerm bind_having_alias(const Place& place, const Json& json) {
  std::vector<std::string_view> aliases;
  for (const Term& column : place.query.columns) {
    if (column.aggregated) aliases.push_back(column.shown.name);
  }
  const std::string& name = json["column"].text();
  const Resource* resource = place.start ? place.start->resource : nullptr;
  const auto steps = split(name, '.');
  for (const std::string_view step : std::span(steps).first(steps.size() - 1)) {
    const Relation* relation = resource ? place.binder.view().relation(*resource, step) : nullptr;
    resource = relation ? &relation->target() : nullptr;
  }
  const Column* column = resource ? place.binder.view().column(*resource, steps.back()) : nullptr;
  if (std::ranges::count(aliases, name) > 0 || (column && column->is_measure)) return bind_checked_term(place, json);
  return place.binder.fail(
      json, "column", "unknown_alias",
      fmt::format(
          R"({} is not the alias of an aggregate in select{}{}. Add "function" to test one that is not selected, or test rows in filters.)",
          quote(name), aliases.empty() ? "" : ": ", clip(join(aliases, ", "), 400)),
      suggest(name, aliases));
}

MaybeTerm bind_left(const Place& place, const Json& json, Role role) {
  if (!json["left"].is_null()) {
    for (const char* key : {"column", "function", "args", "filters", "per", "bucket", "outer"}) {
      if (!json[key].is_null())
        return place.binder.fail(json, key, "unknown_key",
                                 fmt::format("{} does not go with left; put it inside.", key));
    }
    return role == Role::having ? bind_grouped_term(place, json["left"]) : bind_term(place, json["left"]);
  }
  if (json["function"].is_null() && json["outer"].is_null() &&
      (!json["column"].is_string() || json["operator"].is_null()))
    return bind_path(place, json, "column");
  const bool names_alias = role == Role::having && json["function"].is_null() && json["outer"].is_null();
  return names_alias ? bind_having_alias(place, json) : bind_checked_term(place, json);
}

MaybeTerm bind_comparison(const Place& place, const Json& json, Role role) {
  Binder& binder = place.binder;
  if (!binder.expect_object(json, {"column", "operator", "value", "left", "right", "function", "args", "filters", "per",
                                   "bucket", "outer"}))
    return std::nullopt;
  MaybeTerm left = bind_left(place, json, role);
  if (!left) return std::nullopt;
  if (!permit_period(place, *left, json["left"].is_null() ? json : json["left"], json)) return std::nullopt;
  const Json& right = json["right"];
  if (!right.is_null() && !json["value"].is_null())
    return binder.fail(json, "right", "invalid_value_shape", "Give value or right, not both.");
  const bool right_is_value = right.members().size() == 1 && right.find("value") && !left->literal;
  if (!right.is_null() && !right_is_value) return test_terms(place, *std::move(left), json);

  auto possible = WordSet<Operator>::all();
  if (role == Role::having && json["left"].is_null())
    possible = possible - pattern_tests - WordSet{Operator::in, Operator::not_in, Operator::within};
  const auto op = permit_operator(place, *left, json, possible);
  if (!op) return std::nullopt;
  if (json["value"].is_object()) {
    return binder.fail(
        json, "value", "invalid_value_shape",
        R"(value holds constants only. To compare with a column, a function or a plan, write "right" in its place.)");
  }
  return test_value(place, *left, *op, right_is_value ? right : json);
}

MaybeTerm bind_each(const Place& place, const Json& group, const Json::Array& conditions, Connective connective,
                    Role role) {
  const std::size_t before = place.binder.mistakes;
  const std::int64_t most = place.binder.view().limits().filter_nodes;
  Term term;
  Exprs parts;
  for (const Json& condition : conditions) {
    if (place.binder.trusted == 0 && ++place.budget->nodes > most) {
      if (!std::exchange(place.budget->exceeded, true)) {
        place.binder.fail(
            group, "", "filter_too_complex",
            fmt::format("Filters may hold {} conditions and groups. Use in for many values of one column.", most));
      }
      return std::nullopt;
    }
    if (const MaybeTerm part = bind_condition(place, condition, role)) {
      term.absorb(*part);
      parts.push_back(part->expr);
      if (role == Role::having && condition["conditions"].is_null())
        place.query.later_terms.emplace_back(&condition, part->expr);
    }
  }
  if (place.binder.mistakes > before) return std::nullopt;
  term.expr = connective == Connective::any ? any_of(parts) : all_of(parts);
  if (connective == Connective::negation) term.expr = negate(term.expr);
  return term;
}

MaybeTerm bind_group(Place place, const Json& json, Role role, bool is_root) {
  Binder& binder = place.binder;
  const std::size_t before = binder.mistakes;
  if (++place.depth > binder.view().limits().filter_depth && binder.trusted == 0) {
    return binder.fail(json, "", "filter_too_complex",
                       fmt::format("Groups may nest {} deep.", binder.view().limits().filter_depth));
  }
  binder.expect_object(json, {"operator", "conditions"});
  const auto connective = parse_word<Connective>(json["operator"].text());
  if (!connective) {
    binder.fail(json, "operator", "invalid_value_shape", R"(A group's operator is "and", "or" or "not".)",
                suggest(json["operator"].text(), Spelling<Connective>::words));
  }
  const Json& conditions = json["conditions"];
  if (conditions.items().empty() && !(is_root && connective == Connective::all && conditions.is_array())) {
    return binder.fail(json, "conditions", "invalid_type", "conditions is a list of one or more conditions.");
  }
  MaybeTerm term = bind_each(place, json, conditions.items(), connective.value_or(Connective::all), role);
  return binder.mistakes > before ? std::nullopt : term;
}

bool is_group(const Json& json) {
  return json.find("conditions") || (json["column"].is_null() && parse_word<Connective>(json["operator"].text()));
}

MaybeTerm bind_condition(const Place& place, const Json& json, Role role) {
  if (json.find("conditions")) return bind_group(place, json, role, false);
  if (!json["relation"].is_null()) return bind_relation_test(place, json);
  const std::string& op = json["operator"].text();
  if (op == "exists" || op == "not_exists") return bind_exists(place, json, op == "not_exists");
  return bind_comparison(place, json, role);
}

MaybeTerm bind_tree(Place place, const Json& json, Role role) {
  FilterBudget own;
  if (!place.budget) place.budget = &own;
  if (is_group(json)) return bind_group(place, json, role, true);
  if (json.is_array() && role == Role::having) {
    ++place.depth;
    return bind_each(place, json, json.items(), Connective::all, role);
  }
  if (!json.is_object()) {
    return place.binder.fail(json, "", "invalid_type",
                             R"(Expected a condition, or a group: {"operator": "and", "conditions": [...]}.)");
  }
  MaybeTerm term = bind_condition(place, json, role);
  if (term && role == Role::having) place.query.later_terms.emplace_back(&json, term->expr);
  return term;
}

}  // namespace

MaybeTerm bind_filters(const Place& place, const Json& parent, std::string_view key) {
  return parent[key].is_null() ? Term() : bind_tree(place, parent[key], Role::filter);
}

MaybeTerm bind_having(const Place& place, const Json& plan) {
  return plan["having"].is_null() ? Term() : bind_tree(place, plan["having"], Role::having);
}

}  // namespace querygate
