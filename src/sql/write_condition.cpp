#include <algorithm>
#include <utility>

#include "sql/writer.hpp"
#include "value/text.hpp"

namespace querygate {
namespace {

/// SQLite limits the depth of an expression, and counts a flat chain as deep.
constexpr std::size_t longest_chain = 64;

const Value& value_in(const Expr& constant) { return std::get<Constant>(constant->kind).value; }

Date date_in(const Expr& constant) {
  const auto* date = std::get_if<Date>(&value_in(constant));
  return date ? *date : std::get<Instant>(value_in(constant)).date();
}

/// Whether two columns are equal exactly when what they store is, so that a join can use their indexes.
bool stored_alike(const Field& a, const Field& b) {
  if (a.type != b.type || a.native != b.native || a.collation != b.collation) return false;
  if (a.type == Type::uuid) return true;
  const bool needs_reading =
      is_converted(a) || is_converted(b) || a.native == Native::member || a.native == Native::unknown;
  return !needs_reading && (a.native == Native::text || a.native == Native::padded_text || a.native == Native::date);
}

}  // namespace

Sql test_of(Operator op, std::span<const Sql> operands) {
  switch (op) {
    case Operator::equal:
      return Sql::fill("$0 = $1", operands);
    case Operator::not_equal:
      return Sql::fill("$0 <> $1", operands);
    case Operator::greater:
      return Sql::fill("$0 > $1", operands);
    case Operator::less:
      return Sql::fill("$0 < $1", operands);
    case Operator::at_least:
      return Sql::fill("$0 >= $1", operands);
    case Operator::at_most:
      return Sql::fill("$0 <= $1", operands);
    case Operator::between:
      return Sql::fill("$0 BETWEEN $1 AND $2", operands);
    case Operator::in:
      return sql("$0 IN ($1)", operands[0], Sql::joined(operands.subspan(1), ", "));
    case Operator::is_null:
      return Sql::fill("$0 IS NULL", operands);
    case Operator::is_not_null:
      return Sql::fill("$0 IS NOT NULL", operands);
    default:
      throw std::logic_error("the binder left an operator that has no SQL");
  }
}

Sql Writer::condition(const Expr& expr, bool selects) {
  if (const auto known = known_truth(expr)) return *known ? sql("1 = 1") : sql("1 = 0");
  if (const auto* test = expr->as<Comparison>()) return comparison(*expr, *test, selects);
  const auto* logic = expr->as<Logic>();
  if (!logic) return term(expr);
  if (logic->connective != Connective::negation) return connect(expr->args, logic->connective, selects);
  const Sql negated = condition(expr->args[0], false);
  return sql("NOT ($0)", negated);
}

Sql Writer::connect(std::span<const Expr> parts, Connective connective, bool selects) {
  std::vector<Sql> written;
  if (parts.size() > longest_chain) {
    for (const auto half : {parts.first(parts.size() / 2), parts.subspan(parts.size() / 2)}) {
      written.push_back(sql("($0)", connect(half, connective, selects)));
    }
  } else {
    written.reserve(parts.size());
    for (const Expr& part : parts) written.push_back(condition(part, selects));
  }
  // Only OR binds more loosely than its surroundings.
  return connective == Connective::all ? Sql::joined(written, " AND ") : sql("($0)", Sql::joined(written, " OR "));
}

Sql Writer::comparison(const Node& node, Comparison test, bool selects) {
  const Expr& left = node.args[0];
  const ColumnRef* column = stored_column(left);
  if (null_tests.has(test.op)) {
    const bool as_stored = column && !is_calendar(left->type) && !is_converted(*column->field);
    const Sql value = as_stored || (column && test.bytewise) ? stored(*column) : term(left);
    return test_of(test.op, {&value, 1});
  }
  if (test.op == Operator::like) {
    const auto& pattern = std::get<std::string>(value_in(node.args[1]));
    return column ? dialect_->column_like(term(left), pattern, test.bytewise)
                  : dialect_->like(term(left), pattern, test.bytewise);
  }

  const ColumnRef* other = stored_column(node.args[1]);
  const auto is_value = [](const Expr& arg) { return arg->as<Constant>() && value_in(arg).index() != 0; };
  Sql collated;
  if (column && std::all_of(node.args.begin() + 1, node.args.end(), is_value)) {
    collated = against_values(node, test.op, *column, selects);
  } else if (column && other && test.op == Operator::equal && stored_alike(*column->field, *other->field)) {
    collated = sql("$0 = $1", stored(*column), stored(*other));
  } else {
    collated = dialect_->test(test.op, node, terms(node.args));
  }
  if (!test.bytewise) return collated;
  std::vector<Sql> operands = terms(node.args);
  for (Sql& operand : operands) operand = sql(dialect_->traits.as_bytes, operand);
  Sql exact = test_of(test.op, operands);
  // Texts with the same bytes are equal under any collation, so the first test only lets an index serve.
  return test.op == Operator::equal || test.op == Operator::in ? sql("$0 AND $1", collated, exact) : exact;
}

Sql Writer::against_values(const Node& node, Operator op, const ColumnRef& column, bool selects) {
  const std::span<const Expr> values = std::span(node.args).subspan(1);
  Fit fit = Fit::exact;
  for (const Expr& value : values) fit = std::min(fit, dialect_->fit(*column.field, op, value_in(value)));
  Sql narrow;
  if (fit != Fit::none) {
    std::vector<Sql> operands{stored(column)};
    for (const Expr& value : values) operands.push_back(dialect_->stored_value(*column.field, value_in(value)));
    narrow = test_of(op, operands);
    if (fit == Fit::exact) return narrow;
  } else if (selects) {
    narrow = narrowing(node, op, column);
  }
  Sql test = dialect_->test(op, node, terms(node.args));
  return narrow.empty() || !selects ? test : sql("$0 AND $1", narrow, test);
}

// A test of the stored column that every wanted row passes, so that an index can find them. Empty if there is none.
Sql Writer::narrowing(const Node& node, Operator op, const ColumnRef& column) {
  const Field& field = *column.field;
  const std::span<const Expr> values = std::span(node.args).subspan(1);
  std::vector<Sql> parts;
  if (field.type == Type::uuid && is_converted(field) && (op == Operator::equal || op == Operator::in)) {
    for (const Expr& value : values) {
      std::string text = std::get<Uuid>(value_in(value)).text;
      if (field.native != Native::binary) {
        parts.push_back(dialect_->value(text, Type::string));
        std::ranges::transform(text, text.begin(), [](char c) { return is_letter(c) ? static_cast<char>(c - 32) : c; });
        parts.push_back(dialect_->value(text, Type::string));
      }
      std::erase(text, '-');
      if (field.native == Native::binary || plan_->engine == EngineKind::sqlite) {
        parts.push_back(sql(dialect_->traits.uuid_to_bytes, dialect_->value(text, Type::string)));
      }
    }
    return sql("$0 IN ($1)", stored(column), Sql::joined(parts, ", "));
  }
  if (!is_calendar(field.type) || op == Operator::not_equal ||
      (!is_converted(field) && field.native != Native::timestamp))
    return {};
  // A stored offset or zone moves the date by a day at most.
  const std::int64_t slack = field.type == Type::datetime || field.stored_as == StoredAs::julian_day ? 1 : 0;
  const auto [first, last] = std::ranges::minmax(values, {}, date_in);
  if (op != Operator::less && op != Operator::at_most) {
    parts.push_back(
        sql("$0 >= $1", stored(column), dialect_->stored_date(field, clamp(date_in(first).plus_days(-slack)))));
  }
  const Date beyond = date_in(last).plus_days(1 + slack);
  if (op != Operator::greater && op != Operator::at_least && beyond <= last_date) {
    parts.push_back(sql("$0 < $1", stored(column), dialect_->stored_date(field, beyond)));
  }
  return Sql::joined(parts, " AND ");
}

}  // namespace querygate
