#include <algorithm>

#include "bind/binder.hpp"

// `with`, `resource` and `join`.
namespace querygate::binding {
namespace {

std::nullopt_t refuse_resource(Binder& binder, std::string_view name, Location at) {
  auto names = names_of(offered(binder.view(), binder.request.offer));
  for (const Step* step : binder.visible_steps) names.emplace_back(step->name);
  const std::string nearest = suggest_resource(binder.view(), binder.request.offer, name);
  return binder.fail(
      at, "resource", "unknown_resource",
      fmt::format("{} The resources are: {}.",
                  name.empty() ? "resource is required." : fmt::format("There is no resource {}.", quote(name)),
                  clip(join(names, ", "), 600)),
      nearest.empty() || !suggest(name, names_of(binder.visible_steps)).empty() ? suggest(name, names) : nearest);
}

const Resource* find_resource(Binder& binder, std::string_view name, Location at) {
  if (!at.in_policy_term()) return find_offered(binder.view(), binder.request.offer, name);
  const Resource* resource = binder.request.policy.resource(name);
  if (resource && binder.facts)
    binder.facts->visibility.insert(binder.facts->visibility.end(), resource->visibility.begin(),
                                    resource->visibility.end());
  return resource;
}

std::optional<PlanTable> open_table(Binder& binder, syntax::Word name, Location at, bool must_be_open) {
  name.text = resource_meant(binder, name.text, at);
  if (const Step* step = at.in_policy_term() ? nullptr : binder.step(name.text)) {
    binder.mistakes += step->failed ? 1 : 0;
    if (step->failed || !binder.count_tables(at, step->tables)) return std::nullopt;
    return PlanTable{.join = {{binder.scopes.next_id(), StepRef{step->index}}}, .step = step};
  }
  const Resource* resource = name.is_string ? find_resource(binder, name.text, at) : nullptr;
  if (!resource) return refuse_resource(binder, name.text, at);
  if ((must_be_open && !require_open(binder, *resource, at, "resource")) || !binder.count_tables(at, 1))
    return std::nullopt;
  if (binder.source && binder.source != resource->source) {
    return binder.fail(at, "resource", "invalid_join",
                       fmt::format("{} is in another database than the rest of this plan.", resource->name));
  }
  binder.source = resource->source;
  binder.engine = &binder.view().engine_of(*resource);
  return PlanTable{.join = {binder.scopes.visible(*resource)}, .resource = resource};
}

/// Whether the condition ties the joined table to an earlier one, so that the join is no product.
bool compares_sides(const FromClause& from, const PlanTable& joined, const Expr& condition) {
  const auto ties = [&](const Expr& part) { return compares_sides(from, joined, part); };
  if (const auto* logic = condition->as<Logic>()) {
    const bool every = logic->connective == Connective::any;
    return !condition->args.empty() &&
           (every ? std::ranges::all_of(condition->args, ties) : std::ranges::any_of(condition->args, ties));
  }
  const auto tables = from.read_by(condition);
  const auto own = std::ranges::count_if(tables, [&](const PlanTable* table) { return table->descends_from(joined); });
  return own > 0 && own < std::ssize(tables);
}

bool bind_on(const BindContext& context, const PlanTable& joined, const syntax::Join& entry) {
  Binder& binder = context.binder;
  const auto single = [](const PlanTable* table) { return table->step && table->step->plan.single_row; };
  const bool one_side_single =
      single(&joined) || std::ranges::all_of(context.from.tables(),
                                             [&](const PlanTable* table) { return table == &joined || single(table); });
  const MaybeTerm on = bind_filters(context, entry.on);
  if (!on) return false;
  const auto tables = context.from.read_by(on->expr);
  const bool follows_own_relation = std::ranges::any_of(
      tables, [&](const PlanTable* table) { return table != &joined && table->descends_from(joined); });
  std::string_view problem;
  if (!one_side_single && (!on->expr || !compares_sides(context.from, joined, on->expr))) {
    problem =
        R"(on must compare the two sides, as in ["NAME.id", "=", {"column": "other_id"}]. A bare string on the right is a value.)";
  } else if (std::ranges::any_of(tables, &PlanTable::grain)) {
    problem = "on cannot follow a to-many relation. Join that resource too.";
  } else if (follows_own_relation && !joined.join.inner) {
    problem = "In a left join, on cannot follow the joined resource's own relations. Filter it in a step (with) first.";
  }
  if (!problem.empty()) {
    binder.fail(entry.at, "on", "invalid_join", std::string(problem));
    return false;
  }
  if (follows_own_relation) context.builder.select.where = all_of({context.builder.select.where, on->expr});
  context.from.complete_join(joined, follows_own_relation ? nullptr : on->expr);
  return true;
}

bool bind_join(const BindContext& context, const syntax::Parsed<syntax::Join>& parsed) {
  Binder& binder = context.binder;
  const syntax::Join* entry = binder.accept(parsed);
  auto table = entry ? open_table(binder, entry->resource, entry->at, true) : std::nullopt;
  if (!table) return false;
  const std::string_view name = entry->name;
  if (!is_resource_name(name) || name == "pivot") {
    binder.fail(entry->at, "as", "invalid_value_shape", "as is a name of letters, digits and _.");
  } else if (context.from.joined_as(name) || find_relation(context, *context.start, name, entry->at)) {
    binder.fail(
        entry->at, "as", "duplicate_alias",
        fmt::format("A relation or another join is already named {}. Choose another name with as.", quote(name)));
  } else if (const bool* is_left = binder.accept(entry->is_left)) {
    table->name = name;
    table->join.inner = !*is_left;
    return bind_on(context, context.from.add(*std::move(table)), *entry);
  }
  return false;
}

}  // namespace

void bind_steps(Binder& binder, const syntax::Plan& plan) {
  for (const auto& parsed : binder.accept(plan.steps)) {
    const syntax::Step* entry = binder.accept(parsed);
    if (!entry) continue;
    const std::string name(entry->name);
    if (binder.steps.size() >= max_plan_steps) {
      if (binder.steps.empty() || !binder.steps.back().failed) {
        binder.fail(entry->subplan.at, "", "plan_too_large", fmt::format("A plan may have {} steps.", max_plan_steps));
      }
      ++binder.mistakes;
      // Uses of the steps that are left out report nothing more.
      binder.steps.push_back({.name = name, .failed = true});
      binder.visible_steps.push_back(&binder.steps.back());
      continue;
    }
    if (!is_word(name)) {
      binder.fail(entry->subplan.at, "as", "invalid_value_shape",
                  "as is required, and is a name of letters, digits and _.");
      continue;
    }
    if (binder.step(name) || binder.view().root(name)) {
      binder.fail(entry->subplan.at, "as", "duplicate_alias",
                  fmt::format("A resource or another step is already named {}.", quote(name)));
      continue;
    }
    const std::size_t tables_before = binder.tables;
    auto bound = bind_nested_plan(binder, entry->subplan, Nesting::step, nullptr, nullptr);
    // A step's tables count at each use, where an engine may write them out.
    const std::size_t tables = std::exchange(binder.tables, tables_before) - tables_before;
    const bool failed = !bound;
    binder.steps.push_back(
        {name, binder.steps.size(), std::move(bound).value_or(Subplan()), std::max<std::size_t>(tables, 1), failed});
    binder.visible_steps.push_back(&binder.steps.back());
  }
}

bool bind_root(const BindContext& context, Nesting nesting) {
  const syntax::Plan& plan = context.builder.plan;
  if (plan.stands_alone) return true;
  auto table = open_table(context.binder, plan.resource, plan.at, nesting != Nesting::top);
  if (!table) return false;
  for (const auto& [key, given] :
       {std::pair("with", plan.steps.given), {"join", plan.joins.given}, {"combine", plan.combine.given}}) {
    if (table->resource && given && !require_open(context.binder, *table->resource, plan.at, key)) return false;
  }
  context.from.add(*std::move(table));
  return true;
}

bool bind_joins(const BindContext& context) {
  return std::ranges::all_of(context.binder.accept(context.builder.plan.joins),
                             [&](const auto& entry) { return bind_join(context, entry); });
}

}  // namespace querygate::binding
