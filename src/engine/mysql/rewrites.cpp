#include <algorithm>
#include <limits>

#include "engine/mysql/engine.hpp"

// Ways round the bugs and slow plans of MySQL and MariaDB. None changes what a statement means.
namespace querygate::mysql {
namespace {

using lowering::Work;

/// Neither engine has an aggregate for a percentile. So windows first number each group's values in order, in a
/// derived table, and a sum then picks the right ones. The select gives nothing but keys and aggregates.
void rank_for_percentiles(Work& work, Select& select) {
  if (std::ranges::none_of(select.outputs, is_percentile)) return;
  Select rows{.tables = std::move(select.tables), .where = std::exchange(select.where, nullptr)};
  const int id = work.plan.next_id++;
  const auto from_rows = [&](const Expr& part) { return output_ref(id, intern(rows.outputs, part), part); };
  const auto is_constant = [](const Expr& part) { return part->as<Constant>() || part->as<Count>(); };
  Exprs partitions = select.group_by;
  std::erase_if(partitions, is_constant);
  for (Expr& output : select.outputs) {
    const auto* aggregate = output->as<AggregateCall>();
    if (!aggregate) {
      if (index_of(select.group_by, output)) output = from_rows(output);
      continue;
    }
    Exprs args = output->args;
    for (Expr& argument : args) argument = is_constant(argument) ? argument : from_rows(argument);
    if (is_percentile(output)) {
      const Expr& value = output->args[0];
      WindowCall number{&builtin("row_number"), partitions.size(), std::vector<Direction>(is_constant(value) ? 0 : 1)};
      Node place{.kind = number, .args = partitions, .type = Type::integer};
      if (!is_constant(value)) place.args.push_back(value);
      Node count{.kind = WindowCall{&builtin("count", "x"), partitions.size()}, .args = {value}, .type = Type::integer};
      count.args.insert(count.args.end(), partitions.begin(), partitions.end());
      args.insert(args.end(), {from_rows(make(std::move(place))), from_rows(make(std::move(count)))});
    }
    output = aggregate_like(output, *aggregate->function, std::move(args));
  }
  for (Expr& key : select.group_by) key = from_rows(key);
  select.tables = {{{id, std::make_shared<Select>(std::move(rows))}}};
}

/// Whether a leg reads all of one table and joins one other to it, by equal integers alone.
bool joins_whole_tables(const Select& leg) {
  if (leg.tables.size() != 2 || known_truth(leg.where) != true) return false;
  const auto* root = std::get_if<ScopedResource>(&leg.tables[0].table.source);
  const auto is_link = [](const Expr& part) {
    const auto* comparison = part->as<Comparison>();
    const auto is_key = [](const Expr& side) { return side->as<ColumnRef>() && side->type == Type::integer; };
    return comparison && comparison->op == Operator::equal && std::ranges::all_of(part->args, is_key) &&
           table_of(part->args[0]) != table_of(part->args[1]);
  };
  const Exprs links = conjuncts(leg.tables[1].on);
  return root && known_truth(root->scope()) == true && !links.empty() && std::ranges::all_of(links, is_link);
}

/// Both engines look up each parent's children, which takes up to three times as long as one pass over them all. So
/// where every parent is read, the children are summed before the join.
void sum_children_first(Work& work, Select& leg) {
  if (leg.use != Select::Use::leg || !joins_whole_tables(leg)) return;
  Join& join = leg.tables[1];
  const int child = join.table.id;
  const auto sums_child = [&](const Expr& output) {
    const auto* aggregate = output->as<AggregateCall>();
    return aggregate && aggregate->function->name == "sum" && table_of(output->args[0]) == child;
  };
  const auto fits = [&](const Expr& output) {
    return sums_child(output) || (!output->as<AggregateCall>() && !tables_in(output).contains(child));
  };
  if (std::ranges::none_of(leg.outputs, sums_child) || !std::ranges::all_of(leg.outputs, fits)) return;

  Select sums{.tables = {{join.table}}};
  const int id = work.plan.next_id++;
  const auto from_sums = [&](const Expr& part) { return output_ref(id, intern(sums.outputs, part), part); };
  join.on = rewrite(join.on, [&](const Expr& node) { return table_of(node) == child ? from_sums(node) : nullptr; });
  sums.group_by = sums.outputs;
  for (Expr& output : leg.outputs) {
    if (sums_child(output))
      output = aggregate_like(output, *output->as<AggregateCall>()->function, {from_sums(output)});
  }
  join.table = {id, std::make_shared<Select>(std::move(sums))};
}

/// After groups or windows, MariaDB finds repeats among long values by comparing each row with every other. Over a
/// derived table it uses a hash. A derived table there cannot see the outer row.
void defer_distinct(Work& work, Select& select) {
  const auto may_be_long = [](const Expr& output) {
    return output->type == Type::string || output->type == Type::json || output->type == Type::binary ||
           output->type == Type::untyped;
  };
  if (!select.distinct || (select.group_by.empty() && count_windows(select) == 0) ||
      std::ranges::none_of(select.outputs, may_be_long) || !outer_tables(select).empty())
    return;
  Select rows = select;
  rows.distinct = false;
  rows.order.clear();
  rows.limit.reset();
  rows.offset = 0;
  Select unique = work.derive(std::move(rows));
  unique.distinct = true;
  unique.limit = select.limit;
  unique.offset = select.offset;
  for (const Order& order : select.order) {
    const auto output = index_of(select.outputs, order.expr);
    if (!output) return;
    unique.order.push_back({unique.outputs[*output], order.direction});
  }
  select = std::move(unique);
}

/// When MySQL merges a step into a left join, its filters take a constant output as present in the missing rows too.
/// It merges no step that has a limit.
void keep_constants_apart(Work& /*work*/, Select& select) {
  const auto is_constant = [&](const Expr& output) {
    const std::set<int> read = tables_in(output);
    return std::ranges::none_of(select.tables, [&](const Join& join) { return read.contains(join.table.id); });
  };
  if (select.use == Select::Use::step && !select.limit && select.combined.empty() &&
      std::ranges::any_of(select.outputs, is_constant))
    select.limit = std::numeric_limits<std::int64_t>::max();
}

/// In INTERSECT and EXCEPT, MySQL lets a null match a value if the column cannot be null on the other side. The result
/// of a CASE always can be.
void allow_nulls(Work& /*work*/, Select& select) {
  if (select.set_operator != SetOperator::intersect && select.set_operator != SetOperator::except) return;
  const auto wrap = [](Select& operand) {
    for (Expr& output : operand.outputs) output = cases({truth(true), output});
  };
  wrap(select);
  for (const SelectPtr& other : select.combined) wrap(*other);
}

/// When MySQL 8.0 answers IN by an index that it makes on a derived table or a view, it drops the subquery's other
/// conditions. It makes no index for the result of a CASE.
void keep_conditions_under_in(Work& /*work*/, Select& outer) {
  walk(outer, [](const Expr& node) {
    const auto* query = node->as<Subquery>();
    if (!query || query->use != Subquery::Use::in) return true;
    Select& inner = *query->select;
    if (inner.tables.size() != 1 || !inner.group_by.empty() || !inner.combined.empty() || !table_of(inner.outputs[0]))
      return true;
    const auto* scoped = std::get_if<ScopedResource>(&inner.tables[0].table.source);
    if (scoped ? scoped->resource().is_view : inner.where && known_truth(inner.where) != true)
      inner.outputs[0] = cases({truth(true), inner.outputs[0]});
    return true;
  });
}

void hint_required_subqueries(const Expr& condition) {
  for (const Expr& part : conjuncts(condition)) {
    const auto* query = part->as<Subquery>();
    if (!query) continue;
    query->select->hint = "/*+ SEMIJOIN() */ ";
    hint_required_subqueries(query->select->where);
  }
}

/// Our MySQL sessions make no semijoins, which go wrong inside outer joins. Without one, a scope through a parent reads
/// every tenant's rows to find one's. So the scope of the plan's root, which no outer join can hold, asks for them.
void hint_root_scope(const Select& select) {
  for (const SelectPtr& other : select.combined) hint_root_scope(*other);
  if (select.tables.empty()) return;
  const auto& root = select.tables[0].table.source;
  if (const auto* derived = std::get_if<SelectPtr>(&root)) hint_root_scope(**derived);
  if (const auto* scoped = std::get_if<ScopedResource>(&root)) hint_required_subqueries(scoped->scope());
}

}  // namespace

using lowering::on_each_select;

constexpr std::array<lowering::Pass, 6> rewrites{{
    {"rank_for_percentiles", on_each_select<rank_for_percentiles>},
    {"sum_children_first", on_each_select<sum_children_first>},
    {"keep_constants_apart", on_each_select<keep_constants_apart>},
    {"allow_nulls", on_each_select<allow_nulls>},
    {"keep_conditions_under_in", on_each_select<keep_conditions_under_in>},
    {"hint_root_scope", [](Work& work) { hint_root_scope(work.plan.select); }},
}};

constexpr std::array<lowering::Pass, 3> mariadb_rewrites{{
    {"rank_for_percentiles", on_each_select<rank_for_percentiles>},
    {"sum_children_first", on_each_select<sum_children_first>},
    {"defer_distinct", on_each_select<defer_distinct>},
}};

}  // namespace querygate::mysql
