#include <fmt/core.h>

#include <algorithm>

#include "audit_report/recurrence.hpp"
#include "bind/stored_plan.hpp"
#include "draft/naming.hpp"
#include "policy/yaml.hpp"
#include "value/text.hpp"

namespace querygate::audit_report {
namespace {

/// Each type accepts values that the later ones refuse, so the first that fits a column is the column's own type.
constexpr std::array types_to_try{Type::string, Type::number, Type::boolean, Type::integer,
                                  Type::date,   Type::time,   Type::uuid};

class ToolMaker {
 public:
  explicit ToolMaker(const Recurrence& recurrence) : recurrence_(&recurrence) {
    tool_.plan = with_parameters(recurrence.plan, "plan");
  }

  /// Tries other types for the parameters that do not fit, and gives the issues that remain.
  std::vector<Issue> fit_to(const Policy& policy) {
    std::vector<Issue> issues = check_tool(policy, tool_);
    for (const Type type : types_to_try) {
      for (std::size_t i = 0; i < paths_.size(); ++i) {
        if (std::ranges::count(issues, paths_[i], &Issue::path) > 0) tool_.parameters[i].type = type;
      }
      if (!issues.empty()) issues = check_tool(policy, tool_);
    }
    return issues;
  }

  [[nodiscard]] std::string parameters_and_plan() const {
    std::string out = tool_.parameters.empty() ? "" : "    parameters:\n";
    for (const ToolParameter& parameter : tool_.parameters) {
      const Json type(parameter.window ? "window" : spell(parameter.type));
      out += fmt::format("      {}: {{type: {}}}\n", to_yaml(parameter.name),
                         to_yaml(parameter.list ? Json::array({type}) : type));
    }
    out += "    plan:\n";
    for (const auto& [key, clause] : tool_.plan.members())
      out += fmt::format("      {}: {}\n", to_yaml(key), to_yaml(clause));
    return out;
  }

 private:
  Json with_parameters(const Json& part, const std::string& path) {
    if (!part.is_array() && !part.is_object()) return part;
    Json copy = part.is_array() ? Json::array() : Json::object();
    for (std::size_t i = 0; i < part.items().size(); ++i)
      copy.push(with_parameters(part.items()[i], fmt::format("{}.{}", path, i)));
    for (const auto& [key, member] : part.members()) {
      if (member.is_null() || key == "cursor") continue;
      const std::string inner = fmt::format("{}.{}", path, key);
      const auto seen = recurrence_->values.find(inner);
      const bool varies = seen != recurrence_->values.end() && seen->second.varies;
      copy.set(key, varies ? parameter_for(part, key, inner, seen->second) : with_parameters(member, inner));
    }
    return copy;
  }

  Json parameter_for(const Json& condition, const std::string& key, const std::string& path, const ValueSeen& seen) {
    const std::string& op = condition["operator"].text();
    std::string name =
        key == "text"
            ? key
            : draft::snake_case(condition["column"].text() + condition["left"]["column"].text()).substr(0, 50);
    if (name.empty() || !is_letter(name[0])) name = "value";
    const auto declare = [&](std::string_view suffix) {
      tool_.parameters.push_back(
          {.name = names_.claim(name + std::string(suffix)),
           .type = op == "within" || key == "text" ? Type::string : seen.type.value_or(Type::string),
           .window = op == "within",
           .list = op == "in" || op == "not_in" || op == "has_any" || op == "has_all"});
      paths_.push_back(path);
      return Json::object({{"parameter", tool_.parameters.back().name}});
    };
    return op == "between" ? Json::array({declare("_from"), declare("_to")}) : declare("");
  }

  const Recurrence* recurrence_;
  NamedTool tool_;
  /// The path of each parameter in the plan.
  std::vector<std::string> paths_;
  draft::NameRegister names_;
};

}  // namespace

std::string write_named_tool(const std::string& name, const Recurrence& recurrence, const Policy* policy) {
  ToolMaker maker(recurrence);
  const std::vector<Issue> issues = policy ? maker.fit_to(*policy) : std::vector<Issue>();
  const std::string entry = fmt::format("  {}:\n    description: Say here which question this answers.\n{}",
                                        to_yaml(name), maker.parameters_and_plan());
  std::string out = fmt::format("  # Ran {} times.\n", recurrence.count);
  if (issues.empty()) return out + entry;
  out += fmt::format("  # The current policy refuses this tool: {}\n",
                     printable(issues[0].path + ": " + issues[0].message));
  for (const std::string_view line : split(entry, '\n')) {
    if (!line.empty()) out += fmt::format("  # {}\n", line.substr(2));
  }
  return out;
}

}  // namespace querygate::audit_report
