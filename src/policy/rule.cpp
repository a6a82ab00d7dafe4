#include "policy/rule.hpp"

#include <algorithm>

namespace querygate {
namespace {

bool has_type(const Json& value, Type type) {
  if (is_calendar(type)) return parse_timestamp(value.text()).has_value();
  if (type == Type::boolean) return value.is_bool();
  // Tokens carry numeric ids as strings and the reverse. Only the plain spelling counts, so that "07" is never 7.
  const auto converted = value.is_bool() ? std::nullopt : convert(value, type);
  if (converted && (type == Type::integer || (type == Type::string && value.is_number()))) {
    const auto plain = Decimal::parse(value.text());
    return plain && plain->digits == value.text();
  }
  return converted.has_value();
}

}  // namespace

const Json* Attribute::of(const Caller& caller) const {
  const Json& value = caller[name];
  const auto fits = [&](const Json& item) { return has_type(item, type); };
  return (list ? value.is_array() && std::ranges::all_of(value.items(), fits) : fits(value)) ? &value : nullptr;
}

bool Rule::is_public() const {
  const auto* group = std::get_if<RuleGroup>(&kind);
  return group && group->connective == Connective::all && group->rules.empty();
}

std::optional<bool> holds(const CallerTest& test, const Caller& caller) {
  const Json* value = test.attribute.of(caller);
  if (!value) return std::nullopt;
  const auto listed = [&](const Json& item) {
    return std::ranges::find(test.values, convert(item, test.attribute.type)) != test.values.end();
  };
  if (test.op == Operator::contains) return std::ranges::any_of(value->items(), listed);
  return listed(*value) == (test.op == Operator::equal || test.op == Operator::in);
}

std::optional<bool> shows(const Rule& rule, const Caller& caller) {
  if (const auto* test = std::get_if<CallerTest>(&rule.kind)) return holds(*test, caller);
  if (const auto* callback = std::get_if<VisibilityCallback>(&rule.kind)) return (*callback)(caller);
  const auto& group = std::get<RuleGroup>(rule.kind);
  const bool decisive = group.connective == Connective::any;
  std::optional<bool> outcome = !decisive;
  for (const Rule& part : group.rules) {
    const std::optional<bool> shown = shows(part, caller);
    if (shown != !decisive) outcome = shown;
    if (shown == decisive) break;
  }
  return outcome && group.connective == Connective::negation ? !*outcome : outcome;
}

}  // namespace querygate
