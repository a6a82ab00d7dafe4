#include <algorithm>

#include "bind/binder.hpp"

namespace querygate::binding {
namespace {

Expr one() { return make({.kind = Count{1}, .type = Type::integer, .digits = 1}); }

/// The node of a call, as an aggregate or a window.
Expr recast(const Function& function, Exprs args, Node::Kind kind, const Exprs& more = {}) {
  Node node = *call(function, std::move(args));
  node.kind = std::move(kind);
  node.args.insert(node.args.end(), more.begin(), more.end());
  node.weight = 1;
  return make(std::move(node));
}

/// Leaves out the rows where the condition does not hold, by making their value null.
const Function* restrict_rows(const Function& function, Exprs& args, const Expr& condition) {
  if (known_truth(condition) == true) return &function;
  if (args.empty()) args.push_back(one());
  args[0] = cases({condition, args[0]});
  return function.name == "count" ? &builtin("count", "x") : &function;
}

void keep_traits(Term& term, const Function& function, const std::vector<Term>& arguments) {
  if (arguments.empty() || function.name.starts_with("count") || function.name == "ntile") {
    term.units.clear();
    return;
  }
  term.shown.unit = arguments[0].shown.unit;
  term.shown.description = arguments[0].shown.description;
  if (function.result != 'a') return;
  term.period = arguments[0].period;
  if (arguments[0].has_own_order()) term.enumeration = arguments[0].enumeration;
}

Exprs expressions_of(const std::vector<Term>& terms) {
  Exprs list(terms.size());
  std::ranges::transform(terms, list.begin(), &Term::expr);
  return list;
}

/// Whether a window's call would also be a plain aggregate, were its `over` left out.
bool reads_plain_rows(const BindContext& context, const syntax::Call& written, const std::vector<Term>& arguments) {
  if (arguments.empty() || !arguments[0].aggregated) return true;
  const std::string_view name = path_meant(
      context, written.args.given ? written.args.items[0].node->path() : written.column.node->text, written.at);
  const Resource* resource = context.start ? context.start->resource : nullptr;
  return names_own_column(context, name) && !(resource && context.binder.view().column(*resource, name)->is_measure);
}

std::optional<WindowCall> bind_over(const BindContext& context, const syntax::Call& written, Term& term, Exprs& keys) {
  Binder& binder = context.binder;
  const std::size_t before = binder.mistakes;
  const syntax::Window* over = binder.accept(written.over);
  if (!over) return std::nullopt;
  BindContext inner = context;
  inner.allows_windows = false;
  if (inner.aliases != Aliases::none) inner.aliases = Aliases::before_columns;
  WindowCall window{};
  // The keys only arrange the rows, so the clause around the window needs no grant on them.
  const auto add = [&](const syntax::Term& entry, Clause clause) {
    const MaybeTerm key = bind_grouped_term(inner, entry);
    if (!key || !permit(inner, *key, clause, entry.at) || key->expr->as<Constant>()) return false;
    term.aggregated = term.aggregated || key->aggregated;
    keys.push_back(clause == Clause::sort ? key->sort_key() : key->expr);
    return true;
  };
  for (const auto& parsed : binder.accept(over->partitions)) {
    if (const syntax::Term* entry = binder.accept(parsed)) add(*entry, Clause::compute);
  }
  window.partitions = keys.size();
  for (const auto& parsed : binder.accept(over->sort)) {
    if (parsed.node && !binder.accept(parsed.node->direction)) continue;
    const syntax::SortKey* entry = binder.accept(parsed);
    if (entry && add(entry->term, Clause::sort)) window.order.push_back(*entry->direction.node);
  }
  if (const std::int64_t* rows = binder.accept(over->preceding)) window.preceding = *rows;
  return binder.mistakes > before ? std::nullopt : std::optional(window);
}

}  // namespace

MaybeTerm bind_aggregate(const BindContext& context, const syntax::Call& written, const Function& function,
                         const std::vector<Term>& arguments) {
  Binder& binder = context.binder;
  if (!context.allows_aggregates || !context.start) {
    return binder.fail(written.at, "function", "misplaced_term",
                       "An aggregate stands in select, having or sort, and not inside another. To go on from one, "
                       "compute it in a step (with) or a subplan.");
  }
  const MaybeTerm filter = bind_filters(context.per_row(), written.filters);
  if (!filter) return std::nullopt;
  Exprs args = expressions_of(arguments);
  const auto found = bind_grain(context, written, function, args.empty() ? nullptr : args[0]);
  if (!found) return std::nullopt;
  const PlanTable* grain = found->table;
  // A parent without children yields one row of nulls, which is no row of the relation.
  const auto id = args.empty() ? std::nullopt : table_of(args[0]);
  const PlanTable* read = id ? context.from.find(*id) : nullptr;
  const bool null_there = id && (!read || !grain || read->descends_from(*grain));
  Exprs present;
  for (const PlanTable* table : found->required) {
    if (!null_there) intern(present, compare(Operator::is_not_null, {table->column(*table->hop->matches[0].to)}));
  }
  // A measure of a left-joined resource ranges over the rows that were found.
  if (!grain && !null_there && !context.start->parent && !context.start->join.inner) {
    const auto key = context.start->key();
    if (!key)
      return binder.fail(written.at, "column", "invalid_join",
                         "A measure of a left join needs the resource to have a key.");
    present.push_back(
        compare(Operator::is_not_null, {context.start->key_backstop() ? context.start->key_backstop() : key->front()}));
  }
  const Function& applied = *restrict_rows(function, args, all_of({all_of(present), filter->expr}));
  if (!args.empty() && !tables_in(args[0]).empty() && context.from.read_by(args[0]).empty() &&
      context.from.correlated) {
    return binder.fail(written.at, "function", "misplaced_term",
                       "An aggregate in a subplan must read a column of that subplan.");
  }

  Term term;
  for (const Term& argument : arguments) term.absorb(argument);
  term.expr = recast(applied, std::move(args), AggregateCall{&applied, (grain ? grain : context.from.root())->id()});
  keep_traits(term, function, arguments);
  std::erase_if(term.units, [&](const Expr& unit) {
    return unit && std::ranges::any_of(conjuncts(filter->expr), [&](const Expr& part) {
             const auto* test = part->as<Comparison>();
             return test && test->op == Operator::equal && same(part->args[0], unit) && part->args[1]->as<Constant>();
           });
  });
  for (const Expr& unit : term.units) context.builder.unit_uses.push_back({written.at, unit, std::nullopt});

  // Within its plan an aggregate needs no further grant. Beyond it, it may be read, filtered and sorted, and the rest
  // follows its inputs.
  const Grants full = Grants::fitting(term.type());
  Grants passed_on = term.passed_on();
  passed_on.selectable = passed_on.any_operator = true;
  passed_on.sortable = full.sortable;
  passed_on.operators = full.operators;
  term.inputs = {{function.name, written.at, written.column.given() ? "column" : "function", full, passed_on}};
  term.aggregated = true;
  const PlanTable& ranged = grain ? *grain : *context.from.root();
  term.shown.per = ranged.resource ? ranged.resource->name : ranged.step->name;
  context.builder.aggregates.emplace_back(written.at, term.expr);
  return term;
}

MaybeTerm bind_window(const BindContext& context, const syntax::Call& written, const Function& function,
                      const std::vector<Term>& arguments) {
  Binder& binder = context.binder;
  if (!context.allows_windows) {
    return binder.fail(
        written.at, "over", "misplaced_term",
        "A window stands in select, sort or qualify, and not inside another. To filter by one, use qualify.");
  }
  const auto base = parse_word<Aggregate>(function.name);
  if (function.kind == FunctionKind::aggregate && (!base || base == Aggregate::count_distinct)) {
    return binder.fail(written.at, "over", "invalid_arguments",
                       "Among aggregates, only sum, avg, min, max and count take over.");
  }
  Term term;
  for (const Term& argument : arguments) term.absorb(argument);
  BindContext of_rows = context;
  of_rows.allows_windows = false;
  const MaybeTerm filter = bind_filters(of_rows, written.filters);
  Exprs keys;
  auto window = bind_over(context, written, term, keys);
  if (!filter || !window) return std::nullopt;
  const syntax::Window& over = *written.over.node;
  if (function.kind == FunctionKind::window && (!over.sort.given || window->preceding)) {
    return binder.fail(over.at, window->preceding ? "preceding" : "sort", "invalid_arguments",
                       fmt::format("{} needs sort in over, and takes no preceding.", function.name));
  }
  if (written.at.by_agent() && over.is_empty() && !over.all && !filter->aggregated &&
      reads_plain_rows(context, written, arguments))
    context.builder.doubtful_windows.push_back(written.at);
  Exprs args = expressions_of(arguments);
  window->function = restrict_rows(function, args, filter->expr);
  keep_traits(term, function, arguments);
  for (const Expr& unit : term.units) {
    context.builder.unit_uses.push_back(
        {written.at, unit, Exprs(keys.begin(), keys.begin() + static_cast<std::ptrdiff_t>(window->partitions))});
  }
  term.expr = recast(*window->function, std::move(args), *window, keys);
  term.aggregated = term.aggregated || filter->aggregated;
  term.windowed = true;
  return term;
}

}  // namespace querygate::binding
