#include <algorithm>

#include "bind/binder.hpp"

namespace querygate::binding {
namespace {

MaybeTerm bind_literal(const BindContext& context, const syntax::Literal& literal) {
  Type type = literal.value->is_bool() ? Type::boolean : Type::string;
  if (literal.value->is_number()) type = Type::number;
  Term term{.literal = &literal};
  return retype_literal(context, term, {type}) ? MaybeTerm(std::move(term)) : std::nullopt;
}

MaybeTerm bind_outer(const BindContext& context, const syntax::Outer& outer, Location at) {
  Binder& binder = context.binder;
  FromClause* from = &context.from;
  const PlanTable* start = nullptr;
  for (std::int64_t level = 0; level < outer.levels; ++level) {
    if (!from->outer_from) {
      return binder.fail(
          at, "outer", "invalid_outer",
          fmt::format(
              "This term is inside {} subplan{} or relation test{}; outer cannot go further, nor out of a step.", level,
              level == 1 ? "" : "s", level == 1 ? "" : "s"));
    }
    from->correlated = true;
    start = from->outer;
    from = from->outer_from;
  }
  const syntax::Path* path = binder.accept(outer.path);
  return path ? bind_path({binder, context.builder, *from, start}, *path, at, "outer") : std::nullopt;
}

MaybeTerm bind_cases(const BindContext& context, const syntax::Cases& written, Location at) {
  Binder& binder = context.binder;
  const std::size_t before = binder.mistakes;
  Term term;
  Exprs conditions;
  std::deque<Term> results;
  const auto add_result = [&](const syntax::Parsed<syntax::Term>& parsed) {
    MaybeTerm result = bind_term(context, parsed);
    if (result && permit(context, *result, Clause::compute, parsed.node->at)) results.push_back(*std::move(result));
  };
  for (const auto& parsed : binder.accept(written.cases)) {
    const syntax::Case* entry = binder.accept(parsed);
    if (!entry) continue;
    if (const MaybeTerm when = bind_filters(context, entry->when);
        when && permit(context, *when, Clause::compute, entry->at)) {
      term.absorb(*when);
      conditions.push_back(when->expr);
    }
    add_result(entry->then);
  }
  // What a condition reads decides the result without being part of it, so it does not bring its unit.
  term.units.clear();
  add_result(written.otherwise);
  if (binder.mistakes > before) return std::nullopt;
  // Only a policy's term can have an empty list, since `tidy_plan` makes it null.
  if (results.empty()) return binder.fail(at, "cases", "invalid_type", "cases needs at least one when and then.");
  std::vector<Term*> pointers;
  pointers.reserve(results.size());
  for (Term& result : results) pointers.push_back(&result);
  if (!unify(context, pointers, at, "cases")) return std::nullopt;
  Exprs args;
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (i < conditions.size()) args.push_back(conditions[i]);
    args.push_back(results[i].expr);
    term.absorb(results[i]);
  }
  term.expr = conditions.empty() ? results[0].expr : cases(std::move(args));
  term.period = results[0].period;
  term.shown.unit = common_unit(results);
  if (results[0].has_own_order()) term.enumeration = results[0].enumeration;
  return term;
}

MaybeTerm bind_form(const BindContext& context, const syntax::Term& written) {
  return std::visit(Overloaded{
                        [&](const syntax::Fault& fault) -> MaybeTerm { return context.binder.fail(fault); },
                        [&](const syntax::Path& path) { return bind_path(context, path, written.at); },
                        [&](const syntax::Literal& literal) { return bind_literal(context, literal); },
                        [&](const syntax::Call& call) { return bind_call(context, call); },
                        [&](const syntax::Cases& cases) { return bind_cases(context, cases, written.at); },
                        [&](const syntax::Subplan& subplan) { return bind_subplan_value(context, subplan); },
                        [&](const syntax::Outer& outer) { return bind_outer(context, outer, written.at); },
                    },
                    written.form);
}

}  // namespace

MaybeTerm bind_term_body(const BindContext& context, const syntax::Term& written) {
  const std::size_t before = context.binder.mistakes;
  MaybeTerm term = bind_form(context, written);
  // Clauses skip a term that failed, so one that failed in silence would drop a filter.
  if (!term && context.binder.mistakes == before) throw std::logic_error("a term failed without an error");
  if (!term || !context.binder.weigh(written.at, term->expr->weight)) return std::nullopt;
  if ((term->aggregated && !context.allows_aggregates) || (term->windowed && !context.allows_windows)) {
    return context.binder.fail(written.at, "column", "misplaced_term",
                               "This alias names an aggregate or a window, which cannot stand here.");
  }
  return term;
}

MaybeTerm bind_term(const BindContext& context, const syntax::Term& written) {
  MaybeTerm term = bind_term_body(context, written);
  if (!term || !written.bucket.given) return term;
  const auto bucket = permit_bucket(context, *term, written, false);
  return bucket ? MaybeTerm(with_bucket(context, *std::move(term), *bucket)) : std::nullopt;
}

MaybeTerm bind_term(const BindContext& context, const syntax::Parsed<syntax::Term>& written) {
  const syntax::Term* term = context.binder.accept(written);
  return term ? bind_term(context, *term) : std::nullopt;
}

MaybeTerm bind_grouped_term(const BindContext& context, const syntax::Term& written) {
  MaybeTerm term = bind_term(context, written);
  return written.bucket.given ? term : as_grouped(context, std::move(term), written.at);
}

MaybeTerm as_grouped(const BindContext& context, MaybeTerm term, Location at) {
  if (!term || !term->bare || term->aggregated || !is_calendar(term->type())) return term;
  std::optional<Bucket> bucket;
  for (const auto& key : context.builder.plan.group_by.items) {
    if (!key.node || path_meant(context, key.node->term.path(), at) != term->inputs[0].name) continue;
    if (!key.node->term.bucket.given) return term;
    if (!bucket) bucket = parse_word<Bucket>(key.node->term.bucket.text);
  }
  return bucket && term->period != bucket ? with_bucket(context, *std::move(term), *bucket) : term;
}

}  // namespace querygate::binding
