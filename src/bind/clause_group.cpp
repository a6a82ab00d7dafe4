#include <algorithm>

#include "bind/binder.hpp"

namespace querygate::binding {
namespace {

/// What a period was taken of. Its filters give the range to fill.
Expr source_of(const Term& period) {
  Expr source = period.before_bucket ? period.before_bucket : period.expr;
  while (source->args.size() == 1 && !source->as<Cases>() && is_calendar(source->args[0]->type))
    source = source->args[0];
  return source;
}

void bind_fill(const BindContext& context, const syntax::Parsed<bool>& fill, Location at, const Term& key,
               const Expr& source) {
  if (!context.binder.accept(fill)) return;
  if (!key.period || context.builder.fill || !index_of(context.builder.select.group_by, key.expr)) {
    context.binder.fail(at, "fill", "invalid_fill",
                        "fill goes on one entry that has a bucket, and that the plan is grouped by.");
    return;
  }
  // The empty rows would show how far apart the values are.
  if (!permit(context, key, Clause::select, at)) return;
  context.builder.fill = {at, key.expr, source, *key.period};
}

/// Whether the groups hold a row's whole key, or that of a row that leads to it by to-one relations.
bool is_determined(const SelectBuilder& builder, const PlanTable& table) {
  const auto grouped = [&](const Expr& part) { return index_of(builder.select.group_by, part).has_value(); };
  const auto key = table.key();
  // A step of one row is the same for all rows, unless a left join finds it for only some.
  if (key && key->empty()) return table.join.inner || known_truth(table.join.on) == true;
  if (key && std::ranges::all_of(*key, grouped)) return true;
  if (table.resource) {
    for (const auto& unique : table.resource->unique_keys) {
      if (std::ranges::all_of(unique,
                              [&](const Field* field) { return !field->nullable && grouped(table.column(*field)); }))
        return true;
    }
  }
  if (!table.parent || table.many) return false;
  const auto link_grouped = [&](const Match& match) { return grouped(table.parent->column(*match.from)); };
  return is_determined(builder, *table.parent) ||
         (std::ranges::all_of(table.hop->matches, link_grouped) && table.relation->when.is_public());
}

/// Gives the expression with each grouped part as the group's own node, so that it is written the same way twice.
Expr over_groups(const BindContext& context, const Expr& expr, bool& ungrouped) {
  SelectBuilder& builder = context.builder;
  return rewrite(expr, [&](const Expr& node) -> Expr {
    if (const auto key = index_of(builder.select.group_by, node)) return builder.select.group_by[*key];
    if (const auto* aggregate = node->as<AggregateCall>(); aggregate && builder.from.find(aggregate->grain))
      return node;
    const auto id = table_of(node);
    const PlanTable* table = id ? builder.from.find(*id) : nullptr;
    if (!table) return nullptr;
    const bool determined = is_determined(builder, *table);
    // Without group_by there is one row even over no rows, and a key would take it away.
    if (determined && !builder.has_groups && Grants::fitting(node->type).aggregates.has(Aggregate::max)) {
      Node greatest = *node;
      greatest.kind = AggregateCall{&builtin("max"), builder.from.root()->id()};
      greatest.args = {node};
      return make(std::move(greatest));
    }
    if (determined) {
      builder.select.group_by.push_back(node);
    } else {
      ungrouped = true;
    }
    return node;
  });
}

/// Without group_by, what is selected beside aggregates makes the groups. A term that reads no row needs no group.
/// False, and reported, if a term lacks the grant.
bool imply_groups(const BindContext& context) {
  SelectBuilder& builder = context.builder;
  const auto varies = [&](const Term& column) {
    const auto by_row = [&](const PlanTable* table) { return !is_determined(builder, *table); };
    return !column.aggregated && !column.windowed && std::ranges::any_of(builder.from.read_by(column.expr), by_row);
  };
  const auto holds_subplan = [](const Term& column) {
    bool found = false;
    walk(column.expr, [&](const Expr& node) { return !(found = found || node->as<Subquery>()); });
    return found;
  };
  bool permitted = true;
  // A subplan often reads nothing but the other keys, and engines group by one reluctantly.
  for (const bool subplans : {false, true}) {
    Exprs keys;
    for (std::size_t i = 0; i < builder.columns.size(); ++i) {
      const Term& column = builder.columns[i];
      if (holds_subplan(column) != subplans || !varies(column)) continue;
      bool ungrouped = !subplans;
      if (subplans) over_groups(context, column.expr, ungrouped);
      if (!ungrouped) continue;
      permitted = permit(context, column, Clause::group, builder.entries[i]->term.at) && permitted;
      keys.push_back(column.expr);
    }
    for (const Expr& key : keys) intern(builder.select.group_by, key);
    builder.has_groups = !builder.select.group_by.empty();
  }
  return permitted;
}

void check_units(const BindContext& context) {
  const SelectBuilder& builder = context.builder;
  for (const UnitUse& use : builder.unit_uses) {
    const auto tables = builder.from.read_by(use.unit);
    const bool per_row = !use.partitions && tables.size() == 1 && is_determined(builder, *tables[0]);
    if (use.unit && (per_row || index_of(use.partitions ? *use.partitions : builder.select.group_by, use.unit) ||
                     is_fixed(builder, use.unit)))
      continue;
    const auto* unit = use.unit ? use.unit->as<ColumnRef>() : nullptr;
    const Column* listed = unit && !tables.empty() ? tables[0]->resource->listing_of(unit->field) : nullptr;
    const Column* seen = listed ? context.binder.view().form_of(*listed) : nullptr;
    const bool nameable = seen && !seen->mask;
    context.binder.fail(use.at, "column", "mixed_units",
                        fmt::format("The unit of this column differs by row. {} by {}, or fix it with = in filters.",
                                    use.partitions ? "Partition" : "Group",
                                    nameable ? quote(listed->name) : "the column that gives the unit"));
  }
}

}  // namespace

bool is_fixed(const SelectBuilder& builder, const Expr& expr) {
  return std::ranges::any_of(conjuncts(builder.select.where), [&](const Expr& part) {
    const auto* comparison = part->as<Comparison>();
    if (!comparison || comparison->op != Operator::equal) return false;
    const auto pins = [&](const Expr& own, const Expr& other) {
      return same(own, expr) && builder.from.read_by(other).empty();
    };
    return pins(part->args[0], part->args[1]) || pins(part->args[1], part->args[0]);
  });
}

void bind_group_by(const BindContext& context) {
  Binder& binder = context.binder;
  SelectBuilder& builder = context.builder;
  Exprs bucketed;
  for (const auto& parsed : binder.accept(builder.plan.group_by)) {
    builder.aggregated = builder.has_groups = true;
    const syntax::GroupKey* entry = binder.accept(parsed);
    MaybeTerm key = entry ? bind_term_body(context, entry->term) : std::nullopt;
    if (!key || !permit(context, *key, Clause::group, entry->term.at)) continue;
    Expr source = key->expr;
    if (entry->term.bucket.given) {
      const auto bucket = permit_bucket(context, *key, entry->term, true);
      if (!bucket) continue;
      if (index_of(bucketed, source)) {
        binder.fail(entry->term.at, "bucket", "bucket_not_allowed", "This column already has a bucket. Keep one.");
        continue;
      }
      bucketed.push_back(source);
      key = with_bucket(context, *std::move(key), *bucket);
    } else if (key->period) {
      source = source_of(*key);
    }
    intern(builder.select.group_by, key->expr);
    bind_fill(context, entry->fill, entry->term.at, *key, source);
  }
}

void check_grouping(const BindContext& context) {
  SelectBuilder& builder = context.builder;
  if (builder.aggregated && !builder.plan.group_by.given && !imply_groups(context)) return;
  for (std::size_t i = 0; i < builder.entries.size(); ++i) {
    const syntax::Output& entry = *builder.entries[i];
    if (entry.fill.given())
      bind_fill(context, entry.fill, entry.term.at, builder.columns[i], source_of(builder.columns[i]));
  }
  check_units(context);
  if (!builder.aggregated) return;
  for (const Location at : builder.doubtful_windows) {
    context.binder.fail(
        at, "over", "ambiguous_window",
        R"(An empty over could mean two things here. To aggregate the rows of each group, leave over out. )"
        R"(To go over all the groups, write "over": {"all": true}.)");
  }
  if (!builder.doubtful_windows.empty()) return;
  // A failed entry of group_by would make the columns that it was meant for look ungrouped.
  const auto in_group_by = [&](std::string_view column) {
    return std::ranges::any_of(builder.plan.group_by.items,
                               [&](const auto& key) { return (key.node ? key.node->term.column : "") == column; });
  };
  const auto check = [&](const GroupedUse& use) {
    bool ungrouped = false;
    Expr grouped = over_groups(context, use.expr, ungrouped);
    if (ungrouped && (context.binder.mistakes == 0 || !in_group_by(use.column))) {
      context.binder.fail(use.at, "column", "ungrouped_column",
                          fmt::format("{} is neither in group_by nor inside an aggregate.",
                                      use.column.empty() ? "A column of this term" : quote(use.column)));
    }
    return grouped;
  };
  Select& select = builder.select;
  const Exprs before = select.outputs;
  for (std::size_t i = 0; i < builder.entries.size(); ++i) {
    const syntax::Term& written = builder.entries[i]->term;
    select.outputs[i] = builder.columns[i].expr = check({written.at, written.column, select.outputs[i]});
  }
  for (const GroupedUse& use : builder.later_terms) check(use);
  bool reported = false;
  for (Expr& hidden : std::span(select.outputs).subspan(builder.entries.size()))
    hidden = over_groups(context, hidden, reported);
  select.having = over_groups(context, select.having, reported);
  for (Order& order : select.order) {
    const auto output = index_of(before, order.expr);
    order.expr = output ? select.outputs[*output] : over_groups(context, order.expr, reported);
  }
}

}  // namespace querygate::binding
