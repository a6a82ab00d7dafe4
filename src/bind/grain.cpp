#include <algorithm>

#include "bind/binder.hpp"

// Which rows an aggregate ranges over.
namespace querygate::binding {
namespace {

using RowList = std::vector<const Row*>;

bool returns_along(const Row& row) {
  if (!row.parent) return false;
  const Row& before = *row.parent;
  const bool reverses = before.hop && before.parent->resource == row.resource &&
                        sources_of(*before.hop) == targets_of(*row.hop) &&
                        targets_of(*before.hop) == sources_of(*row.hop);
  const Row* origin = row.relation->link && !row.is_link() ? before.parent : nullptr;
  const bool reverses_link = origin && origin->relation && origin->relation->link &&
                             origin->parent->resource == before.resource && origin->relation->source == row.resource &&
                             targets_of(*origin->hop) == sources_of(*before.hop);
  return reverses || reverses_link || returns_along(before);
}

/// The last to-many hop on the way to these rows, or nothing where they do not lie on one path.
std::optional<const Row*> last_to_many(const RowList& rows) {
  const Row* grain = nullptr;
  for (const Row* row : rows) {
    const Row* own = row->grain();
    if (returns_along(*row) || (own && grain && !own->descends_from(*grain) && !grain->descends_from(*own)))
      return std::nullopt;
    if (own && (!grain || own->descends_from(*grain))) grain = own;
  }
  return grain;
}

/// The last row on the way to all of these, if several of the grain's rows can reach it by a to-one relation.
const Row* shared_row(const RowList& rows, const Row* grain) {
  const Row* common = rows.empty() ? nullptr : rows[0];
  const auto leads_to_all = [&] {
    return std::ranges::all_of(rows, [&](const Row* row) { return row->descends_from(*common); });
  };
  while (common && !leads_to_all()) common = common->parent;
  if (!common || (grain && !common->descends_from(*grain))) return nullptr;
  for (const Row* row = common; row != grain && row->parent; row = row->parent) {
    if (!row->relation->many && !row->parent->resource->is_unique(sources_of(*row->hop))) return common;
  }
  return nullptr;
}

/// A computed column may follow a relation that the caller cannot, and so could not name in `per`.
bool is_in_view(const View& view, const Row& row) {
  return !row.parent || (view.relation(*row.relation->source, row.relation->name) && is_in_view(view, *row.parent));
}

const std::string& name_of(const Row& row) { return row.resource ? row.resource->name : row.step->name; }

std::string path_of(const Row& row) {
  if (!row.parent) return std::string(row.name);
  const std::string before = path_of(row.relation->link && !row.is_link() ? *row.parent->parent : *row.parent);
  return fmt::format("{}{}{}{}", before, before.empty() ? "" : ".", row.relation->name, row.is_link() ? ".pivot" : "");
}

std::nullopt_t ask_for_per(const Place& place, const syntax::Call& written, const Row* grain, const Row& shared) {
  const Row& many = grain ? *grain : *place.frame.root();
  const auto mended = [&](const std::string& per) {
    Json form = Json::object({{"function", written.function}});
    if (written.column.node) form.set("column", written.column.node->text);
    return form.set("per", per).dump();
  };
  return place.binder.fail(
      written.at, "per", "ambiguous_aggregate",
      fmt::format("Several rows of {0} can share one row of {1}, so say which rows count once each{2}. For each row of "
                  "{1} once: {3}. For its value again with every row of {0}: {4}.",
                  name_of(many), name_of(shared), written.args.given ? ", beside args" : "", mended(path_of(shared)),
                  mended(grain ? path_of(*grain) : name_of(many))));
}

/// Null stands for the plan's own rows.
std::optional<const Row*> bind_per(const Place& place, const syntax::Call& written, const RowList& read) {
  const syntax::Path* path = place.binder.accept(written.per);
  if (!path) return std::nullopt;
  const std::string per(path->text);
  // A relation may have its resource's name. It is meant only where the aggregate reads through it.
  const auto through_it = [&](const Row* row) { return (path_of(*row) + '.').starts_with(per + '.'); };
  const bool own_rows = per == name_of(*place.start) && std::ranges::none_of(read, through_it);
  const Row* row = own_rows ? place.start : bind_relation_path(place, per, written.at);
  if (!row) return std::nullopt;
  const auto has_many = [&](const Row* each) { return each->grain() && !row->descends_from(*each->grain()); };
  if (const auto beyond = std::ranges::find_if(read, has_many); beyond != read.end()) {
    return place.binder.fail(written.at, "per", "invalid_arguments",
                             fmt::format("One row of {} has many of {}, which this aggregate reads. Leave per out.",
                                         name_of(*row), name_of(**beyond)));
  }
  return row->parent ? row : nullptr;
}

}  // namespace

bool repeats_matter(const Function& aggregate) {
  return aggregate.name != "min" && aggregate.name != "max" && aggregate.name != "count_distinct";
}

std::optional<Grain> bind_grain(const Place& place, const syntax::Call& written, const Function& function,
                                const Expr& value) {
  const RowList read = place.frame.rows_in(value);
  auto row = read.empty() ? std::optional(place.start->grain()) : last_to_many(read);
  if (!row && repeats_matter(function)) {
    return place.binder.fail(
        written.at, "column", "fan_out_aggregate",
        "This aggregate would count rows more than once: its columns lie on different to-many relations, or its path "
        "returns the way it came. Aggregate each column by its shortest path.");
  }
  Grain grain{row.value_or(nullptr)};
  if (written.per.given()) {
    row = bind_per(place, written, read);
    if (!row) return std::nullopt;
    grain.row = *row;
  } else if (const Row* shared = shared_row(read, grain.row);
             shared && repeats_matter(function) && written.at.by_agent() && is_in_view(place.binder.view(), *shared)) {
    return ask_for_per(place, written, grain.row, *shared);
  }
  if (grain.row) grain.required.push_back(grain.row);
  for (const Row* each : row ? RowList() : read) {
    if (each->grain()) grain.required.push_back(each->grain());
  }
  return grain;
}

}  // namespace querygate::binding
