#include "bind/stored_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "bind/bind.hpp"
#include "bind/stored_argument.hpp"
#include "syntax/tidy.hpp"
#include "value/suggest.hpp"
#include "value/text.hpp"

namespace querygate {
namespace {

std::string path_under(const std::string& path, std::string_view step) {
  return path.empty() ? std::string(step) : fmt::format("{}.{}", path, step);
}

/// A stored plan with values in place of its parameters.
class Filling {
 public:
  Filling(const NamedTool& tool, const Json& values) : values_(values) {
    plan = fill(tool.plan, "", "").value_or(Json());
  }

  Json plan;
  /// The path in `plan` of each value that was put in, with its parameter. For a list, the path of the whole.
  std::vector<std::pair<std::string, std::string>> origins;

  /// The first parameter at this path, or null.
  [[nodiscard]] const std::string* parameter_at(const std::string& path) const {
    const auto found = std::ranges::find(origins, path, &std::pair<std::string, std::string>::first);
    return found == origins.end() ? nullptr : &found->second;
  }

 private:
  /// Empty when the part needs a parameter that is absent. The nearest condition or optional key around it then goes.
  std::optional<Json> fill(const Json& json, std::string_view key, const std::string& path) {
    const std::size_t known = origins.size();
    auto filled = json.is_array() ? fill_list(json, key, path) : fill_object(json, path);
    if (!filled) origins.resize(known);
    return filled;
  }

  std::optional<Json> fill_list(const Json& json, std::string_view key, const std::string& path) {
    Json list = Json::array();
    for (const Json& item : json.items()) {
      auto filled = fill(item, "", key == "value" ? path : path_under(path, std::to_string(list.items().size())));
      if (!filled && key != "conditions" && key != "having") return std::nullopt;
      if (filled) list.push(*std::move(filled));
    }
    return list.items().empty() && !json.items().empty() ? std::nullopt : std::optional(list);
  }

  std::optional<Json> fill_object(const Json& json, const std::string& path) {
    if (!json.is_object()) return json;
    if (const Json* name = json.find("parameter")) {
      const Json* value = values_.find(name->text());
      origins.emplace_back(path, name->text());
      return value ? std::optional(*value) : std::nullopt;
    }
    Json object = Json::object();
    for (const auto& [key, member] : json.members()) {
      auto filled = fill(member, key, path_under(path, key));
      if (!filled && key != "filters" && key != "having" && key != "qualify" && key != "limit" &&
          key != "min_similarity")
        return std::nullopt;
      if (filled) object.set(key, *std::move(filled));
    }
    return object;
  }

  const Json& values_;
};

/// Finds parameters that stand where none may.
class PlacementCheck {
 public:
  explicit PlacementCheck(const NamedTool& tool) : tool_(tool) {
    visit(tool.plan, "plan", {});
    if (tool.plan.find("cursor")) issues.push_back({"plan.cursor", "invalid_cursor", "A stored plan has no cursor."});
    for (const ToolParameter& parameter : tool.parameters) {
      if (!used_.contains(parameter.name))
        fail("parameters." + parameter.name, "The plan does not use this parameter.");
    }
  }

  std::vector<Issue> issues;

 private:
  struct Spot {
    std::string_view key;
    /// Inside a condition of `filters` or `having`.
    bool in_condition = false;
    /// Under an `or` or a `not`, where dropping a condition would not just widen the result.
    bool under_choice = false;
  };

  void fail(std::string path, std::string message, std::string did_you_mean = {}) {
    issues.push_back({std::move(path), "invalid_parameter", std::move(message), std::move(did_you_mean)});
  }

  void visit(const Json& json, const std::string& path, Spot spot) {
    if (json.find("parameter")) {
      check(json, path, spot);
      return;
    }
    for (std::size_t i = 0; i < json.items().size(); ++i)
      visit(json.items()[i], path_under(path, std::to_string(i)), spot);
    spot.under_choice = spot.under_choice || (json.find("conditions") && json["operator"].text() != "and");
    for (const auto& [key, member] : json.members()) {
      const bool leaves = key == "plan" || key == "when";
      visit(member, path_under(path, key),
            {key, key == "filters" || key == "having" || key == "qualify" || (spot.in_condition && !leaves),
             spot.under_choice});
    }
  }

  void check(const Json& json, const std::string& path, Spot spot) {
    const std::string& name = json["parameter"].text();
    const ToolParameter* parameter = find_named(tool_.parameters, name);
    used_.insert(name);
    const bool own_key = spot.key == "limit" || spot.key == "min_similarity";
    if (!parameter) {
      fail(path + ".parameter", fmt::format("Declare {} under parameters.", quote(name)),
           suggest(name, names_of(tool_.parameters)));
    } else if (json.members().size() > 1) {
      fail(path, "Write {parameter: NAME}, with no other key.");
    } else if (!own_key && spot.key != "value" && spot.key != "text") {
      fail(path,
           "A parameter stands for a value, the limit, or the text or min_similarity of similar; never for a name.");
    } else if (!parameter->required && parameter->fallback.is_null() && !own_key &&
               (!spot.in_condition || spot.under_choice)) {
      fail(path, fmt::format(
                     "When {} is absent its condition is dropped, so it may stand only in filters or having, under and "
                     "groups. Make it required, or give it a default.",
                     name));
    }
  }

  const NamedTool& tool_;
  std::set<std::string> used_;
};

/// Values that the parameter admits: all that the policy names, or else one of its type.
Json::Array samples_of(const ToolParameter& parameter) {
  Json::Array samples = parameter.allowed;
  for (const Json& bound : {parameter.minimum, parameter.maximum}) {
    if (!bound.is_null() && parameter.allowed.empty()) samples.push_back(bound);
  }
  if (samples.empty() && parameter.period) samples.emplace_back(spell_period(Date(), *parameter.period));
  if (samples.empty() && parameter.fallback.is_null()) {
    // In the order of `Type`.
    constexpr std::array by_type{"text",       "1",
                                 "0.5",        "true",
                                 "2000-01-01", "2000-01-01 12:00:00",
                                 "12:00",      "00000000-0000-0000-0000-000000000000"};
    samples.emplace_back(parameter.window ? "today" : by_type.at(static_cast<std::size_t>(parameter.type)));
  }
  for (Json& sample : samples) {
    // Two items suit `in` and `between` alike.
    if (parameter.list) sample = Json::array({sample, sample});
  }
  if (!parameter.fallback.is_null()) samples.push_back(parameter.fallback);
  return samples;
}

/// Arguments with which to try a tool's plan.
class Samples {
 public:
  explicit Samples(const NamedTool& tool) {
    for (const ToolParameter& parameter : tool.parameters) {
      auto& [unbounded, values] = parameters_.emplace_back(parameter, samples_of(parameter));
      // A sample need not be looked for among the values that it came from.
      unbounded.allowed.clear();
      rounds_ = std::max(rounds_, values.size());
    }
  }

  /// How many rounds it takes to use every sample.
  [[nodiscard]] std::size_t rounds() const { return rounds_; }

  /// Every parameter at its sample of this round, or its last.
  [[nodiscard]] Json of_round(std::size_t round) const {
    Json arguments = Json::object();
    for (const auto& [parameter, values] : parameters_) {
      const Json& sample = values[std::min(round, values.size() - 1)];
      const auto checked = read_argument(parameter, sample);
      arguments.set(parameter.name, checked ? *checked : sample);
    }
    return arguments;
  }

 private:
  std::vector<std::pair<ToolParameter, Json::Array>> parameters_;
  std::size_t rounds_ = 1;
};

std::vector<Issue> bind_filled(const View& view, const NamedTool& tool, const Json& values) {
  Filling filling(tool, values);
  if (syntax::PathMap unmoved; auto issue = tidy_plan(filling.plan, unmoved)) return {*std::move(issue)};
  auto bound = bind_for_anyone(view, filling.plan, true);
  std::vector<Issue> issues = bound ? std::vector<Issue>() : std::move(bound.error().issues);
  // A parameter need not repeat its column's enum or filter_values. Its values are then checked with each call.
  std::erase_if(issues, [&](const Issue& issue) {
    const bool unlisted = issue.code == "value_not_in_enum" || issue.code == "value_not_allowed";
    const std::string* name = unlisted ? filling.parameter_at(issue.path) : nullptr;
    const ToolParameter* parameter = name ? find_named(tool.parameters, *name) : nullptr;
    return parameter && parameter->allowed.empty() && parameter->fallback.is_null();
  });
  for (Issue& issue : issues) {
    if (const std::string* name = filling.parameter_at(issue.path))
      issue.message = fmt::format("The parameter {} does not fit here. {}", *name, issue.message);
  }
  return issues;
}

void check_declared_values(const ToolParameter& parameter, std::vector<Issue>& issues) {
  const auto check = [&](const ToolParameter& as, const Json& value, std::string_view key) {
    auto checked = read_argument(as, value);
    if (value.is_null() || checked) return;
    issues.push_back(std::move(checked.error()));
    issues.back().path = fmt::format("parameters.{}.{}", parameter.name, key);
  };
  ToolParameter item = parameter;
  item.list = false;
  item.allowed.clear();
  for (std::size_t i = 0; i < parameter.allowed.size(); ++i)
    check(item, parameter.allowed[i], fmt::format("enum.{}", i));
  check(item, parameter.minimum, "min");
  check(item, parameter.maximum, "max");
  check(parameter, parameter.fallback, "default");
}

/// Binds the plan with every sample, and without its optional parameters.
std::vector<Issue> try_samples(const View& view, const NamedTool& tool) {
  const Samples samples(tool);
  for (std::size_t i = 0; i < samples.rounds(); ++i) {
    if (auto issues = bind_filled(view, tool, samples.of_round(i)); !issues.empty()) return issues;
  }
  Json fewest = samples.of_round(0);
  for (const ToolParameter& parameter : tool.parameters) {
    if (!parameter.required && parameter.fallback.is_null()) fewest.erase(parameter.name);
  }
  std::vector<Issue> issues = bind_filled(view, tool, fewest);
  for (Issue& issue : issues) issue.message = "Without its optional parameters the plan is refused. " + issue.message;
  return issues;
}

}  // namespace

Result<Json> fill_stored_plan(const NamedTool& tool, const Json& arguments) {
  const auto values = read_arguments(tool, arguments);
  if (!values) return values.error();
  return Filling(tool, *values).plan;
}

std::vector<Issue> blame_arguments(const NamedTool& tool, const Json& arguments, const std::vector<Issue>& issues) {
  const auto values = read_arguments(tool, arguments);
  if (!values) return values.error().issues;
  const Filling filling(tool, *values);
  std::vector<Issue> blamed;
  for (const Issue& issue : issues) {
    const std::string* name = filling.parameter_at(issue.path);
    if (!name || std::ranges::count(blamed, *name, &Issue::path) > 0) continue;
    blamed.push_back({*name, issue.code, issue.message, issue.did_you_mean});
  }
  if (blamed.empty())
    blamed.push_back({.code = "invalid_parameter", .message = "This tool cannot run with these arguments."});
  return blamed;
}

std::vector<Issue> check_tool(const Policy& policy, const NamedTool& tool) {
  if (tool.plan.is_null()) return {};
  std::vector<Issue> issues = PlacementCheck(tool).issues;
  for (const ToolParameter& parameter : tool.parameters) check_declared_values(parameter, issues);
  if (!issues.empty()) return issues;

  issues = try_samples(View::complete(policy), tool);
  // The tool may be meant for the callers of a later variant.
  for (const Visibility& failing : policy.passed_over) {
    if (issues.empty() || try_samples(View::complete(policy, failing), tool).empty()) return {};
  }
  for (Issue& issue : issues) issue.path = issue.path.empty() ? "plan" : "plan." + issue.path;
  return issues;
}

bool tool_binds(const View& view, const NamedTool& tool) {
  return bind_filled(view, tool, Samples(tool).of_round(0)).empty();
}

}  // namespace querygate
