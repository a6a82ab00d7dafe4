#include "console/plan_trial.hpp"

#include <algorithm>

#include "audit_report/recurrence.hpp"
#include "console/bound_words.hpp"
#include "console/caller_access.hpp"
#include "contract/plan_words.hpp"
#include "export/csv.hpp"
#include "gate/pipeline.hpp"
#include "syntax/tidy.hpp"
#include "value/text.hpp"

namespace querygate::console {
namespace {

/// The `tool` in the audit records, so that an operator's run as some caller is not mistaken for that caller's own.
constexpr std::string_view audited_as = "querygate console";

Json refusal(const Error& error) { return Json::object({{"refusal", error_for_operator(error)}}); }

/// Whether the toolset takes whole plans, and offers every resource of this one.
bool agent_could_send(const Trial& trial, const std::string& root) {
  const auto current = trial.gate.pipeline(trial.caller);
  const Pipeline& pipeline = *current;
  const ToolsetOptions& toolset = pipeline.policy().toolset;
  Offer offer = toolset.resources;
  if (toolset.style == ToolStyle::per_resource) {
    if (offer && std::ranges::count(*offer, root) == 0) return false;
    offer = std::vector{root};
  } else if (toolset.style != ToolStyle::two_tools) {
    return false;
  }
  return !offer || pipeline.explain(plan_from_text(trial.plan), {trial.caller, trial.options, offer});
}

Json as_texts(const Json::Array& values) {
  Json::Array texts;
  texts.reserve(values.size());
  for (const Json& value : values) {
    texts.push_back(value.is_null() ? Json() : Json(value.is_scalar() ? value.text() : value.dump()));
  }
  return texts;
}

/// Whether the value at this dotted path is in a condition or a search, as opposed to, say, a function's argument.
bool is_sought(std::string_view path) {
  auto steps = split(path, '.');
  steps.pop_back();
  if (is_digit(steps.back()[0])) steps.pop_back();
  return std::ranges::count(std::to_array<std::string_view>({"filters", "conditions", "having", "qualify", "similar"}),
                            steps.back()) > 0;
}

}  // namespace

Json error_for_operator(const Error& error) { return error.to_json().set("detail", error.detail); }

Json check_plan(const Trial& trial) {
  const auto current = trial.gate.pipeline(trial.caller);
  const Pipeline& pipeline = *current;
  const auto statement = trial.gate.explain(trial.plan, trial.caller, trial.options);
  if (!statement) return refusal(statement.error());

  // The gate does not hand out its bound plan. This second one only gives the words the resources and the limit.
  const Policy& policy = pipeline.policy();
  const Json plan = read_tidy_plan(trial.plan)->json;
  const auto view = *pipeline.view(trial.caller);
  const auto now = trial.options.now.value_or(std::chrono::system_clock::now()).time_since_epoch();
  const syntax::ParsedPlan parsed = syntax::parse(plan);
  const auto bound = bind_plan(
      parsed, {.policy = policy,
               .view = *view,
               .offer = std::nullopt,
               .inputs = Recorder({&trial.caller, {std::chrono::floor<std::chrono::microseconds>(now).count()}}),
               .max_rows = static_cast<std::size_t>(policy.limits.max_rows)});
  if (!bound) return refusal(bound.error());
  Json bindings = Json::array();
  for (const Json& value : statement->bindings) bindings.push(value.dump());
  return Json::object({{"words", bound_plan_in_words(*parsed.plan.node, *bound, trial.caller)},
                       {"sql", statement->sql},
                       {"bindings", bindings},
                       {"engine", (*bound)->engine->name},
                       {"offered", agent_could_send(trial, (*bound)->resource)}});
}

Json run_plan(const Trial& trial, const std::string& cursor) {
  const auto started = std::chrono::steady_clock::now();
  const auto pipeline = trial.gate.pipeline(trial.caller);
  const PlanReader read = [&](const View& view, Json& plan) {
    Status was_read = plan_from_text(trial.plan)(view, plan);
    if (was_read && !cursor.empty()) plan.set("cursor", cursor);
    return was_read;
  };
  const auto answer = pipeline->run(read, {trial.caller, trial.options, Offer(), audited_as});
  if (!answer) return refusal(answer.error());
  const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - started;
  std::string csv;
  if (cursor.empty()) append_csv_heading(csv, answer->columns);
  for (const Json::Array& row : answer->rows) append_csv_line(csv, row);
  Json rows = Json::array();
  for (const Json::Array& row : answer->rows) rows.push(as_texts(row));
  return Json::object({{"columns", contract::columns_for_page(*answer)},
                       {"csv", csv},
                       {"cursor", answer->next_cursor},
                       {"zone", zone_of(pipeline->policy(), trial.caller)},
                       {"rows", rows},
                       {"truncated", answer->truncated},
                       {"bytes", answer->to_json(pipeline->policy().toolset.rows).size()},
                       {"milliseconds", took.count()}});
}

Result<Json> plan_as_tool(const Trial& trial, const std::string& name, bool parameters) {
  const auto plan = read_tidy_plan(trial.plan);
  if (!plan) return plan.error();
  const auto pipeline = trial.gate.pipeline(trial.caller);
  const Policy& policy = pipeline->policy();
  const std::string_view fault =
      find_named(policy.tools, name) ? "The policy has a tool of this name." : fault_in_tool_name(policy, name);
  if (!fault.empty())
    return Error{.failure = Failure::invalid_usage, .message = "That name will not do. " + std::string(fault)};
  audit_report::RecurrenceCounter counter;
  counter.add(plan->json);
  audit_report::Recurrence recurrence = *counter.commonest(1, 1)[0];
  for (auto& [path, seen] : recurrence.values) seen.varies = parameters && is_sought(path);
  // The first line says how often the plan ran, which is not known here.
  const std::string entry = audit_report::write_named_tool(name, recurrence, &policy);
  return Json::object({{"yaml", entry.substr(entry.find('\n') + 1)}});
}

}  // namespace querygate::console
