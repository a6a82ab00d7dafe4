#include "bind/scope_test.hpp"

#include <algorithm>

#include "tree/enum_order.hpp"

namespace querygate::binding {
namespace {

const Field& field_of(const Expr& column) { return *std::get<ColumnRef>(column->kind).field; }

Expr stored_test(StoredTest::Kind kind, const Expr& column) {
  return make({.kind = StoredTest{kind}, .args = {column}, .nullable = false});
}

bool is_match(Operator op) { return op == Operator::equal || op == Operator::in; }

Expr null_test(const Expr& column, Operator op, Stance stance) {
  const Expr absent = stored_test(StoredTest::Kind::absent, column);
  if (op == Operator::is_null) return stance.hides ? any_of({absent, misfit(column)}) : absent;
  return stance.settle(negate(absent), misfit(column));
}

/// Tests what `value` makes of the column, which is null where it can make nothing of it.
Expr test_of_reading(const Expr& column, const Expr& value, Operator op, const Operand& values, Stance stance) {
  const Expr unread = all_of({compare(Operator::is_not_null, {column}), compare(Operator::is_null, {value})});
  return stance.settle(test_ranges(value, op, values, true), any_of({misfit(column), unread}));
}

/// A uuid is the same in either case, and without its hyphens. An index finds the usual spellings. Where a match
/// hides the row, every mix of cases counts.
Expr uuid_text_test(const Expr& column, Operator op, const std::vector<ValueRange>& uuids, Stance stance) {
  std::vector<ValueRange> spellings;
  for (const ValueRange& uuid : uuids) {
    for (const std::string& text : std::get<Uuid>(uuid.first).spellings()) spellings.push_back({text, text});
  }
  const Expr text = is_match(op) == stance.hides ? call("lower", column) : column;
  return stance.settle(test_ranges(text, is_match(op) ? Operator::in : Operator::not_in, spellings, true),
                       misfit(column));
}

/// An engine with loose types ranks any text above any number, and converts some. So a number is compared with numbers
/// alone, and a text with what the cell spells.
Expr untyped_test(const Expr& column, Operator op, const std::vector<ValueRange>& ranges, Stance stance) {
  const auto is_text = [](const ValueRange& range) { return std::holds_alternative<std::string>(range.first); };
  const bool of_texts = std::ranges::any_of(ranges, is_text);
  Expr test = test_of_reading(column, call(of_texts ? "untyped_to_text" : "stored_number", column), op, ranges, stance);
  if (!is_match(op) || stance.hides || stance.negated) return test;
  // This adds nothing, but an index can serve it.
  std::vector<ValueRange> stored = ranges;
  for (const ValueRange& range : ranges) {
    if (const auto number = is_text(range) ? parse_real(std::get<std::string>(range.first)) : std::nullopt) {
      const auto whole = parse_integer(std::get<std::string>(range.first));
      stored.push_back({whole ? Value(*whole) : Value(*number), {}});
    }
  }
  return all_of({test_ranges(column, Operator::in, stored), test});
}

}  // namespace

Expr Stance::settle(const Expr& test, const Expr& doubt) const {
  return hides ? any_of({test, doubt}) : all_of({test, negate(doubt)});
}

Expr misfit(const Expr& column) {
  const Field& field = field_of(column);
  const bool possible = may_not_fit(field) || field.has_voids || (field.loose && is_comparable(field.type));
  return possible ? stored_test(StoredTest::Kind::misfit, column) : truth(false);
}

Expr scope_test(const Expr& column, Operator op, const Operand& values, Type type, Stance stance) {
  const Field& field = field_of(column);
  if (null_tests.has(op)) return null_test(column, op, stance);
  if (field.type == Type::untyped) return untyped_test(column, op, values.ranges(), stance);
  if (type == Type::uuid && field.type == Type::string) return uuid_text_test(column, op, values.ranges(), stance);
  if (type != field.type) return test_of_reading(column, call(builtin("to_number", "s"), {column}), op, values, stance);
  if (order_tests.has(op) && !field.members.empty()) {
    const auto places = places_in(field.members, values.ranges());
    return places ? test_of_reading(column, place_in(field.members, column, true), op, *places, stance) : nullptr;
  }
  Expr test = test_ranges(column, op, values, true);
  // What is no value equals none, so the usual scope needs no more.
  return is_match(op) && !stance.hides && !stance.negated ? test : stance.settle(test, misfit(column));
}

}  // namespace querygate::binding
