#include "bind/stored_argument.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "policy/policy.hpp"
#include "value/operand.hpp"
#include "value/suggest.hpp"
#include "value/text.hpp"

namespace querygate {
namespace {

/// Models send numbers and booleans as text, and text as numbers.
Json in_own_type(const ToolParameter& parameter, const Json& scalar) {
  if (parameter.type == Type::boolean) return convert(scalar, Type::boolean) == Value(true);
  if (!is_numeric(parameter.type)) return scalar.text();
  const auto number = Decimal::parse(scalar.text());
  return number ? Json::number(number->digits) : scalar;
}

/// Exact for integers, which a double cannot tell apart beyond 2^53.
bool is_below(const Json& a, const Json& b) {
  return a.integer() && b.integer() ? a.integer() < b.integer() : a.real() < b.real();
}

Result<Json, Issue> read_scalar_argument(const ToolParameter& parameter, const Json& scalar) {
  if (!scalar.is_scalar())
    return Issue{.code = "invalid_value_shape", .message = "Expected one string, number or boolean."};
  const Domain domain{parameter.window ? Type::datetime : parameter.type};
  if (auto checked = read_operand(domain, parameter.window ? Operator::within : Operator::equal, scalar, {}); !checked)
    return checked.error();
  if (parameter.period && !parse_period(scalar.text(), *parameter.period))
    return Issue{.code = "invalid_parameter",
                 .message = fmt::format("{} is expected.", period_form(*parameter.period))};
  Json value = in_own_type(parameter, scalar);
  const auto equals = [&](const Json& allowed) { return in_own_type(parameter, allowed) == value; };
  if (!parameter.allowed.empty() && std::ranges::none_of(parameter.allowed, equals)) {
    std::vector<std::string> labels;
    for (const Json& allowed : parameter.allowed) labels.push_back(allowed.text());
    return Issue{.code = "value_not_in_enum",
                 .message = fmt::format("{} is not one of: {}.", clip(scalar.dump()), clip(join(labels, ", "), 600)),
                 .did_you_mean = suggest(scalar.text(), labels)};
  }
  const bool low = parameter.minimum.is_number() && is_below(value, parameter.minimum);
  if (low || (parameter.maximum.is_number() && is_below(parameter.maximum, value))) {
    return Issue{.code = "invalid_parameter",
                 .message = fmt::format("Expected at {} {}, but got {}.", low ? "least" : "most",
                                        (low ? parameter.minimum : parameter.maximum).text(), clip(value.text()))};
  }
  return value;
}

}  // namespace

std::string period_form(Bucket period) {
  return fmt::format("A {} such as {}", spell(period), spell_period(Date::of({2026, 8, 6}), period));
}

Result<Json, Issue> read_argument(const ToolParameter& parameter, const Json& value) {
  if (!parameter.list) return read_scalar_argument(parameter, value);
  Json list = value.is_array() ? value : Json::array({value});
  if (value.is_string() && trim(value.text()).starts_with('[')) {
    if (auto parsed = Json::parse(value.text())) list = *std::move(parsed);
  }
  if (list.items().empty() || list.items().size() > max_list_items) {
    return Issue{.code = "invalid_value_shape",
                 .message = fmt::format("Expected a list of 1 to {} values.", max_list_items)};
  }
  for (Json& item : list.edit_items()) {
    auto checked = read_scalar_argument(parameter, item);
    if (!checked) return checked;
    item = *std::move(checked);
  }
  return list;
}

Result<Json> read_arguments(const NamedTool& tool, const Json& arguments) {
  constexpr std::size_t max_unknown_keys = 20;
  std::vector<Issue> issues;
  const auto names = names_of(tool.parameters);
  for (const auto& [key, value] : arguments.members()) {
    if (find_named(tool.parameters, key) || issues.size() >= max_unknown_keys) continue;
    issues.push_back({clip(key), "unknown_key",
                      fmt::format("Unknown argument {}. This tool takes: {}.", quote(key),
                                  names.empty() ? "none" : join(names, ", ")),
                      suggest(key, names)});
  }
  Json values = Json::object();
  for (const ToolParameter& parameter : tool.parameters) {
    const Json& given = arguments[parameter.name];
    const bool blank = given.is_null() || (!parameter.required && (given == Json("") || given == Json::array()));
    const Json& value = blank ? parameter.fallback : given;
    if (value.is_null()) {
      if (parameter.required) issues.push_back({parameter.name, "invalid_parameter", parameter.name + " is required."});
    } else if (auto checked = read_argument(parameter, value)) {
      values.set(parameter.name, *std::move(checked));
    } else {
      issues.push_back(std::move(checked.error()));
      issues.back().path = parameter.name;
    }
  }
  if (issues.empty()) return values;
  return Error{.failure = Failure::invalid_query_plan,
               .message = "The call was refused. Mend every error and send it again.",
               .issues = std::move(issues)};
}

}  // namespace querygate
