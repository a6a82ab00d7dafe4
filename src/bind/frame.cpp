#include "bind/frame.hpp"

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

const Row* Row::grain() const {
  if (many) return this;
  return parent ? parent->grain() : nullptr;
}

std::optional<Exprs> Row::key() const {
  Exprs parts;
  if (step) {
    if (!step->plan.key) return std::nullopt;
    for (const std::size_t index : *step->plan.key) parts.push_back(output(index));
    return parts;
  }
  for (const Field* field : resource->key) parts.push_back(column(*field));
  return parts.empty() ? std::nullopt : std::optional(parts);
}

Expr Row::key_backstop() const {
  if (!resource ||
      std::ranges::none_of(resource->key, [&](const Field* field) { return column_ref(id(), *field)->nullable; }))
    return nullptr;
  const auto rowid = std::ranges::find_if(resource->fields, &Field::implicit);
  return rowid == resource->fields.end() ? nullptr : column(*rowid);
}

const Row& Frame::add(Row row) { return *order_.emplace_back(&rows_.emplace_back(std::move(row))); }

const Row& Frame::follow(const Row& from, const Relation& relation, bool inner) {
  for (Row& row : rows_) {
    if (row.relation != &relation || (relation.link && !row.is_link() ? row.parent->parent : row.parent) != &from)
      continue;
    row.only_filtered = row.only_filtered && filtering;
    if (!row.is_link()) return row;
  }
  const auto hop_from = [&](const Row& parent, const Hop& hop, bool many, const Expr& extra) -> const Row& {
    Table table = scopes_->visible(*hop.target, relation.with_deleted && &hop == &relation.last);
    Expr on = all_of({scopes_->linked(hop, parent.id(), table.id), extra});
    return add({.join = {std::move(table), inner, std::move(on)},
                .resource = hop.target,
                .parent = &parent,
                .relation = &relation,
                .hop = &hop,
                .many = many,
                .only_filtered = filtering});
  };
  const Expr applies = relation.when.is_public() ? nullptr : scopes_->applies(relation, from.id());
  if (!relation.link) return hop_from(from, relation.last, relation.many, applies);

  // Either each link leads to one target, or (has-many-through) each row in between has targets of its own.
  const Resource& between = *relation.link->target;
  const bool fans_out_again = relation.many && !relation.target().is_unique(targets_of(relation.last)) &&
                              between.is_unique(sources_of(relation.last));
  const Row& link =
      hop_from(from, *relation.link,
               relation.many && !(fans_out_again && between.is_unique(targets_of(*relation.link))), applies);
  if (!inner) {
    // A link to a target that the caller cannot see is hidden with it.
    Select target{.tables = {{scopes_->visible(relation.target(), relation.with_deleted)}}};
    target.where = scopes_->linked(relation.last, link.id(), target.tables[0].table.id);
    rows_.back().join.on = all_of({link.join.on, subquery(Subquery::Use::exists, std::move(target))});
  }
  return hop_from(link, relation.last, fans_out_again, nullptr);
}

void Frame::complete_join(const Row& joined, Expr on) {
  const auto place = std::ranges::find(order_, &joined);
  (*place)->join.on = std::move(on);
  std::stable_partition(place, order_.end(), [&](const Row* row) { return !row->descends_from(joined); });
}

void Frame::remove(const Row& top) {
  std::erase_if(order_, [&](const Row* row) { return row->descends_from(top); });
}

const Row* Frame::find(int id) const {
  const auto found = std::ranges::find(order_, id, &Row::id);
  return found == order_.end() ? nullptr : *found;
}

const Row* Frame::joined_as(std::string_view name) const { return name.empty() ? nullptr : find_named(rows_, name); }

std::vector<const Row*> Frame::rows_in(const Expr& expr) const {
  std::vector<const Row*> found;
  for (const int id : tables_in(expr)) {
    if (const Row* row = find(id)) found.push_back(row);
  }
  return found;
}

void Frame::add_with_parents(std::set<const Row*>& rows, const Expr& expr) const {
  for (const Row* row : rows_in(expr)) {
    for (; row; row = row->parent) rows.insert(row);
  }
}

std::vector<Join> Frame::joins() const {
  std::vector<Join> joins;
  joins.reserve(order_.size());
  for (const Row* row : order_) joins.push_back(row->join);
  return joins;
}

}  // namespace querygate::binding
