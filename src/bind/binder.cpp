#include "bind/binder.hpp"

#include <algorithm>

#include "syntax/tidy.hpp"

namespace querygate::binding {
namespace {

constexpr std::size_t max_issues = 100;

}  // namespace

Binder::Binder(Location root, const BindRequest& request)
    : request(request),
      scopes(request.policy, request.inputs),
      engine(request.policy.sources.empty() ? &no_engine : request.policy.sources.front().engine),
      root_(root) {}

std::nullopt_t Binder::fail(Location at, std::string_view key, std::string code, std::string message,
                            std::string did_you_mean) {
  return fail(at, key,
              {.code = std::move(code), .message = std::move(message), .did_you_mean = std::move(did_you_mean)});
}

std::nullopt_t Binder::fail(Location at, std::string_view key, Issue issue) {
  ++mistakes;
  if (issues.size() >= max_issues) return std::nullopt;
  if (auto path = at.path_from(root_, key)) {
    issue.path = *std::move(path);
  } else {
    // The place is inside a term of the policy, whose names the caller may not know.
    issue = {.code = issue.code, .message = "A computed column or measure in this plan cannot be used this way."};
  }
  issues.push_back(std::move(issue));
  return std::nullopt;
}

bool Binder::count_tables(Location at, std::size_t count) {
  tables += count;
  if (tables > max_plan_tables && !std::exchange(too_large_, true)) {
    fail(at, "", "plan_too_large",
         fmt::format("A plan may read {} tables, counting relations and each use of a step.", max_plan_tables));
  }
  mistakes += too_large_ ? 1 : 0;
  return !too_large_;
}

bool Binder::weigh(Location at, std::size_t weight) {
  // Counting the calls also bounds the work on computed columns that expand into each other.
  if ((weight > max_plan_weight || ++weighed_ > max_plan_weight) && !std::exchange(too_large_, true)) {
    fail(at, "", "plan_too_large",
         "This plan expands to too large a statement. Nest fewer functions, aliases and steps.");
  }
  mistakes += too_large_ ? 1 : 0;
  return !too_large_;
}

Calendar Binder::calendar(bool for_window) {
  uses_clock_ = uses_clock_ || for_window;
  return {.zone = scopes.zone(), .rules = for_window ? scopes.calendar_rules() : CalendarRules()};
}

CalendarRules Binder::rules_for(std::optional<Bucket> period) {
  return period == Bucket::week || (period && fiscal_buckets.has(*period)) ? scopes.calendar_rules() : CalendarRules();
}

const Step* Binder::step(std::string_view name) const {
  const auto found = std::ranges::find(visible_steps, name, &Step::name);
  return found == visible_steps.end() ? nullptr : *found;
}

Result<BoundPlan> Binder::finish(PlanTree parts) {
  if (mistakes > 0) {
    Error error = refused_plan(std::move(issues));
    error.detail = std::move(detail);
    return error;
  }
  const auto shows_instants = [](const OutputColumn& column) { return column.type == Type::datetime; };
  if (std::ranges::any_of(parts.columns, shows_instants)) parts.zone = scopes.zone();
  for (OutputColumn& column : parts.columns) column.calendar = rules_for(column.period);
  if (scopes.refusal) return *scopes.refusal;
  for (Step& each : steps) parts.steps.push_back(std::make_shared<Select>(std::move(each.plan.select)));
  parts.scope_columns = std::move(scopes.columns);
  parts.json_members = std::move(json_members);
  parts.next_id = scopes.next_id();
  parts.source = source.value_or(0);
  parts.engine = engine;
  parts.encoding = request.policy.sources.at(parts.source).encoding;
  parts.uses_clock = uses_clock_;
  return BoundPlan(std::move(parts));
}

}  // namespace querygate::binding
