#include <algorithm>

#include "bind/binder.hpp"

namespace querygate::binding {
namespace {

constexpr std::size_t max_suggestion_prefixes = 400;

void note_visibility(Binder& binder, const Visibility& visibility) {
  if (binder.facts)
    binder.facts->visibility.insert(binder.facts->visibility.end(), visibility.begin(), visibility.end());
}

/// The link of a many-to-many relation, for `pivot`.
const Row* link_of(const Row& row) {
  return row.relation && row.relation->link && !row.is_link() ? row.parent : nullptr;
}

void take_column_traits(Term& term, const Row& row, const Column& column) {
  if (column.enumeration) term.enumeration = &*column.enumeration;
  if (column.unit_field) term.units.push_back(row.column(*column.unit_field));
  term.shown = {.unit = column.unit, .description = column.description, .per = term.shown.per};
}

MaybeTerm read_computed(const Place& place, const Row& row, const Column& column, Location at) {
  if (column.is_measure && !place.allows_aggregates) {
    return place.binder.fail(
        at, "column", "misplaced_term",
        fmt::format("{} is a measure, which is an aggregate. Use it in select, having or sort.", quote(column.name)));
  }
  if (column.is_measure && row.relation && !row.relation->many) {
    return place.binder.fail(at, "column", "fan_out_aggregate",
                             "Through a to-one relation this measure would count a row once for each row that reaches "
                             "it. Start the plan from the measure's own resource.");
  }
  const std::size_t earlier_uses = place.query.unit_uses.size();
  const std::size_t earlier_aggregates = place.query.aggregates.size();
  MaybeTerm term =
      bind_term({place.binder, place.query, place.frame, &row, Aliases::none, column.is_measure}, column.term->term);
  if (!term) return std::nullopt;
  term->literal = nullptr;
  // A row that a left join did not find has nulls in all its columns, whatever the term would make of them.
  if (!column.is_measure && !row.join.inner) {
    if (!row.hop && !row.key()) {
      return place.binder.fail(at, "column", "invalid_join",
                               "A computed column of a left join needs the resource to have a key. Select it in a step "
                               "(with), and join that.");
    }
    const Expr mark = row.hop ? row.column(*row.hop->matches[0].to) : row.key()->front();
    term->expr = cases({compare(Operator::is_not_null, {mark}), term->expr});
  }
  // Errors that are found later belong at the plan's own entry.
  for (UnitUse& use : std::span(place.query.unit_uses).subspan(earlier_uses)) use.at = at;
  for (auto& aggregate : std::span(place.query.aggregates).subspan(earlier_aggregates)) aggregate.first = at;
  return term;
}

/// Every clause gets the column from here, so none can reach what lies under the mask.
Term masked(const Place& place, Term term, Mask mask, Location at) {
  if (mask != Mask::year) {
    term.expr = call(mask == Mask::email ? "mask_email" : "mask_last_4", term.expr);
    return term;
  }
  const Type type = term.type();
  term = with_bucket(place, std::move(term), Bucket::year);
  if (!at.in_policy_term()) return term;
  // A term of the policy was written for the column's own type.
  return {.expr = type == Type::datetime ? instant_of(place.binder, term.expr) : term.expr};
}

/// Without a caller, only the plan's form is being checked.
bool refuse_if_misread(const Place& place, const Field* field, Location at, std::string_view path) {
  if (!field || field->misreading.empty() || !place.binder.request.caller) return false;
  place.binder.detail = field->misreading;
  place.binder.fail(at, "column", "column_unreadable",
                    fmt::format("{} cannot be read until the operator mends the policy. Leave it out.", quote(path)));
  return true;
}

MaybeTerm read_column(const Place& place, const Row& row, const Column& column, Location at, std::string_view path) {
  note_visibility(place.binder, column.visibility);
  if (!column.redacted && refuse_if_misread(place, column.field, at, path)) return std::nullopt;
  if (column.unit_field) place.binder.scopes.require_readable(*column.unit_field);
  MaybeTerm term = Term();
  if (!column.field) {
    term = read_computed(place, row, column, at);
  } else {
    // The secret is never read, so it cannot leave the database.
    term->expr = column.redacted ? constant("[REDACTED]", Type::string) : row.column(*column.field);
  }
  if (!term) return std::nullopt;
  if (column.mask) term = masked(place, *std::move(term), *column.mask, at);
  take_column_traits(*term, row, column);
  if (column.redacted) term->enumeration = nullptr;
  const Grants grants = column.is_measure ? Grants::fitting(column.type) : column.grants;
  term->inputs = {{path, at, "column", grants, grants, column.filter_values}};
  return term;
}

MaybeTerm read_output(const Row& row, std::size_t index, Location at, std::string_view path) {
  const Term& source = row.step->plan.columns[index];
  const Grants grants = source.passed_on();
  Term term{.expr = row.output(index),
            .inputs = {{path, at, "column", grants, grants}},
            .enumeration = source.enumeration,
            .period = source.period};
  term.shown = {.unit = source.shown.unit, .description = source.shown.description};
  Exprs outputs;
  for (const Term& column : row.step->plan.columns) outputs.push_back(column.expr);
  for (const Expr& unit : source.units) {
    const auto carried = unit ? index_of(outputs, unit) : std::nullopt;
    term.units.push_back(carried ? row.output(*carried) : nullptr);
  }
  return term;
}

/// In a term of the policy, a column need not be listed.
std::optional<MaybeTerm> read_for_policy(const Place& place, const Row& row, std::string_view name, Location at,
                                         std::string_view path) {
  const Column* column = row.resource->column(name);
  const Field* field = column ? column->field : row.resource->field(name);
  if (!column && field) column = row.resource->listing_of(field);
  if (field && field->retyped) {
    return MaybeTerm(place.binder.fail(at, "column", "invalid_arguments",
                                       fmt::format("The column {} has changed its type.", quote(name))));
  }
  if (field && row.resource->is_secret(field)) {
    return MaybeTerm(place.binder.fail(at, "column", "grant_on_redacted",
                                       fmt::format("{} is redacted, so no term may read it.", quote(name))));
  }
  if (column) {
    if (place.binder.facts && column->conceals_from_some()) place.binder.facts->concealed_reads.push_back({column, at});
    const Column* form = place.binder.view().form_of(*column);
    if (!form)
      return MaybeTerm(place.binder.fail(at, "column", "unknown_column", "The caller cannot see this column."));
    return read_column(place, row, *form, at, path);
  }
  if (!field) return std::nullopt;
  if (refuse_if_misread(place, field, at, path)) return std::optional<MaybeTerm>(std::in_place);
  if (place.binder.facts) place.binder.facts->unlisted_inputs.push_back(row.resource->name + '.' + field->name.text());
  const Grants grants = Grants::fitting(field->type);
  return MaybeTerm(Term{.expr = row.column(*field), .inputs = {{path, at, "column", grants, grants}}});
}

/// Empty if the row has no such name; an empty term if it has, and reading it failed.
std::optional<MaybeTerm> read_name(const Place& place, const Row& row, std::string_view name, Location at,
                                   std::string_view path) {
  if (row.step) {
    const auto& columns = row.step->plan.columns;
    const auto found = std::ranges::find_if(columns, [&](const Term& column) { return column.shown.name == name; });
    if (found == columns.end()) return std::nullopt;
    return read_output(row, static_cast<std::size_t>(found - columns.begin()), at, path);
  }
  if (at.in_policy_term()) return read_for_policy(place, row, name, at, path);
  const Column* column = place.binder.view().column(*row.resource, name);
  if (!column) return std::nullopt;
  return std::optional<MaybeTerm>(std::in_place, read_column(place, row, *column, at, path));
}

std::string offer_of(const Place& place, const Row& row) {
  if (row.step) {
    std::vector<std::string_view> names;
    names.reserve(row.step->plan.columns.size());
    for (const Term& column : row.step->plan.columns) names.push_back(column.shown.name);
    return fmt::format(" The step {} has: {}.", row.step->name, clip(join(names, ", "), 400));
  }
  const View& view = place.binder.view();
  std::string offer =
      fmt::format(" {} has: {}.", row.resource->name, clip(join(names_of(view.columns(*row.resource)), ", "), 400));
  if (!view.relations(*row.resource).empty() && !row.is_link()) {
    offer += fmt::format(" Its relations: {}.", clip(join(names_of(view.relations(*row.resource)), ", "), 200));
  }
  return offer;
}

struct PathEnd {
  /// The last row that the names lead to.
  const Row* reached;
  bool complete = true;
};

/// Follows a join's name, then relations. Empty, and reported, past a limit.
std::optional<PathEnd> follow_steps(const Place& place, Location at, std::string_view key,
                                    std::span<const std::string_view> steps) {
  Binder& binder = place.binder;
  const Row* joined = !steps.empty() && !at.in_policy_term() ? place.frame.joined_as(steps[0]) : nullptr;
  const auto hops = steps.subspan(joined ? 1 : 0);
  const std::int64_t most = binder.view().limits().relation_depth;
  if (std::ssize(hops) - std::ranges::count(hops, "pivot") + place.frame.depth > most && !at.in_policy_term()) {
    return binder.fail(at, key, "relation_depth_exceeded",
                       fmt::format("A path may follow {} relation{} at most.", most, most == 1 ? "" : "s"));
  }
  const Row* row = joined ? joined : place.start;
  for (const std::string_view hop : hops) {
    if (!row) break;
    const std::size_t before = place.frame.rows().size();
    const Row* next = hop == "pivot" ? link_of(*row) : nullptr;
    if (const Relation* relation = find_relation(place, *row, hop, at)) next = &place.frame.follow(*row, *relation);
    if (!binder.count_tables(at, place.frame.rows().size() - before)) return std::nullopt;
    if (!next) return PathEnd{row, false};
    row = next;
  }
  return PathEnd{row};
}

}  // namespace

const Relation* find_relation(const Place& place, const Row& from, std::string_view name, Location at) {
  if (!from.resource || from.is_link()) return nullptr;
  if (!at.in_policy_term()) return place.binder.view().relation(*from.resource, name);
  const Relation* relation = from.resource->relation(name);
  if (!relation) return nullptr;
  for (const Visibility* needed :
       {&relation->visibility, &relation->first().target->visibility, &relation->target().visibility}) {
    note_visibility(place.binder, *needed);
  }
  return relation;
}

// Breadth first and within a budget, since paths multiply without end where relations form cycles.
std::string suggest_path(const Place& place, std::string_view path, bool of_relation) {
  struct Prefix {
    std::string text;
    const Resource* resource;
    std::int64_t hops_left;
  };
  const View& view = place.binder.view();
  Suggester suggester(path);
  std::deque<Prefix> pending;
  for (const Row* row : place.frame.rows()) {
    if (row != place.start && row->name.empty()) continue;
    const std::string prefix = row == place.start ? "" : std::string(row->name) + '.';
    if (row->resource) pending.push_back({prefix, row->resource, view.limits().relation_depth - place.frame.depth});
    if (!row->step || of_relation) continue;
    for (const Term& column : row->step->plan.columns) suggester.offer(prefix + column.shown.name);
  }
  for (std::size_t seen = 0; !pending.empty() && seen < max_suggestion_prefixes; ++seen, pending.pop_front()) {
    const Prefix& prefix = pending.front();
    for (const Column* column : view.columns(*prefix.resource)) {
      if (!of_relation) suggester.offer(prefix.text + column->name);
    }
    for (const Relation* relation : view.relations(*prefix.resource)) {
      if (prefix.hops_left <= 0) break;
      const std::string next = prefix.text + relation->name + '.';
      if (of_relation) suggester.offer(prefix.text + relation->name);
      if (!suggester.worth_extending(next)) continue;
      pending.push_back({next, &relation->target(), prefix.hops_left - 1});
      if (relation->link) pending.push_back({next + "pivot.", relation->link->target, 0});
    }
  }
  for (const Term& column : place.query.columns) {
    if (place.aliases != Aliases::none && !of_relation) suggester.offer(column.shown.name);
  }
  return suggester.best();
}

const Row* bind_relation_path(const Place& place, std::string_view path, Location at) {
  const auto end = follow_steps(place, at, "per", split(path, '.'));
  if (!end) return nullptr;
  if (end->complete && end->reached && end->reached->parent) return end->reached;
  place.binder.fail(at, "per", "unknown_relation",
                    fmt::format("per is the plan's resource or a path of relations, and {} is neither.", quote(path)),
                    suggest_path(place, path, true));
  return nullptr;
}

MaybeTerm bind_path(const Place& place, std::string_view path, Location at, std::string_view key) {
  Binder& binder = place.binder;
  if (place.aliases == Aliases::before_columns) {
    if (auto alias = find_alias(place, path, at)) return *std::move(alias);
  }

  const auto steps = split(path, '.');
  const auto end = follow_steps(place, at, key, std::span(steps).first(steps.size() - 1));
  if (!end) return std::nullopt;
  const Row* row = end->complete ? end->reached : nullptr;
  if (auto found = row ? read_name(place, *row, steps.back(), at, path) : std::optional<MaybeTerm>()) {
    if (!*found) return std::nullopt;
    Term& term = **found;
    term.bare = true;
    for (Input& input : term.inputs) input.key = key;
    term.shown.name = path;
    std::ranges::replace(term.shown.name, '.', '_');
    return *std::move(found);
  }
  if (place.aliases == Aliases::after_columns) {
    if (auto alias = find_alias(place, path, at)) return *std::move(alias);
  }
  // The names of joins are the plan's, and must not change what a term of the policy means.
  if (binder.facts && steps.size() > 1 && place.frame.joined_as(steps[0])) {
    return binder.fail(at, key, "unknown_column",
                       "A computed column or measure cannot read a join. Use a relation, or a subplan with outer.");
  }
  const Row* reached = end->reached;
  return binder.fail(at, key, "unknown_column",
                     fmt::format("There is no column {}.{}", quote(path),
                                 reached ? offer_of(place, *reached) : " This plan has no resource."),
                     suggest_path(place, path, false));
}

}  // namespace querygate::binding
