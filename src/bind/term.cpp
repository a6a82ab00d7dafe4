#include <algorithm>

#include "bind/binder.hpp"

namespace querygate::binding {
namespace {

MaybeTerm bind_literal(const Place& place, const syntax::Literal& literal) {
  Type type = literal.value->is_bool() ? Type::boolean : Type::string;
  if (literal.value->is_number()) type = Type::number;
  Term term{.literal = &literal};
  return retype_literal(place, term, {type}) ? MaybeTerm(std::move(term)) : std::nullopt;
}

MaybeTerm bind_outer(const Place& place, const syntax::Outer& outer, Location at) {
  Binder& binder = place.binder;
  Frame* frame = &place.frame;
  const Row* start = nullptr;
  for (std::int64_t level = 0; level < outer.levels; ++level) {
    if (!frame->outer_frame) {
      return binder.fail(
          at, "outer", "invalid_outer",
          fmt::format(
              "This term is inside {} subplan{} or relation test{}; outer cannot go further, nor out of a step.", level,
              level == 1 ? "" : "s", level == 1 ? "" : "s"));
    }
    frame->correlated = true;
    start = frame->outer;
    frame = frame->outer_frame;
  }
  const syntax::Path* path = binder.accept(outer.path);
  return path ? bind_path({binder, place.query, *frame, start}, path->text, at, "outer") : std::nullopt;
}

MaybeTerm bind_cases(const Place& place, const syntax::Cases& written, Location at) {
  Binder& binder = place.binder;
  const std::size_t before = binder.mistakes;
  Term term;
  Exprs conditions;
  std::deque<Term> results;
  const auto add_result = [&](const syntax::Parsed<syntax::Term>& parsed) {
    MaybeTerm result = bind_term(place, parsed);
    if (result && permit(place, *result, Clause::compute, parsed.node->at)) results.push_back(*std::move(result));
  };
  for (const auto& parsed : binder.accept(written.cases)) {
    const syntax::Case* entry = binder.accept(parsed);
    if (!entry) continue;
    if (const MaybeTerm when = bind_filters(place, entry->when);
        when && permit(place, *when, Clause::compute, entry->at)) {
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
  if (!unify(place, pointers, at, "cases")) return std::nullopt;
  Exprs args;
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (i < conditions.size()) args.push_back(conditions[i]);
    args.push_back(results[i].expr);
    term.absorb(results[i]);
  }
  term.expr = conditions.empty() ? results[0].expr : cases(std::move(args));
  term.period = results[0].period;
  if (results[0].has_own_order()) term.enumeration = results[0].enumeration;
  return term;
}

MaybeTerm bind_form(const Place& place, const syntax::Term& written) {
  return std::visit(Overloaded{
                        [&](const syntax::Fault& fault) -> MaybeTerm { return place.binder.fail(fault); },
                        [&](const syntax::Path& path) { return bind_path(place, path.text, written.at); },
                        [&](const syntax::Literal& literal) { return bind_literal(place, literal); },
                        [&](const syntax::Call& call) { return bind_call(place, call); },
                        [&](const syntax::Cases& cases) { return bind_cases(place, cases, written.at); },
                        [&](const syntax::Subplan& subplan) { return bind_subplan_value(place, subplan); },
                        [&](const syntax::Outer& outer) { return bind_outer(place, outer, written.at); },
                    },
                    written.form);
}

}  // namespace

Term with_bucket(const Place& place, Term term, Bucket bucket) {
  term.expr = local_date(place.binder, term.expr);
  if (bucket != Bucket::day && term.period != bucket)
    term.expr = call(fmt::format("start_of_{}", spell(bucket)), term.expr);
  term.period = bucket;
  term.literal = nullptr;
  return term;
}

MaybeTerm bind_term_body(const Place& place, const syntax::Term& written) {
  const std::size_t before = place.binder.mistakes;
  MaybeTerm term = bind_form(place, written);
  // Clauses skip a term that failed, so one that failed in silence would drop a filter.
  if (!term && place.binder.mistakes == before) throw std::logic_error("a term failed without an error");
  if (!term || !place.binder.weigh(written.at, term->expr->weight)) return std::nullopt;
  if ((term->aggregated && !place.allows_aggregates) || (term->windowed && !place.allows_windows)) {
    return place.binder.fail(written.at, "column", "misplaced_term",
                             "This alias names an aggregate or a window, which cannot stand here.");
  }
  return term;
}

MaybeTerm bind_term(const Place& place, const syntax::Term& written) {
  MaybeTerm term = bind_term_body(place, written);
  if (!term || !written.bucket.given) return term;
  const auto bucket = permit_bucket(place, *term, written, false);
  return bucket ? MaybeTerm(with_bucket(place, *std::move(term), *bucket)) : std::nullopt;
}

MaybeTerm bind_term(const Place& place, const syntax::Parsed<syntax::Term>& written) {
  const syntax::Term* term = place.binder.accept(written);
  return term ? bind_term(place, *term) : std::nullopt;
}

MaybeTerm bind_grouped_term(const Place& place, const syntax::Term& written) {
  MaybeTerm term = bind_term(place, written);
  if (!term || !term->bare || term->aggregated || !is_calendar(term->type()) || written.bucket.given) return term;
  std::optional<Bucket> bucket;
  for (const auto& key : place.query.plan.group_by.items) {
    if (!key.node || key.node->term.path() != term->inputs[0].name) continue;
    if (!key.node->term.bucket.given) return term;
    if (!bucket) bucket = parse_word<Bucket>(key.node->term.bucket.text);
  }
  return bucket && term->period != bucket ? with_bucket(place, *std::move(term), *bucket) : term;
}

}  // namespace querygate::binding
