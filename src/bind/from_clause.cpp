#include "bind/from_clause.hpp"

#include <algorithm>
#include "tree/enum_order.hpp"

namespace querygate::binding {

void Term::absorb(const Term& part) {
  for (const Input& input : part.inputs) {
    const auto repeats = [&](const Input& known) { return known.at == input.at && known.name == input.name; };
    if (std::ranges::none_of(inputs, repeats)) inputs.push_back(input);
  }
  for (const Expr& unit : part.units) {
    if (std::ranges::count(units, unit) == 0) units.push_back(unit);
  }
  aggregated = aggregated || part.aggregated;
  windowed = windowed || part.windowed;
}

Expr Term::sort_key() const { return declared_order() ? sortable_form(*declared_order(), expr) : expr; }

Grants Term::passed_on() const {
  if (bare) return inputs[0].passed_on;
  Grants grants = Grants::fitting(type());
  for (const Input& input : inputs) grants = grants.shared_with(input.passed_on);
  return grants;
}

const PlanTable* PlanTable::grain() const {
  if (many) return this;
  return parent ? parent->grain() : nullptr;
}

std::optional<Exprs> PlanTable::key() const {
  Exprs parts;
  if (step) {
    if (!step->plan.key) return std::nullopt;
    for (const std::size_t index : *step->plan.key) parts.push_back(output(index));
    return parts;
  }
  for (const Field* field : resource->key) parts.push_back(column(*field));
  return parts.empty() ? std::nullopt : std::optional(parts);
}

Expr PlanTable::key_backstop() const {
  if (!resource ||
      std::ranges::none_of(resource->key, [&](const Field* field) { return column_ref(id(), *field)->nullable; }))
    return nullptr;
  const auto rowid = std::ranges::find_if(resource->fields, &Field::implicit);
  return rowid == resource->fields.end() ? nullptr : column(*rowid);
}

const PlanTable& FromClause::add(PlanTable table) {
  return *order_.emplace_back(&tables_.emplace_back(std::move(table)));
}

const PlanTable& FromClause::follow(const PlanTable& origin, const Relation& relation, bool inner) {
  for (PlanTable& table : tables_) {
    if (table.relation != &relation ||
        (relation.link && !table.is_link() ? table.parent->parent : table.parent) != &origin)
      continue;
    table.only_filtered = table.only_filtered && filtering;
    if (!table.is_link()) return table;
  }
  const auto joined = [&](const PlanTable& parent, const Hop& hop, bool with_deleted) -> std::pair<Table, Expr> {
    if (!parent.relation || !parent.relation->with_deleted)
      return scopes_->children(hop, *parent.resource, parent.id(), with_deleted);
    Table table = scopes_->visible(*hop.target, with_deleted);
    Expr link = scopes_->linked(hop, parent.id(), table.id);
    return {std::move(table), std::move(link)};
  };
  const auto hop_from = [&](const PlanTable& parent, const Hop& hop, bool many, const Expr& extra) -> const PlanTable& {
    auto [target, link] = joined(parent, hop, relation.with_deleted && &hop == &relation.last);
    Expr on = all_of({link, extra});
    return add({.join = {std::move(target), inner, std::move(on)},
                .resource = hop.target,
                .parent = &parent,
                .relation = &relation,
                .hop = &hop,
                .many = many,
                .only_filtered = filtering});
  };
  const Expr applies = relation.when.is_public() ? nullptr : scopes_->applies(relation, origin.id());
  if (!relation.link) return hop_from(origin, relation.last, relation.many, applies);

  // Either each link leads to one target, or (has-many-through) each row in between has targets of its own.
  const Resource& between = *relation.link->target;
  const bool fans_out_again = relation.many && !relation.target().is_unique(targets_of(relation.last)) &&
                              between.is_unique(sources_of(relation.last));
  const PlanTable& link =
      hop_from(origin, *relation.link,
               relation.many && !(fans_out_again && between.is_unique(targets_of(*relation.link))), applies);
  if (!inner) {
    // A link to a target that the caller cannot see is hidden with it.
    Select target{.tables = {{scopes_->visible(relation.target(), relation.with_deleted)}}};
    target.where = scopes_->linked(relation.last, link.id(), target.tables[0].table.id);
    tables_.back().join.on = all_of({link.join.on, subquery(Subquery::Use::exists, std::move(target))});
  }
  return hop_from(link, relation.last, fans_out_again, nullptr);
}

void FromClause::complete_join(const PlanTable& joined, Expr on) {
  const auto at = std::ranges::find(order_, &joined);
  (*at)->join.on = std::move(on);
  std::stable_partition(at, order_.end(), [&](const PlanTable* table) { return !table->descends_from(joined); });
}

void FromClause::remove(const PlanTable& top) {
  std::erase_if(order_, [&](const PlanTable* table) { return table->descends_from(top); });
}

const PlanTable* FromClause::find(int id) const {
  const auto found = std::ranges::find(order_, id, &PlanTable::id);
  return found == order_.end() ? nullptr : *found;
}

const PlanTable* FromClause::joined_as(std::string_view name) const {
  return name.empty() ? nullptr : find_named(tables_, name);
}

std::vector<const PlanTable*> FromClause::read_by(const Expr& expr) const {
  std::vector<const PlanTable*> found;
  for (const int id : tables_in(expr)) {
    if (const PlanTable* table = find(id)) found.push_back(table);
  }
  return found;
}

void FromClause::add_with_parents(TableSet& tables, const Expr& expr) const {
  for (const PlanTable* table : read_by(expr)) {
    for (; table; table = table->parent) tables.insert(table);
  }
}

std::vector<Join> FromClause::joins() const {
  std::vector<Join> joins;
  joins.reserve(order_.size());
  for (const PlanTable* table : order_) joins.push_back(table->join);
  return joins;
}

}  // namespace querygate::binding
