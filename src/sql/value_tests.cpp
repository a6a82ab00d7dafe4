#include "sql/value_tests.hpp"

#include <cmath>
#include <map>

#include "value/encoding.hpp"
#include "value/letters.hpp"
#include "value/text.hpp"

namespace querygate {
namespace {

Fit fit_of(const Dialect& dialect, const Field& field, Operator op, Values values) {
  Fit fit = Fit::exact;
  for (const Value* value : values) fit = std::min(fit, dialect.fit(field, op, *value));
  return fit;
}

Sql test_as_stored(Dialect& dialect, const StoredColumn& column, Operator op, Values values) {
  std::vector<Sql> operands;
  operands.reserve(values.size() + 1);
  operands.push_back(column.name);
  for (const Value* value : values) operands.push_back(dialect.stored_value(*column.field, *value));
  return test_of(op, operands);
}

Sql amount_narrowing(Dialect& dialect, const StoredColumn& column, Operator op, Values values) {
  std::vector<double> units;
  for (const Value* value : values) {
    const auto* whole = std::get_if<std::int64_t>(value);
    const auto* exact = std::get_if<Decimal>(value);
    const auto amount = exact ? parse_real(exact->digits) : std::nullopt;
    if (!whole && !amount) return {};
    units.push_back((whole ? static_cast<double>(*whole) : *amount) * std::pow(10, column.field->minor_units));
    // Up to here, a double is right to less than one unit.
    if (std::abs(units.back()) > 1e15) return {};
  }
  const auto [least, most] = std::ranges::minmax(units);
  const auto bound = [&](double near, int margin) {
    return dialect.value(static_cast<std::int64_t>(near) + margin, Type::integer);
  };
  std::vector<Sql> bounds;
  if (op != Operator::less && op != Operator::at_most) bounds.push_back(sql("$0 > $1", column.name, bound(least, -2)));
  if (op != Operator::greater && op != Operator::at_least)
    bounds.push_back(sql("$0 < $1", column.name, bound(most, 2)));
  return Sql::joined(bounds, " AND ");
}

Sql uuid_narrowing(Dialect& dialect, const StoredColumn& column, Values values) {
  const Field& field = *column.field;
  std::vector<Sql> forms;
  for (const Value* value : values) {
    const Uuid& uuid = std::get<Uuid>(*value);
    if (field.native == Native::binary || field.loose) forms.push_back(dialect.constant(uuid.digits(), Type::binary));
    if (field.native == Native::binary && !field.loose) continue;
    for (const std::string& text : uuid.spellings()) forms.push_back(dialect.value(text, Type::string));
  }
  return sql("$0 IN ($1)", column.name, Sql::joined(forms, ", "));
}

Date date_in(const Value* value) {
  const auto* date = std::get_if<Date>(value);
  return date ? *date : std::get<Instant>(*value).date();
}

Sql date_narrowing(Dialect& dialect, const StoredColumn& column, Operator op, Values values) {
  const Field& field = *column.field;
  // A stored offset or zone moves the date by a day at most.
  const std::int64_t slack = field.type == Type::datetime || field.stored_as == StoredAs::julian_day ? 1 : 0;
  const auto [first, last] = std::ranges::minmax(values, {}, date_in);
  const bool has_start = op != Operator::less && op != Operator::at_most;
  const Date start = has_start ? clamp(date_in(first).plus_days(-slack)) : first_date;
  const Date beyond = date_in(last).plus_days(1 + slack);
  const bool has_end = op != Operator::greater && op != Operator::at_least && beyond <= last_date;

  std::vector<Sql> bounds;
  if (has_start) bounds.push_back(sql("$0 >= $1", column.name, dialect.stored_date(field, start)));
  if (has_end) bounds.push_back(sql("$0 < $1", column.name, dialect.stored_date(field, beyond)));
  Sql range = Sql::joined(bounds, " AND ");
  if (!field.loose || field.stored_as == StoredAs::iso || !has_end) return range;
  // The texts among the counts sort after them all.
  return sql("($0 OR $1 >= $2 AND $1 < $3)", range, column.name, dialect.value(spell(start), Type::string),
             dialect.value(spell(beyond), Type::string));
}

}  // namespace

Sql exact_stored_test(Dialect& dialect, const StoredColumn& column, Operator op, Values values) {
  return fit_of(dialect, *column.field, op, values) == Fit::exact ? test_as_stored(dialect, column, op, values) : Sql();
}

Sql narrowing(Dialect& dialect, const StoredColumn& column, Operator op, Values values) {
  const Field& field = *column.field;
  if (fit_of(dialect, field, op, values) != Fit::none) return test_as_stored(dialect, column, op, values);
  if (field.type == Type::uuid && is_converted(field) && (op == Operator::equal || op == Operator::in))
    return uuid_narrowing(dialect, column, values);
  if (field.minor_units > 0) return op == Operator::not_equal ? Sql() : amount_narrowing(dialect, column, op, values);
  // Digits in a text do not sort as their numbers do.
  const bool counts_in_text = field.stored_as != StoredAs::iso && is_textual(field.native);
  if (!is_calendar(field.type) || op == Operator::not_equal || counts_in_text ||
      (!is_converted(field) && field.native != Native::timestamp))
    return {};
  return date_narrowing(dialect, column, op, values);
}

// The engines agree on the case of ASCII letters only. So each other letter of the pattern gets one spelling, in the
// pattern and in the text.
Sql like_test(Dialect& dialect, const StoredColumn& text, const std::string& pattern, bool bytewise,
              const std::string& encoding) {
  Sql subject = text.name;
  std::string sought = pattern;
  if (!bytewise && !is_ascii(pattern) && !dialect.traits.like_folds_case) {
    const std::string folded = fold_beyond_ascii(std::exchange(sought, {}));
    std::map<std::string_view, std::string> spellings;
    subject = dialect.exact_text(subject);
    for (const std::string_view character : characters_of(folded)) {
      const auto [spelling, is_new] = spellings.emplace(character, character);
      std::vector<std::string> cases = is_new ? cases_of(character) : std::vector<std::string>();
      std::erase_if(cases, [&](const std::string& each) { return !can_encode(encoding, each); });
      if (!cases.empty()) spelling->second = cases[0];
      for (std::size_t i = 1; i < cases.size(); ++i)
        subject = sql("replace($0, $1, $2)", subject, dialect.value(cases[i], Type::string),
                      dialect.value(cases[0], Type::string));
      sought += spelling->second;
    }
  }
  if (!can_encode(encoding, sought)) return matches_nothing(subject);
  const Sql narrow = text.field ? dialect.like_narrowing(*text.field, text.name, sought, bytewise) : Sql();
  Sql test = dialect.like(subject, sought, bytewise);
  return narrow.empty() ? test : sql("($0 AND $1)", narrow, test);
}

Sql matches_nothing(const Sql& text) { return sql("(($0) IS NULL AND NULL)", text); }

}  // namespace querygate
