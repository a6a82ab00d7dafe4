#include <algorithm>

#include "bind/binder.hpp"

// `with`, `resource` and `join`.
namespace querygate::binding {
namespace {

std::nullopt_t refuse_resource(Binder& binder, std::string_view name, Location at) {
  auto names = names_of(offered(binder.view(), binder.request.offer));
  for (const Step* step : binder.visible_steps) names.emplace_back(step->name);
  return binder.fail(
      at, "resource", "unknown_resource",
      fmt::format("{} The resources are: {}.",
                  name.empty() ? "resource is required." : fmt::format("There is no resource {}.", quote(name)),
                  clip(join(names, ", "), 600)),
      suggest(name, names));
}

const Resource* find_resource(Binder& binder, std::string_view name, Location at) {
  if (!at.in_policy_term()) return find_offered(binder.view(), binder.request.offer, name);
  const Resource* resource = binder.request.policy.resource(name);
  if (resource && binder.facts)
    binder.facts->visibility.insert(binder.facts->visibility.end(), resource->visibility.begin(),
                                    resource->visibility.end());
  return resource;
}

std::optional<Row> open_table(Binder& binder, const syntax::Word& name, Location at, bool must_be_open) {
  if (const Step* step = at.in_policy_term() ? nullptr : binder.step(name.text)) {
    binder.mistakes += step->failed ? 1 : 0;
    if (step->failed || !binder.count_tables(at, step->tables)) return std::nullopt;
    return Row{.join = {{binder.scopes.next_id(), StepRef{step->index}}}, .step = step};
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
  return Row{.join = {binder.scopes.visible(*resource)}, .resource = resource};
}

/// Whether the condition ties the joined table to an earlier one, so that the join is no product.
bool compares_sides(const Frame& frame, const Row& joined, const Expr& condition) {
  const auto ties = [&](const Expr& part) { return compares_sides(frame, joined, part); };
  if (const auto* logic = condition->as<Logic>()) {
    const bool every = logic->connective == Connective::any;
    return !condition->args.empty() &&
           (every ? std::ranges::all_of(condition->args, ties) : std::ranges::any_of(condition->args, ties));
  }
  const auto rows = frame.rows_in(condition);
  const auto own = std::ranges::count_if(rows, [&](const Row* row) { return row->descends_from(joined); });
  return own > 0 && own < std::ssize(rows);
}

bool bind_on(const Place& place, const Row& joined, const syntax::Join& entry) {
  Binder& binder = place.binder;
  const auto single = [](const Row* row) { return row->step && row->step->plan.single_row; };
  const bool one_side_single = single(&joined) || std::ranges::all_of(place.frame.rows(), [&](const Row* row) {
                                 return row == &joined || single(row);
                               });
  const MaybeTerm on = bind_filters(place, entry.on);
  if (!on) return false;
  const auto rows = place.frame.rows_in(on->expr);
  const bool follows_own_relation =
      std::ranges::any_of(rows, [&](const Row* row) { return row != &joined && row->descends_from(joined); });
  std::string_view problem;
  if (!one_side_single && (!on->expr || !compares_sides(place.frame, joined, on->expr))) {
    problem =
        R"(on must compare the two sides, as in {"column": "NAME.id", "operator": "=", "right": {"column": "other_id"}}.)";
  } else if (std::ranges::any_of(rows, &Row::grain)) {
    problem = "on cannot follow a to-many relation. Join that resource too.";
  } else if (follows_own_relation && !joined.join.inner) {
    problem = "In a left join, on cannot follow the joined resource's own relations. Filter it in a step (with) first.";
  }
  if (!problem.empty()) {
    binder.fail(entry.at, "on", "invalid_join", std::string(problem));
    return false;
  }
  if (follows_own_relation) place.query.select.where = all_of({place.query.select.where, on->expr});
  place.frame.complete_join(joined, follows_own_relation ? nullptr : on->expr);
  return true;
}

bool bind_join(const Place& place, const syntax::Parsed<syntax::Join>& parsed) {
  Binder& binder = place.binder;
  const syntax::Join* entry = binder.accept(parsed);
  auto row = entry ? open_table(binder, entry->resource, entry->at, true) : std::nullopt;
  if (!row) return false;
  const std::string_view name = entry->name;
  if (!is_resource_name(name) || name == "pivot") {
    binder.fail(entry->at, "as", "invalid_value_shape", "as is a name of letters, digits and _.");
  } else if (place.frame.joined_as(name) || find_relation(place, *place.start, name, entry->at)) {
    binder.fail(
        entry->at, "as", "duplicate_alias",
        fmt::format("A relation or another join is already named {}. Choose another name with as.", quote(name)));
  } else if (const bool* is_left = binder.accept(entry->is_left)) {
    row->name = name;
    row->join.inner = !*is_left;
    return bind_on(place, place.frame.add(*std::move(row)), *entry);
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

bool bind_root(const Place& place, Nesting nesting) {
  const syntax::Plan& plan = place.query.plan;
  if (plan.stands_alone) return true;
  auto row = open_table(place.binder, plan.resource, plan.at, nesting != Nesting::top);
  if (!row) return false;
  for (const auto& [key, given] :
       {std::pair("with", plan.steps.given), {"join", plan.joins.given}, {"combine", plan.combine.given}}) {
    if (row->resource && given && !require_open(place.binder, *row->resource, plan.at, key)) return false;
  }
  place.frame.add(*std::move(row));
  return true;
}

bool bind_joins(const Place& place) {
  return std::ranges::all_of(place.binder.accept(place.query.plan.joins),
                             [&](const auto& entry) { return bind_join(place, entry); });
}

}  // namespace querygate::binding
