#include <algorithm>

#include "bind/binder.hpp"

namespace querygate {
namespace {

/// Which keys make each form of term, and which may accompany them.
struct Form {
  std::string_view key;
  std::string_view companions;
};
constexpr std::array<Form, 6> forms{{{"function", "column args filters per over bucket"},
                                     {"cases", "else bucket"},
                                     {"plan", "bucket"},
                                     {"outer", "levels bucket"},
                                     {"column", "bucket"},
                                     {"value", ""}}};

MaybeTerm bind_literal(const Place& place, const Json& json) {
  const Json& value = json["value"];
  if (!value.is_scalar())
    return place.binder.fail(json, "value", "invalid_value_shape", "A value is one string, number or boolean.");
  Type type = value.is_bool() ? Type::boolean : Type::string;
  if (value.is_number()) type = Type::number;
  Term term{.literal = &json};
  return retype_literal(place, term, {type}) ? MaybeTerm(std::move(term)) : std::nullopt;
}

MaybeTerm bind_outer(const Place& place, const Json& json) {
  Binder& binder = place.binder;
  const std::int64_t levels = json["levels"].is_null() ? 1 : json["levels"].integer().value_or(0);
  if (levels < 1) return binder.fail(json, "levels", "invalid_outer", "levels is a whole number from 1.");
  Frame* frame = &place.frame;
  const Row* start = nullptr;
  for (std::int64_t level = 0; level < levels; ++level) {
    if (!frame->outer_frame) {
      return binder.fail(
          json, "outer", "invalid_outer",
          fmt::format(
              "This term is inside {} subplan{} or relation test{}; outer cannot go further, nor out of a step.", level,
              level == 1 ? "" : "s", level == 1 ? "" : "s"));
    }
    frame->correlated = true;
    start = frame->outer;
    frame = frame->outer_frame;
  }
  return bind_path({binder, place.query, *frame, start}, json, "outer");
}

MaybeTerm bind_cases(const Place& place, const Json& json) {
  Binder& binder = place.binder;
  const std::size_t before = binder.mistakes;
  Term term;
  Exprs conditions;
  std::deque<Term> results;
  const auto add_result = [&](const Json& parent, std::string_view key) {
    MaybeTerm result = bind_term_at(place, parent, key);
    if (result && permit(place, *result, Clause::compute, parent[key])) results.push_back(*std::move(result));
  };
  for (const Json& entry : binder.list_at(json, "cases")) {
    if (!binder.expect_object(entry, {"when", "then"})) continue;
    if (entry["when"].is_null()) binder.fail(entry, "when", "invalid_type", "when is required, and is a condition.");
    const MaybeTerm when = bind_filters(place, entry, "when");
    if (when && when->expr && permit(place, *when, Clause::compute, entry)) {
      term.absorb(*when);
      conditions.push_back(when->expr);
    }
    add_result(entry, "then");
  }
  // What a condition reads decides the result without being part of it, so it does not bring its unit.
  term.units.clear();
  if (const Json& otherwise = json["else"]; !otherwise.is_null() && otherwise != Json::object({{"value", nullptr}}))
    add_result(json, "else");
  if (binder.mistakes > before) return std::nullopt;
  // Only a policy's term can have an empty list, since `tidy_plan` makes it null.
  if (results.empty()) return binder.fail(json, "cases", "invalid_type", "cases needs at least one when and then.");
  std::vector<Term*> pointers;
  pointers.reserve(results.size());
  for (Term& result : results) pointers.push_back(&result);
  if (!unify(place, pointers, json, "cases")) return std::nullopt;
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

MaybeTerm bind_form(const Place& place, const Json& json) {
  const auto present = [&](std::string_view key) { return !json[key].is_null(); };
  const auto* form = std::ranges::find_if(forms, present, &Form::key);
  if (form == forms.end()) return bind_path(place, json, "column");
  for (const auto& [key, value] : json.members()) {
    const bool foreign = key != form->key && std::ranges::count(term_keys, key) > 0 && !contains(form->companions, key);
    // In a condition, `value` is the other side.
    if (!foreign || value.is_null() || (key == "value" && present("operator"))) continue;
    return place.binder.fail(json, key, "unknown_key", fmt::format("{} does not go with {}.", key, form->key));
  }
  if (form->key == "function") return bind_call(place, json);
  if (form->key == "cases") return bind_cases(place, json);
  if (form->key == "plan") return bind_subplan_value(place, json);
  if (form->key == "outer") return bind_outer(place, json);
  return form->key == "value" ? bind_literal(place, json) : bind_path(place, json, "column");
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

MaybeTerm bind_term_body(const Place& place, const Json& json) {
  const std::size_t before = place.binder.mistakes;
  MaybeTerm term = bind_form(place, json);
  // Clauses skip a term that failed, so one that failed in silence would drop a filter.
  if (!term && place.binder.mistakes == before) throw std::logic_error("a term failed without an error");
  if (!term || !place.binder.weigh(json, term->expr->weight)) return std::nullopt;
  if ((term->aggregated && !place.allows_aggregates) || (term->windowed && !place.allows_windows)) {
    return place.binder.fail(json, "column", "misplaced_term",
                             "This alias names an aggregate or a window, which cannot stand here.");
  }
  return term;
}

MaybeTerm bind_term(const Place& place, const Json& json, std::initializer_list<std::string_view> more_keys) {
  return place.binder.expect_object(json, more_keys, term_keys) ? bind_checked_term(place, json) : std::nullopt;
}

MaybeTerm bind_checked_term(const Place& place, const Json& json) {
  MaybeTerm term = bind_term_body(place, json);
  if (!term || json["bucket"].is_null()) return term;
  const auto bucket = permit_bucket(place, *term, json, false);
  return bucket ? MaybeTerm(with_bucket(place, *std::move(term), *bucket)) : std::nullopt;
}

MaybeTerm bind_term_at(const Place& place, const Json& parent, std::string_view key) {
  if (parent[key].is_null()) {
    return place.binder.fail(
        parent, key, "invalid_type",
        fmt::format(R"({} is required, and is a term such as {{"column": …}} or {{"value": …}}.)", key));
  }
  return bind_term(place, parent[key]);
}

MaybeTerm bind_grouped_term(const Place& place, const Json& json, std::initializer_list<std::string_view> more_keys) {
  return as_grouped(place, json, bind_term(place, json, more_keys));
}

MaybeTerm as_grouped(const Place& place, const Json& json, MaybeTerm term) {
  if (!term || !term->bare || term->aggregated || !is_calendar(term->type()) || !json["bucket"].is_null()) return term;
  std::optional<Bucket> bucket;
  for (const Json& entry : place.query.json["group_by"].items()) {
    if (!entry["function"].is_null() || entry["column"].text() != term->inputs[0].name) continue;
    if (entry["bucket"].is_null()) return term;
    if (!bucket) bucket = parse_word<Bucket>(entry["bucket"].text());
  }
  return bucket && term->period != bucket ? with_bucket(place, *std::move(term), *bucket) : term;
}

}  // namespace querygate
