#include <algorithm>

#include "bind/binder.hpp"

// The order in which a plan's clauses are bound, which is also the order of its errors.
namespace querygate::binding {
namespace {

constexpr std::int64_t max_inner_limit = 1'000'000'000;

/// What tells ungrouped rows apart: the keys of the root, of each join and of each to-many relation.
std::optional<Exprs> key_of_rows(const Frame& frame) {
  Exprs parts;
  for (const Row* row : frame.rows()) {
    const auto key = row->parent && !row->multiplies() ? Exprs() : row->key();
    if (!key) return std::nullopt;
    parts.insert(parts.end(), key->begin(), key->end());
  }
  return parts;
}

void bind_limits(Binder& binder, Query& query, std::int64_t most) {
  const syntax::Plan& plan = query.plan;
  query.select.limit = plan.limit.value;
  if (plan.limit.given && (plan.limit.value < 1 || plan.limit.value > most))
    binder.fail(plan.at, "limit", "limit_out_of_range", fmt::format("limit is a JSON integer from 1 to {}.", most));
  query.select.offset = plan.offset.value.value_or(0);
  const std::int64_t farthest = binder.view().limits().max_offset;
  if (plan.offset.given && (plan.offset.value < 0 || plan.offset.value > farthest))
    binder.fail(plan.at, "offset", "offset_out_of_range",
                fmt::format("offset is a JSON integer from 0 to {}.", farthest));
}

/// Finishes the plan's own rows, before `combine` or after `sort`.
void assemble(const Place& place) {
  Query& query = place.query;
  // Grouping rewrites every term in full, so their size is checked first.
  if (!place.binder.weigh(query.plan.at, weight_of(query.select))) return;
  check_grouping(place);
  if (place.binder.mistakes > 0) return;
  for (Term& column : query.columns) {
    std::erase_if(column.units,
                  [&](const Expr& unit) { return unit && !query.plan.combine.given && is_fixed(query, unit); });
    if (std::ranges::none_of(query.frame.rows(), &Row::parent)) column.shown.per.clear();
  }
  detach_filter_relations(place);
  query.select.tables = query.frame.joins();
  if (query.aggregated) {
    plan_groups(place);
  } else {
    query.row_key = key_of_rows(query.frame);
    const auto pinned = [&](const Row* row) {
      const auto fixed = [&](const Field* field) { return is_fixed(query, row->column(*field)); };
      if (row->parent) return !row->multiplies();
      if (row->step)
        return row->key() && std::ranges::all_of(row->key().value_or(Exprs()),
                                                 [&](const Expr& part) { return is_fixed(query, part); });
      return std::ranges::any_of(row->resource->unique_keys,
                                 [&](const auto& unique) { return std::ranges::all_of(unique, fixed); });
    };
    if (std::ranges::all_of(query.frame.rows(), pinned)) query.row_key = Exprs();
  }
  if (query.windowed) plan_window_ties(place);
  if (query.select.distinct && query.row_key != Exprs()) query.row_key = query.select.outputs;
}

const Resource* limits_from(const Binder& binder, const Query& query) {
  if (const Row* root = query.frame.root(); root && root->resource) return root->resource;
  for (const Step& step : binder.steps) {
    const auto* first = step.plan.select.tables.empty()
                            ? nullptr
                            : std::get_if<ScopedResource>(&step.plan.select.tables[0].table.source);
    if (first) return &first->resource();
  }
  return nullptr;
}

/// Some engines find the outer row from a key only if it is selected too, which would change what is distinct.
bool check_outer_keys(Binder& binder, const Query& query) {
  const Select& select = query.select;
  if (binder.engine->keys_read_outer || !select.distinct || !query.frame.correlated) return true;
  if (unselected_outer_keys(select).empty()) return true;
  binder.fail(query.plan.at, "group_by", "unsupported_on_engine",
              "On this database, a subplan with distinct or combine must select each key that uses outer.");
  return false;
}

/// False if the plan is too broken for its other clauses to mean anything.
bool bind_clauses(Binder& binder, Query& query, Nesting nesting) {
  const syntax::Plan& plan = query.plan;
  bind_steps(binder, plan);
  if (!bind_root({binder, query, query.frame, nullptr}, nesting)) return false;
  const auto at = [&](Aliases aliases, bool aggregates, bool windows) {
    return Place{binder, query, query.frame, query.frame.root(), aliases, aggregates, windows};
  };
  const Place of_rows = at(Aliases::none, false, false);
  if (!bind_joins(of_rows)) return false;
  bind_select(at(Aliases::after_columns, true, true), nesting);
  query.frame.filtering = true;
  if (const MaybeTerm filters = bind_filters(of_rows, plan.filters))
    query.select.where = all_of({query.select.where, filters->expr});
  query.frame.filtering = false;
  bind_group_by(at(Aliases::after_columns, false, false));
  if (const MaybeTerm having = bind_having(at(Aliases::before_columns, true, false));
      having && known_truth(having->expr) != true) {
    query.select.having = having->expr;
    query.aggregated = query.aggregated || having->aggregated;
    if (!query.aggregated)
      binder.fail(plan.at, "having", "misplaced_term", "having tests groups, and this plan has none. Use filters.");
  }
  if (plan.combine.given) {
    assemble(of_rows);
    if (binder.mistakes == 0) check_outer_keys(binder, query);
    bind_combine(of_rows);
  }
  bind_sort(at(Aliases::before_columns, true, true));
  const Resource* limits = limits_from(binder, query);
  const std::int64_t most = limits ? limits->max_limit : std::max<std::int64_t>(1000, binder.view().limits().max_rows);
  bind_limits(binder, query, nesting == Nesting::top ? most : max_inner_limit);
  if (!query.combined) assemble(of_rows);
  return binder.mistakes == 0 && binder.weigh(plan.at, weight_of(query.select));
}

OutputColumn output_column(const Term& term) {
  OutputColumn column{term.shown, term.type(), term.expr->inexact, term.period,
                      term.labelled() ? term.enumeration : nullptr};
  column.shown.type = spell(term.period || term.labelled() ? Type::string : term.type());
  return column;
}

}  // namespace

std::optional<Subplan> bind_nested_plan(Binder& binder, const syntax::Subplan& written, Nesting nesting,
                                        Frame* outer_frame, const Row* outer) {
  if (!written.plan.node) {
    binder.accept(written.plan);
    return std::nullopt;
  }
  // Mistakes elsewhere must not stop this plan from being assembled, or its uses would go unchecked.
  const std::size_t earlier = std::exchange(binder.mistakes, 0);
  Query query{*binder.accept(written.plan), Frame(binder.scopes, outer_frame, outer)};
  const std::size_t visible = binder.visible_steps.size();
  const bool bound = bind_clauses(binder, query, nesting);
  binder.visible_steps.resize(visible);
  binder.mistakes += earlier;
  if (!bound) return std::nullopt;

  Select& select = query.select;
  const bool cut = select.limit || select.offset > 0;
  if (cut) {
    plan_order_ties(binder.view(), query);
  } else {
    select.order.clear();
  }
  Subplan plan{.single_row = select.limit == 1 || query.row_key == Exprs(),
               .plain = !cut && !query.aggregated && !query.windowed && !select.distinct};
  std::vector<std::size_t> key;
  for (const Expr& part : query.row_key.value_or(Exprs()))
    key.push_back(index_of(select.outputs, part).value_or(select.outputs.size()));
  if (query.row_key && std::ranges::count(key, select.outputs.size()) == 0) plan.key = std::move(key);
  if (plan.single_row) plan.key.emplace();
  if (!check_outer_keys(binder, query)) return std::nullopt;
  if (nesting == Nesting::step) select.use = Select::Use::step;
  plan.select = std::move(select);
  plan.columns = std::move(query.columns);
  return plan;
}

Result<BoundPlan> bind_whole_plan(Binder& binder, const syntax::Plan& plan) {
  const BindRequest& request = binder.request;
  Query query{plan, Frame(binder.scopes, nullptr, nullptr)};
  PlanTree parts;
  const bool bound = bind_clauses(binder, query, Nesting::top);
  const Place place{binder, query, query.frame, query.frame.root()};
  if (query.frame.root() || bound) parts.similarity = bind_similar(place);
  if (binder.mistakes > 0) return binder.finish({});

  const Resource* limits = limits_from(binder, query);
  parts.resource = plan.resource.text;
  parts.rows = std::min(static_cast<std::size_t>(query.select.limit.value_or(limits ? limits->default_limit : 100)),
                        request.max_rows);
  query.select.limit = static_cast<std::int64_t>(parts.rows) + 1;
  parts.columns.reserve(query.columns.size() + 1);
  for (const Term& column : query.columns) parts.columns.push_back(output_column(column));
  if (parts.similarity) {
    parts.columns.push_back({.shown = {.name = "similarity", .type = "number"}, .type = Type::number, .inexact = true});
    if (parts.similarity->ranked_by_gate) query.select.limit = request.view.limits().max_vector_scan + 1;
  } else {
    plan_order_ties(request.view, query);
    parts.paging = plan_paging(binder, query);
  }
  parts.select = std::move(query.select);
  return binder.finish(std::move(parts));
}

}  // namespace querygate::binding
