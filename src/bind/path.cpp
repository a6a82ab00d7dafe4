#include <algorithm>

#include "bind/binder.hpp"
#include "bind/knowledge.hpp"

namespace querygate::binding {
namespace {

constexpr std::size_t max_suggestion_prefixes = 400;

void note_visibility(Binder& binder, const Visibility& visibility) {
  if (binder.facts)
    binder.facts->visibility.insert(binder.facts->visibility.end(), visibility.begin(), visibility.end());
}

/// The link of a many-to-many relation, for `pivot`.
const PlanTable* link_of(const PlanTable& table) {
  return table.relation && table.relation->link && !table.is_link() ? table.parent : nullptr;
}

void take_column_traits(Term& term, const PlanTable& table, const Column& column) {
  term.listed = &column;
  if (column.enumeration) term.enumeration = &*column.enumeration;
  if (column.unit_field) term.units.push_back(table.column(*column.unit_field));
  term.shown = {.unit = column.unit, .description = column.description, .per = term.shown.per};
}

MaybeTerm read_computed(const BindContext& context, const PlanTable& table, const Column& column, Location at) {
  if (column.is_measure && !context.allows_aggregates) {
    return context.binder.fail(
        at, "column", "misplaced_term",
        fmt::format("{} is a measure, which is an aggregate. Use it in select, having or sort.", quote(column.name)));
  }
  if (column.is_measure && table.relation && !table.relation->many) {
    return context.binder.fail(
        at, "column", "fan_out_aggregate",
        "Through a to-one relation this measure would count a row once for each row that reaches "
        "it. Start the plan from the measure's own resource.");
  }
  const std::size_t earlier_uses = context.builder.unit_uses.size();
  const std::size_t earlier_aggregates = context.builder.aggregates.size();
  MaybeTerm term = bind_term({context.binder, context.builder, context.from, &table, Aliases::none, column.is_measure},
                             column.term->term);
  if (!term) return std::nullopt;
  term->literal = nullptr;
  // A row that a left join did not find has nulls in all its columns, whatever the term would make of them.
  if (!column.is_measure && !table.join.inner) {
    if (!table.hop && !table.key()) {
      return context.binder.fail(
          at, "column", "invalid_join",
          "A computed column of a left join needs the resource to have a key. Select it in a step "
          "(with), and join that.");
    }
    const Expr mark = table.hop ? table.column(*table.hop->matches[0].to) : table.key()->front();
    term->expr = cases({compare(Operator::is_not_null, {mark}), term->expr});
  }
  // Errors that are found later belong at the plan's own entry.
  for (UnitUse& use : std::span(context.builder.unit_uses).subspan(earlier_uses)) use.at = at;
  for (auto& aggregate : std::span(context.builder.aggregates).subspan(earlier_aggregates)) aggregate.first = at;
  return term;
}

/// Every clause gets the column from here, so none can reach what lies under the mask.
Term masked(const BindContext& context, Term term, Mask mask, Location at) {
  if (mask != Mask::year) {
    term.expr = call(mask == Mask::email ? "mask_email" : "mask_last_4", term.expr);
    return term;
  }
  const Type type = term.type();
  term = with_bucket(context, std::move(term), Bucket::year);
  if (!at.in_policy_term()) return term;
  // A term of the policy was written for the column's own type.
  return {.expr = type == Type::datetime ? instant_of(context.binder, term.expr) : term.expr};
}

/// Without a caller, only the plan's form is being checked.
bool refuse_if_misread(const BindContext& context, const Field* field, Location at, std::string_view path) {
  if (!field || field->misreading.empty() || !context.binder.request.inputs.has_caller()) return false;
  context.binder.detail = field->misreading;
  context.binder.fail(at, "column", "column_unreadable",
                      fmt::format("{} cannot be read until the operator mends the policy. Leave it out.", quote(path)));
  return true;
}

MaybeTerm read_column(const BindContext& context, const PlanTable& table, const Column& column, Location at,
                      std::string_view path) {
  note_visibility(context.binder, column.visibility);
  if (!column.redacted && refuse_if_misread(context, column.field, at, path)) return std::nullopt;
  if (column.unit_field) context.binder.scopes.require_readable(*column.unit_field);
  MaybeTerm term = Term();
  if (!column.field) {
    term = read_computed(context, table, column, at);
  } else {
    // The secret is never read, so it cannot leave the database.
    term->expr = column.redacted ? constant("[REDACTED]", Type::string) : table.column(*column.field);
  }
  if (!term) return std::nullopt;
  if (column.mask) term = masked(context, *std::move(term), *column.mask, at);
  take_column_traits(*term, table, column);
  if (column.redacted) term->enumeration = nullptr;
  const Grants grants = column.is_measure ? Grants::fitting(column.type) : column.grants;
  term->inputs = {{path, at, "column", grants, grants, column.filter_values}};
  return term;
}

MaybeTerm read_output(const PlanTable& table, std::size_t index, Location at, std::string_view path) {
  const Term& source = table.step->plan.columns[index];
  const Grants grants = source.passed_on();
  Term term{.expr = table.output(index),
            .inputs = {{path, at, "column", grants, grants}},
            .enumeration = source.enumeration,
            .period = source.period};
  term.shown = {.unit = source.shown.unit, .description = source.shown.description};
  Exprs outputs;
  for (const Term& column : table.step->plan.columns) outputs.push_back(column.expr);
  for (const Expr& unit : source.units) {
    const auto carried = unit ? index_of(outputs, unit) : std::nullopt;
    term.units.push_back(carried ? table.output(*carried) : nullptr);
  }
  return term;
}

/// In a term of the policy, a column need not be listed.
std::optional<MaybeTerm> read_for_policy(const BindContext& context, const PlanTable& table, std::string_view name,
                                         Location at, std::string_view path) {
  const Column* column = table.resource->column(name);
  const Field* field = column ? column->field : table.resource->field(name);
  if (!column && field) column = table.resource->listing_of(field);
  if (field && field->retyped) {
    return MaybeTerm(context.binder.fail(at, "column", "invalid_arguments",
                                         fmt::format("The column {} has changed its type.", quote(name))));
  }
  if (field && table.resource->is_secret(field)) {
    return MaybeTerm(context.binder.fail(at, "column", "grant_on_redacted",
                                         fmt::format("{} is redacted, so no term may read it.", quote(name))));
  }
  if (column) {
    if (context.binder.facts && column->conceals_from_some())
      context.binder.facts->concealed_reads.push_back({column, at});
    const Column* form = context.binder.view().form_of(*column);
    if (!form)
      return MaybeTerm(context.binder.fail(at, "column", "unknown_column", "The caller cannot see this column."));
    return read_column(context, table, *form, at, path);
  }
  if (!field) return std::nullopt;
  if (refuse_if_misread(context, field, at, path)) return std::optional<MaybeTerm>(std::in_place);
  if (context.binder.facts)
    context.binder.facts->unlisted_inputs.push_back(table.resource->name + '.' + field->name.text());
  const Grants grants = Grants::fitting(field->type);
  return MaybeTerm(Term{.expr = table.column(*field), .inputs = {{path, at, "column", grants, grants}}});
}

/// Empty if the table has no such name; an empty term if it has, and reading it failed.
std::optional<MaybeTerm> read_name(const BindContext& context, const PlanTable& table, std::string_view name,
                                   Location at, std::string_view path) {
  if (table.step) {
    const auto& columns = table.step->plan.columns;
    const auto found = std::ranges::find_if(columns, [&](const Term& column) { return column.shown.name == name; });
    if (found == columns.end()) return std::nullopt;
    return read_output(table, static_cast<std::size_t>(found - columns.begin()), at, path);
  }
  if (at.in_policy_term()) return read_for_policy(context, table, name, at, path);
  const Column* column = context.binder.view().column(*table.resource, name);
  if (!column) return std::nullopt;
  return std::optional<MaybeTerm>(std::in_place, read_column(context, table, *column, at, path));
}

std::string offer_of(const BindContext& context, const PlanTable& table) {
  if (table.step) {
    std::vector<std::string_view> names;
    names.reserve(table.step->plan.columns.size());
    for (const Term& column : table.step->plan.columns) names.push_back(column.shown.name);
    return fmt::format(" The step {} has: {}.", table.step->name, clip(join(names, ", "), 400));
  }
  const View& view = context.binder.view();
  std::string offer =
      fmt::format(" {} has: {}.", table.resource->name, clip(join(names_of(view.columns(*table.resource)), ", "), 400));
  if (!view.relations(*table.resource).empty() && !table.is_link()) {
    offer += fmt::format(" Its relations: {}.", clip(join(names_of(view.relations(*table.resource)), ", "), 200));
  }
  return offer;
}

struct PathEnd {
  /// The last table that the names lead to.
  const PlanTable* reached;
  bool complete = true;
  /// If it is not complete, how many names led there.
  std::size_t followed = 0;
};

/// Follows a join's name, then relations. Empty, and reported, past a limit.
std::optional<PathEnd> follow_steps(const BindContext& context, Location at, std::string_view key,
                                    std::span<const std::string_view> steps) {
  Binder& binder = context.binder;
  const PlanTable* joined = !steps.empty() && !at.in_policy_term() ? context.from.joined_as(steps[0]) : nullptr;
  const auto hops = steps.subspan(joined ? 1 : 0);
  const std::int64_t most = binder.view().limits().relation_depth;
  if (std::ssize(hops) - std::ranges::count(hops, "pivot") + context.from.depth > most && !at.in_policy_term()) {
    return binder.fail(at, key, "relation_depth_exceeded",
                       fmt::format("A path may follow {} relation{} at most.", most, most == 1 ? "" : "s"));
  }
  const PlanTable* table = joined ? joined : context.start;
  for (const std::string_view& hop : hops) {
    if (!table) break;
    const std::size_t before = context.from.tables().size();
    const PlanTable* next = hop == "pivot" ? link_of(*table) : nullptr;
    if (const Relation* relation = find_relation(context, *table, hop, at))
      next = &context.from.follow(*table, *relation);
    if (!binder.count_tables(at, context.from.tables().size() - before)) return std::nullopt;
    if (!next) return PathEnd{table, false, static_cast<std::size_t>(&hop - steps.data())};
    table = next;
  }
  return PathEnd{table};
}

/// The path with the real name in place of a synonym of a column, or of a relation's target. Empty if it has neither.
std::string by_synonyms(const BindContext& context, const PathEnd& end, std::vector<std::string_view> steps) {
  const Resource* resource = end.reached ? end.reached->resource : nullptr;
  const View& view = context.binder.view();
  if (!resource) return {};
  if (end.complete) {
    const Column* column = column_meant_by(view, *resource, steps.back());
    if (column) steps.back() = column->name;
    return column ? join(steps, ".") : "";
  }
  for (const Relation* relation : view.relations(*resource)) {
    for (const Synonym* synonym : view.synonyms(relation->target())) {
      if (!same_words(synonym->word, steps.at(end.followed))) continue;
      steps[end.followed] = relation->name;
      return join(steps, ".");
    }
  }
  return {};
}

}  // namespace

const Relation* find_relation(const BindContext& context, const PlanTable& origin, std::string_view name, Location at) {
  if (!origin.resource || origin.is_link()) return nullptr;
  if (!at.in_policy_term()) return context.binder.view().relation(*origin.resource, name);
  const Relation* relation = origin.resource->relation(name);
  if (!relation) return nullptr;
  for (const Visibility* needed :
       {&relation->visibility, &relation->first().target->visibility, &relation->target().visibility}) {
    note_visibility(context.binder, *needed);
  }
  return relation;
}

// Breadth first and within a budget, since paths multiply without end where relations form cycles.
std::string suggest_path(const BindContext& context, std::string_view path, bool of_relation) {
  struct Prefix {
    std::string text;
    const Resource* resource;
    std::int64_t hops_left;
  };
  const View& view = context.binder.view();
  Suggester suggester(path);
  std::deque<Prefix> pending;
  for (const PlanTable* table : context.from.tables()) {
    if (table != context.start && table->name.empty()) continue;
    const std::string prefix = table == context.start ? "" : std::string(table->name) + '.';
    if (table->resource)
      pending.push_back({prefix, table->resource, view.limits().relation_depth - context.from.depth});
    if (!table->step || of_relation) continue;
    for (const Term& column : table->step->plan.columns) suggester.offer(prefix + column.shown.name);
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
  for (const Term& column : context.builder.columns) {
    if (context.aliases != Aliases::none && !of_relation) suggester.offer(column.shown.name);
  }
  return suggester.best();
}

const PlanTable* bind_relation_path(const BindContext& context, std::string_view path, Location at) {
  const auto end = follow_steps(context, at, "per", split(path, '.'));
  if (!end) return nullptr;
  if (end->complete && end->reached && end->reached->parent) return end->reached;
  context.binder.fail(at, "per", "unknown_relation",
                      fmt::format("per is the plan's resource or a path of relations, and {} is neither.", quote(path)),
                      suggest_path(context, path, true));
  return nullptr;
}

MaybeTerm bind_path(const BindContext& context, const syntax::Path& written, Location at, std::string_view key) {
  Binder& binder = context.binder;
  const std::string_view path = path_meant(context, written.text, at);
  if (context.aliases == Aliases::before_columns) {
    if (auto alias = find_alias(context, path, at)) return *std::move(alias);
  }

  const auto steps = split(path, '.');
  const auto end = follow_steps(context, at, key, std::span(steps).first(steps.size() - 1));
  if (!end) return std::nullopt;
  const PlanTable* table = end->complete ? end->reached : nullptr;
  if (auto found = table ? read_name(context, *table, steps.back(), at, path) : std::optional<MaybeTerm>()) {
    if (!*found) return std::nullopt;
    Term& term = **found;
    term.bare = true;
    for (Input& input : term.inputs) input.key = key;
    term.shown.name = path;
    std::ranges::replace(term.shown.name, '.', '_');
    return *std::move(found);
  }
  if (context.aliases == Aliases::after_columns) {
    if (auto alias = find_alias(context, path, at)) return *std::move(alias);
  }
  // The names of joins are the plan's, and must not change what a term of the policy means.
  if (binder.facts && steps.size() > 1 && context.from.joined_as(steps[0])) {
    return binder.fail(at, key, "unknown_column",
                       "A computed column or measure cannot read a join. Use a relation, or a subplan with outer.");
  }
  std::string nearest = by_synonyms(context, *end, steps);
  if (nearest.empty()) nearest = suggest_path(context, path, false);
  std::string advice = end->reached ? offer_of(context, *end->reached) : " This plan has no resource.";
  const std::string mend = mend_for_expression(path);
  const bool is_call = contains(path, "(");
  if (!mend.empty() && (is_call || (nearest.empty() && !written.may_be_text))) {
    advice = " A string is only ever a name. " + mend;
    nearest.clear();
  } else if (same_ignoring_case(path, "asc") || same_ignoring_case(path, "desc")) {
    advice += R"( To sort by a name that is also a function's, write "NAME" or "-NAME".)";
  } else if (written.may_be_text && nearest.empty()) {
    advice += fmt::format(R"( For a text, write {{"value": {}}}.)", quote(path));
  }
  return binder.fail(at, key, "unknown_column", fmt::format("There is no column {}.{}", quote(path), advice),
                     std::move(nearest));
}

}  // namespace querygate::binding
