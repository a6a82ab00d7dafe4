#include "console/bound_words.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "console/caller_access.hpp"
#include "contract/plan_words.hpp"
#include "tree/expr.hpp"

namespace querygate::console {
namespace {

/// Adds the resources that a select reads, each once.
void find_resources(const Select& select, std::vector<const Resource*>& found) {
  for (const Join& each : select.tables) {
    if (const auto* derived = std::get_if<SelectPtr>(&each.table.source)) find_resources(**derived, found);
    const auto* scoped = std::get_if<ScopedResource>(&each.table.source);
    if (scoped && std::ranges::count(found, &scoped->resource()) == 0) found.push_back(&scoped->resource());
  }
  for (const SelectPtr& other : select.combined) find_resources(*other, found);
}

std::vector<const Resource*> resources_read(const BoundPlan& plan) {
  std::vector<const Resource*> found;
  const auto search = [&](const Select& select) {
    find_resources(select, found);
    walk(select, [&](const Expr& node) {
      if (const auto* inner = node->as<Subquery>()) find_resources(*inner->select, found);
      return true;
    });
  };
  for (const SelectPtr& step : plan->steps) search(*step);
  search(plan->select);
  return found;
}

}  // namespace

Json bound_plan_in_words(const syntax::Plan& plan, const BoundPlan& bound, const Caller& caller) {
  std::vector<contract::Clause> clauses = contract::plan_in_words(plan, false);
  clauses.push_back({"Stop", fmt::format("after {} row{}", bound->rows, bound->rows == 1 ? "" : "s")});
  for (const Resource* resource : resources_read(bound)) {
    std::string rows = visible_rows(resource->scope, caller);
    if (resource->soft_delete && rows != "no rows") {
      const auto reaches_deleted = [&](const Resource* from) {
        return std::ranges::any_of(from->relations, [&](const Relation& relation) {
          return relation.with_deleted && &relation.target() == resource;
        });
      };
      rows += std::ranges::any_of(resources_read(bound), reaches_deleted)
                  ? "; deleted rows are left out, except through a relation that includes them"
                  : "; deleted rows are left out";
    }
    clauses.push_back({"Scope", resource->name + ": " + rows});
  }
  return contract::to_json(clauses);
}

}  // namespace querygate::console
