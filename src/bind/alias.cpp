#include <algorithm>

#include "bind/binder.hpp"
#include "value/letters.hpp"

// A name that stands for an entry of `select`.
namespace querygate::binding {
namespace {

/// Whether the rows that the plan gives still have this column of its first table.
bool outlives_grouping(const SelectBuilder& builder, const PlanTable& root, std::string_view name) {
  const syntax::Plan& plan = builder.plan;
  const auto lists = [](const auto& clause, std::string_view column) {
    return std::ranges::any_of(
        clause.items, [&](const auto& entry) { return entry.node && same_letters(entry.node->term.path(), column); });
  };
  if (builder.combined || plan.distinct.node) return lists(plan.select, name);
  if (!plan.group_by.given && !builder.aggregated) return true;
  // Without group_by, what is selected beside the aggregates makes the groups.
  const auto is_grouped = [&](std::string_view column) {
    return plan.group_by.given ? lists(plan.group_by, column) : lists(plan.select, column);
  };
  if (is_grouped(name)) return true;
  return root.resource && std::ranges::any_of(root.resource->columns, [&](const Column& column) {
           return std::ranges::count(root.resource->key, column.field) > 0 && is_grouped(column.name);
         });
}

}  // namespace

bool names_own_column(const BindContext& context, std::string_view name) {
  const PlanTable* root = context.builder.from.root();
  if (!root) return false;
  if (root->resource) return context.binder.view().column(*root->resource, name) != nullptr;
  return std::ranges::any_of(root->step->plan.columns, [&](const Term& column) { return column.shown.name == name; });
}

std::optional<MaybeTerm> find_alias(const BindContext& context, std::string_view name, Location at) {
  const SelectBuilder& builder = context.builder;
  const auto found =
      std::ranges::find_if(builder.columns, [&](const Term& column) { return column.shown.name == name; });
  if (found == builder.columns.end()) return std::nullopt;
  const syntax::Output& entry = *builder.entries[static_cast<std::size_t>(found - builder.columns.begin())];
  const bool by_chance = !entry.alias.given && !same_letters(entry.term.path(), name);
  if (by_chance && at.by_agent() && names_own_column(context, name)) {
    const PlanTable& root = *builder.from.root();
    const bool is_measure = root.resource && context.binder.view().column(*root.resource, name)->is_measure;
    if (is_measure || outlives_grouping(builder, root, name)) {
      return MaybeTerm(context.binder.fail(
          at, "column", "ambiguous_alias",
          fmt::format("{} is a column, and also the default alias of an entry of select. Give that entry another name "
                      "with as, and name the one that you mean.",
                      quote(name))));
    }
  }
  Term term = *found;
  for (Input& input : term.inputs) {
    input.at = at;
    input.key = "column";
  }
  term.literal = nullptr;
  return MaybeTerm(std::move(term));
}

}  // namespace querygate::binding
