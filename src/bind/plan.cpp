#include <algorithm>

#include "bind/binder.hpp"

// The order in which a plan's clauses are bound, which is also the order of its errors.
namespace querygate::binding {
namespace {

constexpr std::int64_t max_inner_limit = 1'000'000'000;

/// What tells ungrouped rows apart: the keys of the root, of each join and of each to-many relation.
std::optional<Exprs> key_of_rows(const FromClause& from) {
  Exprs parts;
  for (const PlanTable* table : from.tables()) {
    const auto key = table->parent && !table->multiplies() ? Exprs() : table->key();
    if (!key) return std::nullopt;
    parts.insert(parts.end(), key->begin(), key->end());
  }
  return parts;
}

void bind_limits(Binder& binder, SelectBuilder& builder, std::int64_t most) {
  const syntax::Plan& plan = builder.plan;
  builder.select.limit = plan.limit.value;
  if (plan.limit.given && (plan.limit.value < 1 || plan.limit.value > most))
    binder.fail(plan.at, "limit", "limit_out_of_range", fmt::format("limit is a JSON integer from 1 to {}.", most));
  builder.select.offset = plan.offset.value.value_or(0);
  const std::int64_t farthest = binder.view().limits().max_offset;
  if (plan.offset.given && (plan.offset.value < 0 || plan.offset.value > farthest))
    binder.fail(plan.at, "offset", "offset_out_of_range",
                fmt::format("offset is a JSON integer from 0 to {}.", farthest));
}

/// Finishes the plan's own rows, before `combine` or after `sort`.
void assemble(const BindContext& context) {
  SelectBuilder& builder = context.builder;
  // Grouping rewrites every term in full, so their size is checked first.
  if (!context.binder.weigh(builder.plan.at, weight_of(builder.select))) return;
  check_grouping(context);
  if (context.binder.mistakes > 0) return;
  for (Term& column : builder.columns) {
    std::erase_if(column.units,
                  [&](const Expr& unit) { return unit && !builder.plan.combine.given && is_fixed(builder, unit); });
    if (std::ranges::none_of(builder.from.tables(), &PlanTable::parent)) column.shown.per.clear();
  }
  detach_filter_relations(context);
  builder.select.tables = builder.from.joins();
  if (builder.aggregated) {
    plan_groups(context);
  } else {
    builder.row_key = key_of_rows(builder.from);
    const auto pinned = [&](const PlanTable* table) {
      const auto fixed = [&](const Field* field) { return is_fixed(builder, table->column(*field)); };
      if (table->parent) return !table->multiplies();
      if (table->step)
        return table->key() && std::ranges::all_of(table->key().value_or(Exprs()),
                                                   [&](const Expr& part) { return is_fixed(builder, part); });
      return std::ranges::any_of(table->resource->unique_keys,
                                 [&](const auto& unique) { return std::ranges::all_of(unique, fixed); });
    };
    if (std::ranges::all_of(builder.from.tables(), pinned)) builder.row_key = Exprs();
  }
  if (builder.windowed) plan_window_ties(context);
  if (builder.select.distinct && builder.row_key != Exprs()) builder.row_key = builder.select.outputs;
}

const Resource* limits_from(const Binder& binder, const SelectBuilder& builder) {
  if (const PlanTable* root = builder.from.root(); root && root->resource) return root->resource;
  for (const Step& step : binder.steps) {
    const auto* first = step.plan.select.tables.empty()
                            ? nullptr
                            : std::get_if<ScopedResource>(&step.plan.select.tables[0].table.source);
    if (first) return &first->resource();
  }
  return nullptr;
}

std::int64_t highest_limit(const Binder& binder, const SelectBuilder& builder) {
  if (binder.request.exports) return binder.request.exports->max_rows;
  const Resource* limits = limits_from(binder, builder);
  return limits ? limits->max_limit : std::max<std::int64_t>(1000, binder.view().limits().max_rows);
}

std::int64_t default_limit(const Binder& binder, const SelectBuilder& builder) {
  if (binder.request.exports) return binder.request.exports->max_rows;
  const Resource* limits = limits_from(binder, builder);
  return limits ? limits->default_limit : 100;
}

void check_export(Binder& binder, const syntax::Plan& plan) {
  if (plan.cursor.given) binder.fail(plan.at, "cursor", "not_exportable", "An export has no pages. Leave out cursor.");
  if (plan.similar.given())
    binder.fail(plan.at, "similar", "not_exportable",
                "A search by meaning gives its nearest rows only. Run it as a query.");
}

/// Some engines find the outer row from a key only if it is selected too, which would change what is distinct.
bool check_outer_keys(Binder& binder, const SelectBuilder& builder) {
  const Select& select = builder.select;
  if (binder.engine->keys_read_outer || !select.distinct || !builder.from.correlated) return true;
  if (unselected_outer_keys(select).empty()) return true;
  binder.fail(builder.plan.at, "group_by", "unsupported_on_engine",
              "On this database, a subplan with distinct or combine must select each key that uses outer.");
  return false;
}

/// False if the plan is too broken for its other clauses to mean anything.
bool bind_clauses(Binder& binder, SelectBuilder& builder, Nesting nesting) {
  const syntax::Plan& plan = builder.plan;
  bind_steps(binder, plan);
  if (!bind_root({binder, builder, builder.from, nullptr}, nesting)) return false;
  const auto at = [&](Aliases aliases, bool aggregates, bool windows) {
    return BindContext{binder, builder, builder.from, builder.from.root(), aliases, aggregates, windows};
  };
  const BindContext of_rows = at(Aliases::none, false, false);
  if (!bind_joins(of_rows)) return false;
  bind_select(at(Aliases::after_columns, true, true), nesting);
  builder.from.filtering = true;
  if (const MaybeTerm filters = bind_filters(of_rows, plan.filters))
    builder.select.where = all_of({builder.select.where, filters->expr});
  builder.from.filtering = false;
  bind_group_by(at(Aliases::after_columns, false, false));
  if (const MaybeTerm having = bind_having(at(Aliases::before_columns, true, false));
      having && known_truth(having->expr) != true) {
    builder.select.having = having->expr;
    builder.aggregated = builder.aggregated || having->aggregated;
    if (!builder.aggregated)
      binder.fail(plan.at, "having", "misplaced_term", "having tests groups, and this plan has none. Use filters.");
  }
  const auto finish_rows = [&] {
    const auto qualification = bind_qualify(at(Aliases::before_columns, true, true));
    assemble(of_rows);
    if (qualification) apply_qualify(of_rows, *qualification);
  };
  if (plan.combine.given) {
    finish_rows();
    if (binder.mistakes == 0) check_outer_keys(binder, builder);
    bind_combine(of_rows);
  }
  bind_sort(at(Aliases::before_columns, true, true));
  bind_limits(binder, builder, nesting == Nesting::top ? highest_limit(binder, builder) : max_inner_limit);
  if (!builder.combined) finish_rows();
  if (binder.accept(plan.with_ties)) apply_with_ties(of_rows);
  return binder.mistakes == 0 && binder.weigh(plan.at, weight_of(builder.select));
}

bool is_key(const FromClause& from, const Expr& term) {
  const auto* column = term->as<ColumnRef>();
  if (!column || !is_numeric(term->type) || column->field->refers) return column && column->field->refers;
  return std::ranges::any_of(from.tables(), [&](const PlanTable* table) {
    return table->resource && table->resource->key.size() == 1 && table->resource->key[0] == column->field;
  });
}

OutputColumn output_column(const FromClause& from, const Term& term) {
  OutputColumn column{term.shown, term.type(), term.expr->inexact, term.period,
                      term.labelled() ? term.enumeration : nullptr};
  column.shown.type =
      spell((term.period && term.period != Bucket::hour) || term.labelled() ? Type::string : term.type());
  column.shown.is_key = is_key(from, term.expr);
  return column;
}

}  // namespace

std::optional<Subplan> bind_nested_plan(Binder& binder, const syntax::Subplan& written, Nesting nesting,
                                        FromClause* outer_from, const PlanTable* outer) {
  if (!written.plan.node) {
    binder.accept(written.plan);
    return std::nullopt;
  }
  // Mistakes elsewhere must not stop this plan from being assembled, or its uses would go unchecked.
  const std::size_t earlier = std::exchange(binder.mistakes, 0);
  SelectBuilder builder{*binder.accept(written.plan), FromClause(binder.scopes, outer_from, outer)};
  const std::size_t visible = binder.visible_steps.size();
  const bool bound = bind_clauses(binder, builder, nesting);
  binder.visible_steps.resize(visible);
  binder.mistakes += earlier;
  if (!bound) return std::nullopt;

  Select& select = builder.select;
  const bool cut = select.limit || select.offset > 0;
  if (cut) {
    plan_order_ties(binder.view(), builder);
  } else {
    select.order.clear();
  }
  Subplan plan{.single_row = select.limit == 1 || builder.row_key == Exprs(),
               .plain = !cut && !builder.aggregated && !builder.windowed && !select.distinct};
  std::vector<std::size_t> key;
  for (const Expr& part : builder.row_key.value_or(Exprs()))
    key.push_back(index_of(select.outputs, part).value_or(select.outputs.size()));
  if (builder.row_key && std::ranges::count(key, select.outputs.size()) == 0) plan.key = std::move(key);
  if (plan.single_row) plan.key.emplace();
  if (!check_outer_keys(binder, builder)) return std::nullopt;
  if (nesting == Nesting::step) select.use = Select::Use::step;
  plan.select = std::move(select);
  plan.columns = std::move(builder.columns);
  return plan;
}

Result<BoundPlan> bind_whole_plan(Binder& binder, const syntax::Plan& plan) {
  const BindRequest& request = binder.request;
  SelectBuilder builder{plan, FromClause(binder.scopes, nullptr, nullptr)};
  PlanTree parts;
  const bool bound = bind_clauses(binder, builder, Nesting::top);
  const BindContext context{binder, builder, builder.from, builder.from.root()};
  if (builder.from.root() || bound) parts.similarity = bind_similar(context);
  if (request.exports) check_export(binder, plan);
  if (binder.mistakes > 0) return binder.finish({});

  parts.resource = resource_meant(binder, plan.resource.text, plan.at);
  if (plan.with_ties.node) builder.select.limit = highest_limit(binder, builder);
  parts.rows = std::min(static_cast<std::size_t>(builder.select.limit.value_or(default_limit(binder, builder))),
                        request.max_rows);
  parts.rows_are_its_limit = !plan.with_ties.node && builder.select.limit == static_cast<std::int64_t>(parts.rows);
  builder.select.limit = static_cast<std::int64_t>(parts.rows) + 1;
  parts.columns.reserve(builder.columns.size() + 1);
  for (const Term& column : builder.columns) parts.columns.push_back(output_column(builder.from, column));
  if (parts.similarity) {
    parts.columns.push_back({.shown = {.name = "similarity", .type = "number"}, .type = Type::number, .inexact = true});
    if (parts.similarity->ranked_by_gate) builder.select.limit = request.view.limits().max_vector_scan + 1;
  } else {
    plan_order_ties(request.view, builder);
    parts.paging = plan_paging(binder, builder);
  }
  parts.select = std::move(builder.select);
  return binder.finish(std::move(parts));
}

}  // namespace querygate::binding
