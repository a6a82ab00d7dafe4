#include <algorithm>

#include "bind/binder.hpp"

// A name that stands for an entry of `select`.
namespace querygate {
namespace {

/// Whether the rows that the plan gives still have this column of its first table.
bool outlives_grouping(const Query& query, const Row& root, std::string_view name) {
  const auto lists = [&](const char* clause, std::string_view column) {
    return std::ranges::any_of(query.json[clause].items(), [&](const Json& entry) {
      return entry["function"].is_null() && entry["column"].text() == column;
    });
  };
  if (query.combined || query.json["distinct"].is_true()) return lists("select", name);
  if (query.json["group_by"].is_null()) return !query.aggregated;
  if (lists("group_by", name)) return true;
  return root.resource && std::ranges::any_of(root.resource->columns, [&](const Column& column) {
           return std::ranges::count(root.resource->key, column.field) > 0 && lists("group_by", column.name);
         });
}

}  // namespace

bool names_own_column(const Place& place, std::string_view name) {
  const Row* root = place.query.frame.root();
  if (!root) return false;
  if (root->resource) return place.binder.view().column(*root->resource, name) != nullptr;
  return std::ranges::any_of(root->step->plan.columns, [&](const Term& column) { return column.shown.name == name; });
}

std::optional<MaybeTerm> find_alias(const Place& place, const Json& at, std::string_view key) {
  const Query& query = place.query;
  const std::string& name = at[key].text();
  const auto found = std::ranges::find_if(query.columns, [&](const Term& column) { return column.shown.name == name; });
  if (found == query.columns.end()) return std::nullopt;
  const Json& entry = *query.entries[static_cast<std::size_t>(found - query.columns.begin())];
  const bool by_chance = entry["as"].is_null() && (!entry["function"].is_null() || entry["column"].text() != name);
  if (by_chance && place.binder.may_ask() && names_own_column(place, name)) {
    const Row& root = *query.frame.root();
    const bool is_measure = root.resource && place.binder.view().column(*root.resource, name)->is_measure;
    if (is_measure || outlives_grouping(query, root, name)) {
      return MaybeTerm(place.binder.fail(
          at, key, "ambiguous_alias",
          fmt::format("{} is a column, and also the default alias of an entry of select. Give that entry another name "
                      "with as, and name the one that you mean.",
                      quote(name))));
    }
  }
  Term term = *found;
  for (Input& input : term.inputs) input.at = &at;
  term.literal = nullptr;
  return MaybeTerm(std::move(term));
}

}  // namespace querygate
