#include <algorithm>
#include <utility>

#include "sql/value_tests.hpp"
#include "sql/writer.hpp"
#include "value/encoding.hpp"
#include "value/text.hpp"

namespace querygate {
namespace {

/// An engine may limit the depth of an expression, and count a flat chain as deep.
constexpr std::size_t longest_chain = 64;

const Value& value_in(const Expr& constant) { return std::get<Constant>(constant->kind).value(); }

bool holds_any_uuid_spelling(const Field& field) {
  return field.type == Type::uuid &&
         (field.loose || (is_textual(field.native) && field.width != 32 && field.width != 36));
}

/// Whether two columns are equal exactly when what they store is, so that a join can use their indexes.
bool stored_alike(const Field& a, const Field& b) {
  if (a.collation != b.collation || a.lacks_operators || b.lacks_operators) return false;
  if (share_stored_text(a, b)) return true;
  if (a.type != b.type || a.native != b.native) return false;
  constexpr std::int64_t without_hyphens = 32;
  if (a.type == Type::uuid) return (a.width == without_hyphens) == (b.width == without_hyphens);
  const bool needs_reading =
      is_converted(a) || is_converted(b) || a.native == Native::member || a.native == Native::unknown;
  return !needs_reading && (a.native == Native::text || a.native == Native::padded_text || a.native == Native::date);
}

bool is_value(const Expr& expr) { return expr->as<Constant>() && !expr->as<Constant>()->is_null(); }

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
  if (const auto* query = expr->as<Subquery>(); query && query->use == Subquery::Use::in && selects) {
    Sql guards;
    const std::vector<Sql> left = bare_terms(expr->args, guards);
    return sql("($0 IN ($1))$2", left[0], select(*query->select), guards);
  }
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
    const bool as_stored = column && (test.bytewise || (!is_calendar(left->type) && !may_not_fit(*column->field)));
    const Sql value = as_stored ? stored(*column) : term(left);
    return test_of(test.op, {&value, 1});
  }
  if (test.op == Operator::like) return like(node, test.bytewise);
  if (test.op == Operator::search) {
    return with_values({&node.args[1], 1},
                       [text = term(left), encoding = plan_->encoding](Dialect& dialect, Values values) {
                         return dialect.search(text, std::get<std::string>(*values[0]), encoding);
                       });
  }

  const bool matches = test.op == Operator::equal || test.op == Operator::in;
  const auto is_foreign = [&](const Expr& side) {
    const auto* text = side->as<Constant>() ? std::get_if<std::string>(&value_in(side)) : nullptr;
    return text && side != left && !can_encode(plan_->encoding, *text);
  };
  if (matches && !plan_->encoding.empty() && std::ranges::any_of(node.args, is_foreign)) {
    Node rest = node;
    std::erase_if(rest.args, is_foreign);
    return rest.args.size() == 1 ? matches_nothing(term(left)) : comparison(rest, test, selects);
  }

  if (!test.bytewise || dialect_->traits.texts_compare_as_bytes) return collated_test(node, test.op, selects);
  if (Sql single = matches ? indexed_bytewise_test(node, test.op) : Sql(); !single.empty()) return single;
  const ColumnRef* other = stored_column(node.args[1]);
  const bool as_stored = column && other && share_stored_text(*column->field, *other->field);
  std::vector<Sql> operands = as_stored ? std::vector{stored(*column), stored(*other)} : terms(node.args);
  for (Sql& operand : operands) operand = sql(dialect_->traits.as_bytes, operand);
  Sql exact = test_of(test.op, operands);
  // Texts with the same bytes are equal under any collation, so the first test only lets an index serve.
  return matches ? sql("$0 AND $1", collated_test(node, test.op, selects), exact) : exact;
}

// A planner takes two tests of one column for independent, and then expects far too few rows.
Sql Writer::indexed_bytewise_test(const Node& node, Operator op) {
  const auto indexed = [&](const ColumnRef* column) {
    return column && !is_converted(*column->field) ? dialect_->indexed_bytes(*column->field, stored(*column)) : Sql();
  };
  const ColumnRef* column = stored_column(node.args[0]);
  const ColumnRef* other = stored_column(node.args[1]);
  std::vector<Sql> operands{indexed(column)};
  if (operands[0].empty()) return {};
  if (std::all_of(node.args.begin() + 1, node.args.end(), is_value)) {
    for (const Expr& value : std::span(node.args).subspan(1)) operands.push_back(term(value));
  } else if (op == Operator::equal && other && other->field->collation == column->field->collation) {
    operands.push_back(indexed(other));
  }
  return operands.size() == 1 || operands[1].empty() ? Sql() : test_of(op, operands);
}

Sql Writer::collated_test(const Node& node, Operator op, bool selects) {
  const ColumnRef* column = stored_column(node.args[0]);
  const ColumnRef* other = stored_column(node.args[1]);
  const bool has_values = std::all_of(node.args.begin() + 1, node.args.end(), is_value);
  if (column && has_values && !is_loose_number(*column->field)) return against_values(node, op, *column, selects);
  if (column && other && op == Operator::equal && stored_alike(*column->field, *other->field)) {
    const Field& a = *column->field;
    const Field& b = *other->field;
    // Without a foreign key between them, nothing makes two such columns spell a uuid alike.
    const bool may_differ = a.type == b.type && (holds_any_uuid_spelling(a) || holds_any_uuid_spelling(b));
    if (!may_differ || a.refers || b.refers) return dialect_->same_stored(a, b, stored(*column), stored(*other));
    if (selects && dialect_->engine.uses_indexes) return same_uuid(*column, *other);
  }
  if (!selects) return dialect_->test(op, node, terms(node.args));
  Sql guards;
  Sql test = dialect_->test(op, node, bare_terms(node.args, guards));
  // No text equals a number.
  return has_values && (op == Operator::equal || op == Operator::in) ? test : test.add("$0", guards);
}

std::vector<Sql> Writer::bare_terms(std::span<const Expr> operands, Sql& guards) {
  std::vector<Sql> written;
  for (const Expr& operand : operands) {
    written.push_back(term(operand));
    const ColumnRef* column = stored_column(operand);
    if (!column || !is_loose_number(*column->field)) continue;
    guards.add(" AND $0 IS NOT NULL", std::exchange(written.back(), stored(*column)));
  }
  return written;
}

Sql Writer::like(const Node& node, bool bytewise) {
  const ColumnRef* column = stored_column(node.args[0]);
  StoredColumn text{column ? column->field : nullptr, term(node.args[0])};
  return with_values({&node.args[1], 1},
                     [=, text = std::move(text), encoding = plan_->encoding](Dialect& dialect, Values values) {
                       return like_test(dialect, text, std::get<std::string>(*values[0]), bytewise, encoding);
                     });
}

Sql Writer::stored_test(const Node& node, StoredTest test) {
  const bool of_absence = test.kind == StoredTest::Kind::absent;
  // A relation test over groups gets the group's key, which has been read already.
  const auto* column = node.args[0]->as<ColumnRef>();
  if (!column) return of_absence ? sql("$0 IS NULL", term(node.args[0])) : sql("1 = 0");
  return of_absence ? dialect_->is_absent(*column->field, stored(*column))
                    : dialect_->is_misfit(*column->field, stored(*column));
}

Sql Writer::against_values(const Node& node, Operator op, const ColumnRef& column, bool selects) {
  const auto as_stored = [&](auto* spell) {
    return with_values(std::span(node.args).subspan(1),
                       [=, name = StoredColumn{column.field, stored(column)}](Dialect& dialect, Values values) {
                         return spell(dialect, name, op, values);
                       });
  };
  if (Sql exact = as_stored(&exact_stored_test); !exact.empty()) return exact;
  const Sql narrow = selects ? as_stored(&narrowing) : Sql();
  Sql test = dialect_->test(op, node, terms(node.args));
  return narrow.empty() ? test : sql("$0 AND $1", narrow, test);
}

// Said from both sides, so that either table's index can serve.
Sql Writer::same_uuid(const ColumnRef& column, const ColumnRef& other) {
  const auto among_forms = [&](const ColumnRef& sought, const ColumnRef& known) {
    const Sql uuid = sql(dialect_->traits.uuid_as_text, dialect_->read(*known.field, stored(known)));
    const Sql digits = sql("replace($0, '-', '')", uuid);
    Sql forms = sql("$0, upper($0), $1, upper($1)", uuid, digits);
    if (sought.field->loose)
      forms.add(", CASE WHEN $0 NOTNULL THEN $1 END", uuid, sql(dialect_->traits.from_hex, digits));
    return sql("$0 IN ($1)", stored(sought), forms);
  };
  return sql("$0 AND $1", among_forms(column, other), among_forms(other, column));
}

}  // namespace querygate
