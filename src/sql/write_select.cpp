#include <algorithm>
#include <map>
#include <utility>

#include "sql/write.hpp"
#include "sql/writer.hpp"
#include "syntax/tidy.hpp"
#include "value/encoding.hpp"

namespace querygate {
namespace {

constexpr std::size_t max_statement_bytes = std::size_t{2} << 20U;
constexpr std::size_t max_statement_parameters = 32'000;

Sql numeral(std::size_t index) { return Sql::digits(static_cast<std::int64_t>(index)); }

Pattern set_pattern(SetOperator op) {
  constexpr std::array<Pattern, 4> patterns{" UNION $0", " UNION ALL $0", " INTERSECT $0", " EXCEPT $0"};
  return patterns.at(static_cast<std::size_t>(op));
}

bool is_loose_column(const Expr& expr) {
  const auto* column = expr->as<ColumnRef>();
  return column && is_loose_number(*column->field);
}

/// A row passes a comparison with values only if the column holds a number there.
bool holds_only_numbers(const Select& select, const Expr& column) {
  return select.combined.empty() && std::ranges::any_of(conjuncts(select.where), [&](const Expr& part) {
           const auto* test = part->as<Comparison>();
           return test && order_tests.has(test->op) && same(part->args[0], column);
         });
}

/// Parts a join's condition into what reads none of the select's other tables, and the rest.
std::pair<Expr, Expr> split_own(const Select& select, const Table& joined, const Expr& on) {
  Exprs own;
  Exprs linking;
  for (const Expr& part : conjuncts(on)) {
    const std::set<int> read = tables_in(part);
    const auto other = [&](const Join& join) { return join.table.id != joined.id && read.contains(join.table.id); };
    (std::ranges::any_of(select.tables, other) ? linking : own).push_back(part);
  }
  return {all_of(own), all_of(linking)};
}

}  // namespace

Result<Statement> write_statement(const LoweredPlan& plan, Dialect& dialect, const Limits& limits,
                                  StatementRecording* recording) {
  Statement statement = Writer(plan, dialect, limits.max_result_bytes, recording).write();
  statement.max_memory_bytes = limits.max_memory_bytes;
  statement.max_temp_bytes = limits.max_temp_bytes;
  statement.width = plan->select.outputs.size();
  if (statement.sql.size() > max_statement_bytes || statement.bindings.size() > max_statement_parameters)
    return refused_plan({{.code = "plan_too_large",
                          .message = "This plan expands to too large a statement. Use fewer values and functions."}});
  const auto is_foreign = [&](const Binding& binding) {
    const auto* text = std::get_if<std::string>(&binding);
    return text && !can_encode(plan->encoding, *text);
  };
  if (std::ranges::none_of(statement.bindings, is_foreign)) return statement;
  return refused_plan(
      {{.code = "unsupported_on_engine",
        .message = "A text in this plan has a character that this database cannot hold. Such a text goes only "
                   "with =, !=, in, not_in and the text operators."}});
}

Writer::Writer(const LoweredPlan& plan, Dialect& dialect, std::int64_t max_result_bytes, StatementRecording* recording)
    : plan_(plan), max_result_bytes_(max_result_bytes), dialect_(&dialect), recording_(recording) {}

Statement Writer::write() {
  Sql text = select(plan_->select);
  // Last to first, so that every use of a step is known when it is written.
  std::vector<Sql> steps(plan_->steps.size());
  for (std::size_t i = steps.size(); i-- > 0;) {
    // No index serves a lookup by the reading of a loose number. The engine makes one for a stored step.
    const bool stores = inner_steps_.contains(i) && std::ranges::any_of(plan_->steps[i]->outputs, is_loose_column);
    steps[i] = sql(stores ? Pattern("qg_step_$0 AS MATERIALIZED ($1)") : Pattern("qg_step_$0 AS ($1)"), numeral(i),
                   select(*plan_->steps[i]));
  }
  if (!steps.empty())
    text =
        sql(plan_->recursive ? Pattern("WITH RECURSIVE $0 $1") : Pattern("WITH $0 $1"), Sql::joined(steps, ", "), text);
  std::vector<std::size_t> order;
  Statement statement = dialect_->parameters.finish(text, dialect_->traits.placeholder, recording_ ? &order : nullptr);
  if (recording_) recording_->finish(dialect_->parameters, std::move(order));
  statement.type_checks = std::move(type_checks_);
  statement.text_terms = text_terms_;
  statement.tenant_schema = dialect_->tenant_schema.text();
  for (const auto& [resource, guard] : guards_)
    statement.guards.push_back(dialect_->parameters.finish(sql("SELECT $0", guard), dialect_->traits.placeholder));
  return statement;
}

Sql Writer::select(const Select& select) {
  Groups outer = std::exchange(groups_, {});
  const bool outer_separation =
      std::exchange(separate_windows_, !dialect_->traits.window_separator.text().empty() && count_windows(select) > 1);
  Exprs conditions;
  Sql rows = from(select, conditions);
  conditions.push_back(select.where);
  const Expr where = all_of(conditions);
  if (std::vector<Sql> tests = row_security_guards(select); !tests.empty()) {
    rows.add(" WHERE $0 AND ($1)", Sql::joined(tests, " AND "), condition(where, true));
  } else if (const Sql bound = sort_bound(select, rows, where); !bound.empty()) {
    rows.add(" WHERE $0 AND $1", condition(where, true), bound);
  } else if (known_truth(where) != true) {
    rows.add(" WHERE $0", condition(where, true));
  }
  if (!select.group_by.empty()) groups_ = {&select.group_by, terms(select.group_by)};

  Sql text = sql("SELECT $0", sql(select.hint));
  text.add(select.distinct ? Pattern("DISTINCT $0$1") : Pattern("$0$1"), outputs(select), rows);
  if (!select.group_by.empty()) text.add(" GROUP BY $0", group_by(select));
  if (select.having) text.add(" HAVING $0", condition(select.having, false));
  for (const SelectPtr& other : select.combined) text.add(set_pattern(select.set_operator), this->select(*other));
  if (!select.order.empty()) text.add(" ORDER BY $0", order_by(select));
  dialect_->finish(select, text);
  groups_ = std::move(outer);
  separate_windows_ = outer_separation;
  return text;
}

Sql Writer::outputs(const Select& select) {
  if (select.outputs.empty()) return sql("1");
  const bool final = &select == &plan_->select;
  Sql text;
  for (std::size_t i = 0; i < select.outputs.size(); ++i) {
    const Expr& output = select.outputs[i];
    Sql value = term(output);
    // Where a column can hold anything, what does not fit its type is shown as it is stored, and not as null.
    const ColumnRef* column = stored_column(output);
    if (final && plan_->engine->has_loose_types && !select.distinct && i < plan_->columns.size() && column) {
      if (is_loose_number(*column->field)) value = stored(*column);
      if (is_converted(*column->field) && !is_numeric(output->type) && output->type != Type::boolean)
        value = sql("coalesce($0, CAST($1 AS TEXT))", value, stored(*column));
    }
    // Its seconds would not tell a month from 30 days.
    if (final && column && column->field->native == Native::interval &&
        !dialect_->traits.spelled_interval.text().empty() && i < plan_->columns.size() && !is_compared(select, output))
      value = sql(dialect_->traits.spelled_interval, stored(*column));
    if (final) value = cut(i, std::move(value));
    text.add(i == 0 ? Pattern("$0") : Pattern(", $0"), value);
    if (!final) text.add(" AS c$0", numeral(i));
  }
  return final ? text.add("$0", type_checks()) : text;
}

Sql Writer::type_checks() {
  Sql text;
  for (const auto& [resource, field] : plan_->scope_columns) {
    if (!dialect_->coerces(*field)) continue;
    type_checks_.push_back({&resource->schema, &resource->table, field});
    if (dialect_->traits.driver_knows_types) continue;
    text.add(", (SELECT t.$0 FROM $1 AS t WHERE 1 = 0)", Sql::name(field->name, dialect_->traits.quote),
             dialect_->table_name(resource->schema, resource->table));
  }
  return text;
}

// A guard is tested twice. Inside the statement it sees what changed until the tables were locked. Before the statement
// it sees a loophole that closes only after the statement has been planned without the policies.
std::vector<Sql> Writer::row_security_guards(const Select& select) {
  std::vector<Sql> tests;
  for (const Join& join : select.tables) {
    const auto* scoped = std::get_if<ScopedResource>(&join.table.source);
    if (!scoped || !scoped->resource().needs_row_security) continue;
    const auto [guard, fresh] = guards_.try_emplace(scoped->resource().index);
    if (fresh) guard->second = dialect_->row_security_guard(scoped->resource());
    tests.push_back(guard->second);
  }
  return tests;
}

// The root's scope goes to WHERE. A joined table's goes to its ON, so that the rows before it stay.
Sql Writer::from(const Select& select, Exprs& conditions) {
  if (select.tables.empty()) return sql(dialect_->traits.no_table);
  Sql text;
  for (const Join& join : select.tables) {
    const auto* scoped = std::get_if<ScopedResource>(&join.table.source);
    const Expr scope = scoped ? scoped->scope() : nullptr;
    if (text.empty()) {
      text.add(" FROM $0", table(join.table));
      conditions.push_back(scope);
    } else if (const Expr on = all_of({join.on, scope});
               !join.inner && scoped && !dialect_->traits.correlates_in_left_joins && has_subquery(on)) {
      const auto [own, linking] = split_own(select, join.table, on);
      text.add(" LEFT JOIN $0 ON $1", visible_rows(select, join.table, own), condition(linking, true));
    } else {
      text.add(join.inner ? Pattern(" JOIN $0 ON $1") : Pattern(" LEFT JOIN $0 ON $1"), table(join.table),
               condition(on, true));
    }
  }
  return text;
}

Sql Writer::table(const Table& table) {
  Sql source =
      std::visit(Overloaded{
                     [&](const ScopedResource& scoped) {
                       return dialect_->table_name(scoped.resource().schema, scoped.resource().table);
                     },
                     [&](StepRef step) {
                       if (open_aggregates_ > 0 && !dialect_->traits.names_steps_in_aggregates && !plan_->recursive) {
                         return sql("($0)", select(*plan_->steps[step.index]));
                       }
                       if (plan_->select.tables.empty() || &table != &plan_->select.tables[0].table)
                         inner_steps_.insert(step.index);
                       return sql("qg_step_$0", numeral(step.index));
                     },
                     [&](const SelectPtr& derived) { return sql("($0)", select(*derived)); },
                 },
                 table.source);
  source.add(" AS t$0", Sql::digits(table.id));
  return source;
}

// A derived table under the table's own name, with the columns that the select reads from it.
Sql Writer::visible_rows(const Select& select, const Table& scoped, const Expr& scope) {
  std::map<std::string, Sql> read;
  walk(select, [&](const Expr& node) {
    const auto* column = node->as<ColumnRef>();
    if (column && column->table == scoped.id) read.emplace(column->field->name.text(), stored_name(*column));
    return true;
  });
  Sql columns = sql("1");
  for (const auto& [name, column] : read) columns.add(", $0", column);
  return sql("(SELECT $0 FROM $1 WHERE $2) AS t$3", columns, table(scoped), condition(scope, true),
             Sql::digits(scoped.id));
}

Sql Writer::group_by(const Select& select) const {
  std::vector<Sql> keys = groups_.written;
  // Some engines find the outer row only through an output.
  const bool may_read_outer = !plan_->engine->keys_read_outer && &select != &plan_->select;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const auto output =
        may_read_outer || keys[i].has_parameters() ? index_of(select.outputs, select.group_by[i]) : std::nullopt;
    const auto rest = dialect_->digest(*select.group_by[i], keys[i]);
    keys[i] = dialect_->stand_in(*select.group_by[i], keys[i]).value_or(output ? numeral(*output + 1) : keys[i]);
    if (rest) keys[i].add(", $0", *rest);
  }
  return Sql::joined(keys, ", ");
}

Sql Writer::order_by(const Select& select) {
  std::vector<Sql> keys;
  keys.reserve(select.order.size());
  for (const Order& order : select.order) {
    // In the order of the stored key, the engine can follow its index. A cursor needs the order of the values.
    const bool any_order = order.breaks_ties && plan_->keys.empty() && !select.distinct;
    const bool as_stored =
        is_loose_column(order.expr) && (any_order || (!select.distinct && holds_only_numbers(select, order.expr)));
    if (const ColumnRef* key = as_stored ? stored_column(order.expr) : nullptr) {
      keys.push_back(sql(order.direction.descending ? Pattern("$0 DESC") : Pattern("$0"), stored(*key)));
    } else {
      keys.push_back(directed(order.expr, sort_key(select, order), order.direction));
    }
  }
  return Sql::joined(keys, ", ");
}

Sql Writer::sort_bound(const Select& select, const Sql& tables, const Expr& where) {
  if (&select != &plan_->select || select.order.empty() || !select.limit || select.distinct || !select.group_by.empty())
    return {};
  const auto& [key, direction, breaks_ties] = select.order[0];
  const ColumnRef* column = stored_column(key);
  if (!column || dialect_->sorts_as_stored(*column->field, direction, !plan_->keys.empty())) return {};
  const Sql end = dialect_->far_end(*column->field, direction);
  if (end.empty() || column->table != select.tables[0].table.id || count_windows(select) > 0) return {};
  const Sql name = stored(*column);
  const Sql last = sql("SELECT $0$1 WHERE $2 AND $3 IS NOT NULL ORDER BY $0$4 LIMIT 1 OFFSET $5", name, tables,
                       condition(where, true), term(key), sql(direction.descending ? Pattern(" DESC") : Pattern("")),
                       dialect_->parameters.add(*select.limit + select.offset - 1));
  const Sql within =
      sql(direction.descending ? Pattern("$0 >= coalesce(($1), $2)") : Pattern("$0 <= coalesce(($1), $2)"), name, last,
          end);
  return column->field->nullable ? sql("($0 OR $1 IS NULL)", within, name) : within;
}

bool Writer::sorts_by_output(const Select& select, const Order& order) {
  const auto holds_key = [&](const Join& join) { return join.table.id == table_of(order.expr); };
  return select.distinct || std::ranges::none_of(select.tables, holds_key);
}

Sql Writer::sort_key(const Select& select, const Order& order) {
  const auto output = sorts_by_output(select, order) ? index_of(select.outputs, order.expr) : std::nullopt;
  if (output) return numeral(*output + 1);
  const ColumnRef* column = stored_column(order.expr);
  if (!column) return term(order.expr);
  const Field& field = *column->field;
  const bool counts_time =
      field.stored_as != StoredAs::iso && field.type == Type::datetime && !field.loose && !is_textual(field.native);
  const bool counts_money = field.minor_units > 0 && !field.loose;
  return counts_time || counts_money || dialect_->sorts_as_stored(field, order.direction, !plan_->keys.empty())
             ? stored(*column)
             : term(order.expr);
}

Sql Writer::directed(const Expr& key, Sql text, Direction direction) {
  if (direction.descending) text.add(" DESC");
  // Saying where nulls go can keep an index from serving the order.
  if (!key->nullable) return text;
  if (dialect_->traits.places_nulls)
    return text.add(direction.nulls_first ? Pattern(" NULLS FIRST") : Pattern(" NULLS LAST"));
  if (direction.descending != direction.nulls_first) return text;
  return sql(direction.nulls_first ? Pattern("($0) IS NOT NULL, $1") : Pattern("($0) IS NULL, $1"), term(key), text);
}

}  // namespace querygate
