#include <algorithm>

#include "bind/binder.hpp"
#include "value/letters.hpp"

// Which rows an aggregate ranges over.
namespace querygate::binding {
namespace {

using TableList = std::vector<const PlanTable*>;

bool returns_along(const PlanTable& table) {
  if (!table.parent) return false;
  const PlanTable& before = *table.parent;
  const bool reverses = before.hop && before.parent->resource == table.resource &&
                        sources_of(*before.hop) == targets_of(*table.hop) &&
                        targets_of(*before.hop) == sources_of(*table.hop);
  const PlanTable* origin = table.relation->link && !table.is_link() ? before.parent : nullptr;
  const bool reverses_link =
      origin && origin->relation && origin->relation->link && origin->parent->resource == before.resource &&
      origin->relation->source == table.resource && targets_of(*origin->hop) == sources_of(*before.hop);
  return reverses || reverses_link || returns_along(before);
}

/// The last to-many hop on the way to these rows, or nothing where they do not lie on one path.
std::optional<const PlanTable*> last_to_many(const TableList& tables) {
  const PlanTable* grain = nullptr;
  for (const PlanTable* table : tables) {
    const PlanTable* own = table->grain();
    if (returns_along(*table) || (own && grain && !own->descends_from(*grain) && !grain->descends_from(*own)))
      return std::nullopt;
    if (own && (!grain || own->descends_from(*grain))) grain = own;
  }
  return grain;
}

/// The last row on the way to all of these, if several of the grain's rows can reach it by a to-one relation.
const PlanTable* shared_table(const TableList& tables, const PlanTable* grain) {
  const PlanTable* common = tables.empty() ? nullptr : tables[0];
  const auto leads_to_all = [&] {
    return std::ranges::all_of(tables, [&](const PlanTable* table) { return table->descends_from(*common); });
  };
  while (common && !leads_to_all()) common = common->parent;
  if (!common || (grain && !common->descends_from(*grain))) return nullptr;
  for (const PlanTable* table = common; table != grain && table->parent; table = table->parent) {
    if (!table->relation->many && !table->parent->resource->is_unique(sources_of(*table->hop))) return common;
  }
  return nullptr;
}

/// A computed column may follow a relation that the caller cannot, and so could not name in `per`.
bool is_in_view(const View& view, const PlanTable& table) {
  return !table.parent ||
         (view.relation(*table.relation->source, table.relation->name) && is_in_view(view, *table.parent));
}

const std::string& name_of(const PlanTable& table) { return table.resource ? table.resource->name : table.step->name; }

std::string path_of(const PlanTable& table) {
  if (!table.parent) return std::string(table.name);
  const std::string before = path_of(table.relation->link && !table.is_link() ? *table.parent->parent : *table.parent);
  return fmt::format("{}{}{}{}", before, before.empty() ? "" : ".", table.relation->name,
                     table.is_link() ? ".pivot" : "");
}

std::nullopt_t ask_for_per(const BindContext& context, const syntax::Call& written, const PlanTable* grain,
                           const PlanTable& shared) {
  const PlanTable& many = grain ? *grain : *context.from.root();
  const auto mended = [&](const std::string& per) {
    const std::string argument = written.column.node ? Json(written.column.node->text).dump() : "…";
    return fmt::format(R"(["{}", {}, {{"per": {}}}])", written.function, argument, Json(per).dump());
  };
  return context.binder.fail(
      written.at, "per", "ambiguous_aggregate",
      fmt::format("Several rows of {0} can share one row of {1}, so say which rows count once each. For each row of "
                  "{1} once: {2}. For its value again with every row of {0}: {3}.",
                  name_of(many), name_of(shared), mended(path_of(shared)),
                  mended(grain ? path_of(*grain) : name_of(many))));
}

/// Null stands for the plan's own rows.
std::optional<const PlanTable*> bind_per(const BindContext& context, const syntax::Call& written,
                                         const TableList& read) {
  const syntax::Path* path = context.binder.accept(written.per);
  if (!path) return std::nullopt;
  std::string per(path_meant(context, path->text, written.at, true));
  if (written.at.by_agent() && !find_relation(context, *context.start, per, written.at))
    per = name_meant(per, {name_of(*context.start)});
  // A relation may have its resource's name. It is meant only where the aggregate reads through it.
  const auto through_it = [&](const PlanTable* table) { return (path_of(*table) + '.').starts_with(per + '.'); };
  const bool own_rows = per == name_of(*context.start) && std::ranges::none_of(read, through_it);
  const PlanTable* table = own_rows ? context.start : bind_relation_path(context, per, written.at);
  if (!table) return std::nullopt;
  const auto has_many = [&](const PlanTable* each) { return each->grain() && !table->descends_from(*each->grain()); };
  if (const auto beyond = std::ranges::find_if(read, has_many); beyond != read.end()) {
    return context.binder.fail(written.at, "per", "invalid_arguments",
                               fmt::format("One row of {} has many of {}, which this aggregate reads. Leave per out.",
                                           name_of(*table), name_of(**beyond)));
  }
  return table->parent ? table : nullptr;
}

}  // namespace

bool repeats_matter(const Function& aggregate) {
  return aggregate.name != "min" && aggregate.name != "max" && aggregate.name != "count_distinct";
}

std::optional<Grain> bind_grain(const BindContext& context, const syntax::Call& written, const Function& function,
                                const Expr& value) {
  const TableList read = context.from.read_by(value);
  auto table = read.empty() ? std::optional(context.start->grain()) : last_to_many(read);
  if (!table && repeats_matter(function)) {
    return context.binder.fail(
        written.at, "column", "fan_out_aggregate",
        "This aggregate would count rows more than once: its columns lie on different to-many relations, or its path "
        "returns the way it came. Aggregate each column by its shortest path.");
  }
  Grain grain{table.value_or(nullptr)};
  if (written.per.given()) {
    table = bind_per(context, written, read);
    if (!table) return std::nullopt;
    grain.table = *table;
  } else if (const PlanTable* shared = shared_table(read, grain.table); shared && repeats_matter(function) &&
                                                                        written.at.by_agent() &&
                                                                        is_in_view(context.binder.view(), *shared)) {
    return ask_for_per(context, written, grain.table, *shared);
  }
  if (grain.table) grain.required.push_back(grain.table);
  for (const PlanTable* each : table ? TableList() : read) {
    if (each->grain()) grain.required.push_back(each->grain());
  }
  return grain;
}

}  // namespace querygate::binding
