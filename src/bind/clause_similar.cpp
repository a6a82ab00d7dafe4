#include <algorithm>

#include "bind/binder.hpp"

namespace querygate {

std::optional<Similarity> bind_similar(const Place& place) {
  Binder& binder = place.binder;
  Query& query = place.query;
  const Json& json = query.json["similar"];
  if (json.is_null() || !binder.expect_object(json, {"column", "text", "min_similarity"})) return std::nullopt;
  std::vector<const Column*> vectors;
  if (place.start && place.start->resource) {
    std::ranges::copy_if(binder.view().columns(*place.start->resource), std::back_inserter(vectors),
                         [](const Column* column) { return column->type == Type::vector; });
  }
  const auto column = std::ranges::find(vectors, json["column"].text(), &Column::name);
  if (column == vectors.end()) {
    return binder.fail(json, "column", "unknown_column",
                       fmt::format("column names a vector column of the resource: {}.",
                                   vectors.empty() ? "it has none" : join(names_of(vectors), ", ")),
                       suggest(json["column"].text(), names_of(vectors)));
  }
  const Json& text = json["text"];
  if (!text.is_string() || trim(text.text()).empty() || text.text().size() > max_text_bytes) {
    return binder.fail(json, "text", "invalid_value_shape",
                       fmt::format("text is what to search for, in 1 to {} bytes.", max_text_bytes));
  }
  Similarity similarity{text.text(), *column, parse_real(json["min_similarity"].text())};
  if (!json["min_similarity"].is_null() && (similarity.at_least < -1.0 || similarity.at_least > 1.0)) {
    return binder.fail(json, "min_similarity", "invalid_value_shape", "min_similarity is a number from -1 to 1.");
  }
  const bool arranged = std::ranges::any_of(std::array{"sort", "combine", "cursor"},
                                            [&](const char* key) { return !query.json[key].is_null(); });
  if (arranged || query.aggregated || query.windowed || query.select.distinct || query.select.offset > 0) {
    return binder.fail(query.json, "similar", "invalid_similar",
                       "similar gives the nearest rows, best first. It goes with select, filters and limit; not with "
                       "aggregates, distinct, sort or paging.");
  }
  if (std::ranges::any_of(query.columns,
                          [](const Term& term) { return same_ignoring_case(term.shown.name, "similarity"); })) {
    return binder.fail(query.json, "similar", "duplicate_alias",
                       "similar adds a column named similarity. Give the selected one another name with as.");
  }

  const Field& field = *(*column)->field;
  const Expr stored = place.start->column(field);
  similarity.ranked_by_gate = binder.engine != EngineKind::sqlite && field.native != Native::vector;
  similarity.ranked_by_gate = similarity.ranked_by_gate || !builtin("distance").runs_on(binder.engine);
  query.select.where = all_of({query.select.where, compare(Operator::is_not_null, {stored})});
  if (similarity.ranked_by_gate) {
    query.select.outputs.push_back(stored);
  } else {
    query.select.outputs.push_back(
        call(builtin("distance"), {stored, make({.kind = QueryVector{}, .type = Type::vector})}));
    query.select.order.push_back({query.select.outputs.back(), {}});
  }
  return similarity;
}

}  // namespace querygate
