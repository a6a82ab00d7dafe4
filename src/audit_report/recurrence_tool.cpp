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

/// Where a path of relations leads. With `to_column`, its last step is left out.
const Resource* follow(const Resource* from, std::string_view path, bool to_column) {
  std::vector<std::string_view> steps = split(path, '.');
  if (to_column) steps.pop_back();
  for (const std::string_view step : steps) {
    const Relation* relation = from ? from->relation(step) : nullptr;
    from = relation ? &relation->target() : nullptr;
  }
  return from;
}

/// The labels of the enum that a condition tests, if it tests one.
Json::Array labels_tested(const Json& term, const Resource* from) {
  const std::string& path = term["column"].text();
  const Resource* owner = term["function"].is_null() && !path.empty() ? follow(from, path, true) : nullptr;
  const Column* column = owner ? owner->column(split(path, '.').back()) : nullptr;
  Json::Array labels;
  if (!column || !column->enumeration || column->redacted) return labels;
  for (const Enumeration::Entry& entry : column->enumeration->entries) labels.push_back(entry.label);
  return labels;
}

/// The bucket of a term, or of the selected term or group key that it names.
std::optional<Bucket> bucket_tested(const Json& term, const Json& plan) {
  std::string bucket = term["bucket"].text();
  std::string column = term["column"].text();
  for (const Json& entry : plan["select"].items()) {
    if (column.empty() || entry["as"].text() != column) continue;
    bucket = entry["bucket"].text();
    for (const Json& key : plan["group_by"].items()) {
      if (bucket.empty() && key["column"] == entry["column"]) bucket = key["bucket"].text();
    }
  }
  const auto period = parse_word<Bucket>(bucket);
  return period == Bucket::day || period == Bucket::hour ? std::nullopt : period;
}

/// A period whose spelling depends on the calendar has no type of its own. Its default shows how it is written.
void make_period(ToolParameter& parameter, Bucket period, const Json& first) {
  const Json& sample = first.is_array() && !first.items().empty() ? first.items()[0] : first;
  parameter.type = Type::string;
  if (!fiscal_buckets.has(period) && (period != Bucket::week || parse_period(sample.text(), period))) {
    parameter.period = period;
  } else {
    parameter.fallback = parameter.list ? first : sample;
    parameter.required = false;
  }
}

class ToolMaker {
 public:
  ToolMaker(const Recurrence& recurrence, const Policy* policy) : recurrence_(&recurrence), policy_(policy) {
    tool_.plan = with_parameters(recurrence.plan, "plan", {&recurrence.plan});
  }

  /// Tries other types for the parameters that do not fit, and gives the issues that remain.
  std::vector<Issue> fit_to(const Policy& policy) {
    std::vector<Issue> issues = check_tool(policy, tool_);
    for (const Type type : types_to_try) {
      for (std::size_t i = 0; i < paths_.size(); ++i) {
        ToolParameter& parameter = tool_.parameters[i];
        if (std::ranges::count(issues, paths_[i], &Issue::path) > 0 && !parameter.period &&
            parameter.fallback.is_null())
          parameter.type = type;
      }
      if (!issues.empty()) issues = check_tool(policy, tool_);
    }
    return issues;
  }

  [[nodiscard]] std::string parameters_and_plan() const {
    std::string out = tool_.parameters.empty() ? "" : "    parameters:\n";
    for (const ToolParameter& parameter : tool_.parameters) {
      const Json type(parameter.window ? "window"
                                       : (parameter.period ? spell(*parameter.period) : spell(parameter.type)));
      Json declared = Json::object({{"type", parameter.list ? Json::array({type}) : type}});
      if (!parameter.allowed.empty()) declared.set("enum", parameter.allowed);
      if (!parameter.fallback.is_null()) declared.set("default", parameter.fallback);
      out += fmt::format("      {}: {}\n", to_yaml(parameter.name), to_yaml(declared));
    }
    out += "    plan:\n";
    for (const auto& [key, clause] : tool_.plan.members())
      out += fmt::format("      {}: {}\n", to_yaml(key), to_yaml(clause));
    return out;
  }

 private:
  struct Place {
    const Json* plan = nullptr;
    /// Where paths start, if that is known.
    const Resource* resource = nullptr;
  };

  Json with_parameters(const Json& part, const std::string& path, Place place) {
    if (!part.is_array() && !part.is_object()) return part;
    if (part.find("select")) place = {&part, policy_ ? policy_->resource(part["resource"].text()) : nullptr};
    if (part["relation"].is_string()) place.resource = follow(place.resource, part["relation"].text(), false);
    Json copy = part.is_array() ? Json::array() : Json::object();
    for (std::size_t i = 0; i < part.items().size(); ++i)
      copy.push(with_parameters(part.items()[i], fmt::format("{}.{}", path, i), place));
    for (const auto& [key, member] : part.members()) {
      if (member.is_null() || key == "cursor") continue;
      const std::string inner = fmt::format("{}.{}", path, key);
      const auto seen = recurrence_->values.find(inner);
      const bool varies = seen != recurrence_->values.end() && seen->second.varies;
      copy.set(key,
               varies ? parameter_for(part, key, inner, seen->second, place) : with_parameters(member, inner, place));
    }
    return copy;
  }

  Json parameter_for(const Json& condition, const std::string& key, const std::string& path, const ValueSeen& seen,
                     Place place) {
    const std::string& op = condition["operator"].text();
    std::string name =
        key == "text"
            ? key
            : draft::snake_case(condition["column"].text() + condition["left"]["column"].text()).substr(0, 50);
    if (name.empty() || !is_letter(name[0])) name = "value";
    const Json& term = condition["left"].is_object() ? condition["left"] : condition;
    const bool is_text = op == "within" || key == "text";
    const auto declare = [&](std::string_view suffix) {
      ToolParameter& parameter = tool_.parameters.emplace_back(
          ToolParameter{.name = names_.claim(name + std::string(suffix)),
                        .type = is_text ? Type::string : seen.type.value_or(Type::string),
                        .window = op == "within",
                        .list = op == "in" || op == "not_in" || op == "has_any" || op == "has_all"});
      if (op == "=" || op == "!=" || parameter.list) parameter.allowed = labels_tested(term, place.resource);
      // A whole number was seen, but the column may hold others. If it does not, `fit_to` finds that out.
      if (policy_ && parameter.type == Type::integer && parameter.allowed.empty()) parameter.type = Type::number;
      if (const auto period = is_text ? std::nullopt : bucket_tested(term, *place.plan))
        make_period(parameter, *period, seen.first);
      paths_.push_back(path);
      return Json::object({{"parameter", tool_.parameters.back().name}});
    };
    return op == "between" ? Json::array({declare("_from"), declare("_to")}) : declare("");
  }

  const Recurrence* recurrence_;
  const Policy* policy_;
  NamedTool tool_;
  /// The path of each parameter in the plan.
  std::vector<std::string> paths_;
  draft::NameRegister names_;
};

}  // namespace

std::string write_named_tool(const std::string& name, const Recurrence& recurrence, const Policy* policy) {
  ToolMaker maker(recurrence, policy);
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
