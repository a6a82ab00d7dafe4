#include <algorithm>

#include "bind/binder.hpp"

namespace querygate::binding {
namespace {

void bind_fill(const Place& place, const syntax::GroupKey& entry, const Term& key, const Expr& source) {
  if (!place.binder.accept(entry.fill)) return;
  const Location at = entry.term.at;
  if (!key.period || place.query.fill) {
    place.binder.fail(at, "fill", "invalid_fill", "fill is true or false, and goes on one entry that has a bucket.");
    return;
  }
  // The empty rows would show how far apart the values are.
  if (!permit(place, key, Clause::select, at)) return;
  place.query.fill = {at, key.expr, source, *key.period};
}

/// Whether the groups hold a row's whole key, or that of a row that leads to it by to-one relations.
bool is_determined(const Query& query, const Row& row) {
  const auto grouped = [&](const Expr& part) { return index_of(query.select.group_by, part).has_value(); };
  const auto key = row.key();
  // A step of one row is the same for all rows, unless a left join finds it for only some.
  if (key && key->empty()) return row.join.inner || known_truth(row.join.on) == true;
  if (key && std::ranges::all_of(*key, grouped)) return true;
  if (row.resource) {
    for (const auto& unique : row.resource->unique_keys) {
      if (std::ranges::all_of(unique,
                              [&](const Field* field) { return !field->nullable && grouped(row.column(*field)); }))
        return true;
    }
  }
  if (!row.parent || row.many) return false;
  const auto link_grouped = [&](const Match& match) { return grouped(row.parent->column(*match.from)); };
  return is_determined(query, *row.parent) ||
         (std::ranges::all_of(row.hop->matches, link_grouped) && row.relation->when.is_public());
}

/// Gives the expression with each grouped part as the group's own node, so that it is written the same way twice.
Expr over_groups(const Place& place, const Expr& expr, bool& ungrouped) {
  Query& query = place.query;
  return rewrite(expr, [&](const Expr& node) -> Expr {
    if (const auto key = index_of(query.select.group_by, node)) return query.select.group_by[*key];
    if (const auto* aggregate = node->as<AggregateCall>(); aggregate && query.frame.find(aggregate->grain)) return node;
    const auto table = table_of(node);
    const Row* row = table ? query.frame.find(*table) : nullptr;
    if (!row) return nullptr;
    const bool determined = is_determined(query, *row);
    // Without group_by there is one row even over no rows, and a key would take it away.
    if (determined && !query.plan.group_by.given && Grants::fitting(node->type).aggregates.has(Aggregate::max)) {
      Node greatest = *node;
      greatest.kind = AggregateCall{&builtin("max"), query.frame.root()->id()};
      greatest.args = {node};
      return make(std::move(greatest));
    }
    if (determined) {
      query.select.group_by.push_back(node);
    } else {
      ungrouped = true;
    }
    return node;
  });
}

void check_units(const Place& place) {
  const Query& query = place.query;
  for (const UnitUse& use : query.unit_uses) {
    const auto rows = query.frame.rows_in(use.unit);
    const bool per_row = !use.partitions && rows.size() == 1 && is_determined(query, *rows[0]);
    if (use.unit && (per_row || index_of(use.partitions ? *use.partitions : query.select.group_by, use.unit) ||
                     is_fixed(query, use.unit)))
      continue;
    const auto* unit = use.unit ? use.unit->as<ColumnRef>() : nullptr;
    const Column* listed = unit && !rows.empty() ? rows[0]->resource->listing_of(unit->field) : nullptr;
    const Column* seen = listed ? place.binder.view().form_of(*listed) : nullptr;
    const bool nameable = seen && !seen->mask;
    place.binder.fail(use.at, "column", "mixed_units",
                      fmt::format("The unit of this column differs by row. {} by {}, or fix it with = in filters.",
                                  use.partitions ? "Partition" : "Group",
                                  nameable ? quote(listed->name) : "the column that gives the unit"));
  }
}

}  // namespace

bool is_fixed(const Query& query, const Expr& expr) {
  return std::ranges::any_of(conjuncts(query.select.where), [&](const Expr& part) {
    const auto* comparison = part->as<Comparison>();
    if (!comparison || comparison->op != Operator::equal) return false;
    const auto pins = [&](const Expr& own, const Expr& other) {
      return same(own, expr) && query.frame.rows_in(other).empty();
    };
    return pins(part->args[0], part->args[1]) || pins(part->args[1], part->args[0]);
  });
}

void bind_group_by(const Place& place) {
  Binder& binder = place.binder;
  Query& query = place.query;
  Exprs bucketed;
  for (const auto& parsed : binder.accept(query.plan.group_by)) {
    query.aggregated = true;
    const syntax::GroupKey* entry = binder.accept(parsed);
    MaybeTerm key = entry ? bind_term_body(place, entry->term) : std::nullopt;
    if (!key || !permit(place, *key, Clause::group, entry->term.at)) continue;
    Expr source = key->expr;
    if (entry->term.bucket.given) {
      const auto bucket = permit_bucket(place, *key, entry->term, true);
      if (!bucket) continue;
      if (index_of(bucketed, source)) {
        binder.fail(entry->term.at, "bucket", "bucket_not_allowed", "This column already has a bucket. Keep one.");
        continue;
      }
      bucketed.push_back(source);
      key = with_bucket(place, *std::move(key), *bucket);
    } else if (key->period) {
      // An alias of a period: its range is that of the column inside.
      while (!source->args.empty() && !source->as<Cases>() && is_calendar(source->args[0]->type) &&
             source->args.size() == 1)
        source = source->args[0];
    }
    bind_fill(place, *entry, *key, source);
    intern(query.select.group_by, key->expr);
  }
}

void check_grouping(const Place& place) {
  Query& query = place.query;
  check_units(place);
  if (!query.aggregated) return;
  for (const Location at : query.doubtful_windows) {
    place.binder.fail(
        at, "over", "ambiguous_window",
        R"(An empty over could mean two things here. To aggregate the rows of each group, leave over out. )"
        R"(To go over all the groups, write "over": {"all": true}.)");
  }
  if (!query.doubtful_windows.empty()) return;
  // A failed entry of group_by would make the columns that it was meant for look ungrouped.
  const auto in_group_by = [&](std::string_view column) {
    return std::ranges::any_of(query.plan.group_by.items,
                               [&](const auto& key) { return (key.node ? key.node->term.column : "") == column; });
  };
  const auto check = [&](const GroupedUse& use) {
    bool ungrouped = false;
    Expr grouped = over_groups(place, use.expr, ungrouped);
    if (ungrouped && (place.binder.mistakes == 0 || !in_group_by(use.column))) {
      place.binder.fail(use.at, "column", "ungrouped_column",
                        fmt::format("{} is neither in group_by nor inside an aggregate.",
                                    use.column.empty() ? "A column of this term" : quote(use.column)));
    }
    return grouped;
  };
  Select& select = query.select;
  const Exprs before = select.outputs;
  for (std::size_t i = 0; i < query.entries.size(); ++i) {
    const syntax::Term& written = query.entries[i]->term;
    select.outputs[i] = query.columns[i].expr = check({written.at, written.column, select.outputs[i]});
  }
  for (const GroupedUse& use : query.later_terms) check(use);
  bool reported = false;
  select.having = over_groups(place, select.having, reported);
  for (Order& order : select.order) {
    const auto output = index_of(before, order.expr);
    order.expr = output ? select.outputs[*output] : over_groups(place, order.expr, reported);
  }
}

}  // namespace querygate::binding
