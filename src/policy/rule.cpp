#include "policy/rule.hpp"

#include <fmt/core.h>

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

Json plain_item(const Json& item, Type type) {
  if (type == Type::uuid) return std::get<Uuid>(*convert(item, type)).text;
  if (const auto number = is_numeric(type) ? Decimal::parse(item.text()) : std::nullopt)
    return Json::number(number->digits);
  return item.is_bool() ? item : Json(item.text());
}

}  // namespace

Error missing_attribute(std::string_view name) {
  return {
      .failure = Failure::caller_incomplete,
      .message = "The caller's identity lacks something that this request needs. No change to the plan can mend that.",
      .detail = fmt::format("The caller attribute \"{}\" is missing, null or of the wrong type.", name)};
}

Json Attribute::plain_value(const Caller& caller) const {
  const Json* value = of(caller);
  if (!value || !list) return value ? plain_item(*value, type) : Json();
  Json items = Json::array();
  for (const Json& item : value->items()) items.push(plain_item(item, type));
  return items;
}

const Json* Attribute::of(const Caller& caller) const {
  const Json& value = caller[name];
  const auto fits = [&](const Json& item) { return has_type(item, type); };
  return (list ? value.is_array() && std::ranges::all_of(value.items(), fits) : fits(value)) ? &value : nullptr;
}

bool Rule::is_public() const {
  const auto* group = std::get_if<RuleGroup>(&kind);
  return group && group->connective == Connective::all && group->rules.empty();
}

std::optional<bool> holds(const CallerTest& test, const Caller& caller, bool negated) {
  const Json* value = test.attribute.of(caller);
  const bool may_assume = !negated && test.op != Operator::not_equal && test.op != Operator::not_in;
  if (!value && may_assume && !caller.assumed(test.attribute.name).is_null())
    value = &caller.assumed(test.attribute.name);
  if (!value) return std::nullopt;
  const auto listed = [&](const Json& item) {
    return std::ranges::find(test.values, convert(item, test.attribute.type)) != test.values.end();
  };
  if (test.op == Operator::contains) return std::ranges::any_of(value->items(), listed);
  return listed(*value) == (test.op == Operator::equal || test.op == Operator::in);
}

std::optional<bool> shows(const Rule& rule, const Caller& caller, bool negated) {
  if (const auto* test = std::get_if<CallerTest>(&rule.kind)) return holds(*test, caller, negated);
  if (const auto* callback = std::get_if<VisibilityCallback>(&rule.kind)) return (*callback)(caller);
  const auto& group = std::get<RuleGroup>(rule.kind);
  const bool decisive = group.connective == Connective::any;
  std::optional<bool> outcome = !decisive;
  for (const Rule& part : group.rules) {
    const std::optional<bool> shown = shows(part, caller, negated || group.connective == Connective::negation);
    if (shown != !decisive) outcome = shown;
    if (shown == decisive) break;
  }
  return outcome && group.connective == Connective::negation ? !*outcome : outcome;
}

}  // namespace querygate
