#include <utility>

#include "sql/writer.hpp"

namespace querygate {

Sql Writer::term(const Expr& expr) {
  for (std::size_t i = 0; i < groups_.written.size(); ++i) {
    if (same((*groups_.keys)[i], expr)) return groups_.written[i];
  }
  const Node& node = *expr;
  const bool is_text = node.type == Type::string || node.type == Type::json || node.type == Type::binary;
  if (is_text && !node.as<Constant>()) ++text_terms_;
  const auto apply = [&](const Function* function) { return dialect_->apply(*function, node, terms(node.args)); };
  return std::visit(
      Overloaded{
          [&](const ColumnRef& column) { return dialect_->read(*column.field, stored(column)); },
          [&](const OutputRef& output) {
            return sql("t$0.c$1", Sql::digits(output.table), Sql::digits(static_cast<std::int64_t>(output.index)));
          },
          [&](const Constant&) {
            return with_values({&expr, 1}, [type = node.type](Dialect& dialect, Values values) {
              return dialect.constant(*values[0], type);
            });
          },
          [&](const Count& count) { return Sql::digits(count.value); },
          [&](const QueryVector&) { return dialect_->parameters.add_vector(); },
          [&](const Comparison&) { return sql("($0)", condition(expr, false)); },
          [&](const StoredTest& test) { return sql("($0)", stored_test(node, test)); },
          [&](const Logic&) { return sql("($0)", condition(expr, false)); },
          [&](const Call& call) {
            // In a loose column, text and blobs sort above every number, so the bounds also do the work of the column's
            // reading.
            const ColumnRef* column = call.function->name == "bounded" ? stored_column(node.args[0]) : nullptr;
            if (!column || !is_loose_number(*column->field)) return apply(call.function);
            return dialect_->apply(*call.function, node, std::array{stored(*column)});
          },
          [&](const AggregateCall& call) {
            ++open_aggregates_;
            Sql text = apply(call.function);
            --open_aggregates_;
            return text;
          },
          [&](const WindowCall& call) { return window(node, call); },
          [&](const Cases&) { return cases(node); },
          [&](const ZoneShift& shift) { return dialect_->shift(term(node.args[0]), shift.zone, shift.to_wall); },
          [&](const Subquery& query) { return subquery(node, query); },
      },
      node.kind);
}

std::vector<Sql> Writer::terms(std::span<const Expr> list) {
  std::vector<Sql> written;
  written.reserve(list.size());
  for (const Expr& expr : list) written.push_back(term(expr));
  return written;
}

Sql Writer::window(const Node& node, const WindowCall& call) {
  const std::span<const Expr> args(node.args);
  const std::size_t own = args.size() - call.partitions - call.order.size();
  std::vector<Sql> clauses;
  const auto key_term = [&](const Expr& key) {
    const Sql text = term(key);
    return dialect_->stand_in(*key, text).value_or(text);
  };
  std::vector<Sql> keys;
  if (separate_windows_) keys.push_back(sql(dialect_->traits.window_separator));
  for (const Expr& key : args.subspan(own, call.partitions)) {
    keys.push_back(key_term(key));
    if (auto rest = dialect_->digest(*key, keys.back())) keys.push_back(*std::move(rest));
  }
  if (!keys.empty()) clauses.push_back(sql("PARTITION BY $0", Sql::joined(keys, ", ")));
  keys.clear();
  for (const Direction direction : call.order) {
    const Expr& key = args[own + call.partitions + keys.size()];
    const Sql text = key_term(key);
    keys.push_back(directed(key, text, direction));
    if (const auto rest = dialect_->digest(*key, text)) keys.back().add(", $0", *rest);
  }
  // A sort by constants leaves no key, and some engines want one for a function that depends on the order.
  if (keys.empty() && call.function->kind == FunctionKind::window) keys.push_back(sql("NULL"));
  if (!keys.empty()) clauses.push_back(sql("ORDER BY $0", Sql::joined(keys, ", ")));
  if (call.preceding) clauses.push_back(sql("ROWS BETWEEN $0 PRECEDING AND CURRENT ROW", Sql::digits(*call.preceding)));
  return dialect_->apply_over(*call.function, node, terms(args.first(own)),
                              sql(" OVER ($0)", Sql::joined(clauses, " ")));
}

Sql Writer::cases(const Node& node) {
  Sql text = sql("CASE");
  for (std::size_t i = 0; i + 1 < node.args.size(); i += 2)
    text.add(" WHEN $0 THEN $1", condition(node.args[i], false), term(node.args[i + 1]));
  if (node.args.size() % 2 == 1) text.add(" ELSE $0", term(node.args.back()));
  text.add(" END");
  return text;
}

Sql Writer::subquery(const Node& node, const Subquery& query) {
  const Sql inner = select(*query.select);
  switch (query.use) {
    case Subquery::Use::exists:
      return sql("EXISTS ($0)", inner);
    case Subquery::Use::in:
      return sql("($0 IN ($1))", term(node.args[0]), inner);
    case Subquery::Use::value:
      break;
  }
  return sql("($0)", inner);
}

Sql Writer::stored_name(const ColumnRef& column) const {
  return sql("t$0.$1", Sql::digits(column.table), Sql::name(column.field->name, dialect_->traits.quote));
}

Sql Writer::stored(const ColumnRef& column) const { return dialect_->column(*column.field, stored_name(column)); }

const ColumnRef* Writer::stored_column(const Expr& expr) const {
  const auto* column = expr->as<ColumnRef>();
  return column && column->field->json_path.empty() && !groups_.keys ? column : nullptr;
}

}  // namespace querygate
