#include <algorithm>
#include <cmath>

#include "sql/writer.hpp"

// A column that must be read before it is tested keeps its index from serving. These coarser tests bring it back.
namespace querygate {
namespace {

const Value& value_of(const Expr& constant) { return std::get<Constant>(constant->kind).value; }

Date date_in(const Expr& constant) {
  const auto* date = std::get_if<Date>(&value_of(constant));
  return date ? *date : std::get<Instant>(value_of(constant)).date();
}

}  // namespace

Sql Writer::narrowing(const Node& node, Operator op, const ColumnRef& column) {
  const Field& field = *column.field;
  const std::span<const Expr> values = std::span(node.args).subspan(1);
  if (field.type == Type::uuid && is_converted(field) && (op == Operator::equal || op == Operator::in))
    return uuid_narrowing(values, column);
  if (field.minor_units > 0) return op == Operator::not_equal ? Sql() : amount_narrowing(values, op, column);
  // Digits in a text do not sort as their numbers do.
  const bool counts_in_text = field.stored_as != StoredAs::iso && is_textual(field.native);
  if (!is_calendar(field.type) || op == Operator::not_equal || counts_in_text ||
      (!is_converted(field) && field.native != Native::timestamp))
    return {};
  return date_narrowing(values, op, column);
}

Sql Writer::amount_narrowing(std::span<const Expr> values, Operator op, const ColumnRef& column) {
  std::vector<double> units;
  for (const Expr& value : values) {
    const auto* whole = std::get_if<std::int64_t>(&value_of(value));
    const auto* exact = std::get_if<Decimal>(&value_of(value));
    const auto amount = exact ? parse_real(exact->digits) : std::nullopt;
    if (!whole && !amount) return {};
    units.push_back((whole ? static_cast<double>(*whole) : *amount) * std::pow(10, column.field->minor_units));
    // Up to here, a double is right to less than one unit.
    if (std::abs(units.back()) > 1e15) return {};
  }
  const auto [least, most] = std::ranges::minmax(units);
  const auto bound = [&](double near, int margin) {
    return constant(static_cast<std::int64_t>(near) + margin, Type::integer);
  };
  std::vector<Sql> bounds;
  if (op != Operator::less && op != Operator::at_most)
    bounds.push_back(sql("$0 > $1", stored(column), bound(least, -2)));
  if (op != Operator::greater && op != Operator::at_least)
    bounds.push_back(sql("$0 < $1", stored(column), bound(most, 2)));
  return Sql::joined(bounds, " AND ");
}

Sql Writer::uuid_narrowing(std::span<const Expr> values, const ColumnRef& column) {
  const Field& field = *column.field;
  std::vector<Sql> forms;
  for (const Expr& value : values) {
    const Uuid& uuid = std::get<Uuid>(value_of(value));
    if (field.native == Native::binary || field.loose) forms.push_back(constant(uuid.digits(), Type::binary));
    if (field.native == Native::binary && !field.loose) continue;
    for (const std::string& text : uuid.spellings()) forms.push_back(constant(text, Type::string));
  }
  return sql("$0 IN ($1)", stored(column), Sql::joined(forms, ", "));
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

Sql Writer::date_narrowing(std::span<const Expr> values, Operator op, const ColumnRef& column) {
  const Field& field = *column.field;
  // A stored offset or zone moves the date by a day at most.
  const std::int64_t slack = field.type == Type::datetime || field.stored_as == StoredAs::julian_day ? 1 : 0;
  const auto [first, last] = std::ranges::minmax(values, {}, date_in);
  const bool has_start = op != Operator::less && op != Operator::at_most;
  const Date start = has_start ? clamp(date_in(first).plus_days(-slack)) : first_date;
  const Date beyond = date_in(last).plus_days(1 + slack);
  const bool has_end = op != Operator::greater && op != Operator::at_least && beyond <= last_date;

  std::vector<Sql> bounds;
  if (has_start) bounds.push_back(sql("$0 >= $1", stored(column), dialect_->stored_date(field, start)));
  if (has_end) bounds.push_back(sql("$0 < $1", stored(column), dialect_->stored_date(field, beyond)));
  Sql range = Sql::joined(bounds, " AND ");
  if (!field.loose || field.stored_as == StoredAs::iso || !has_end) return range;
  // The texts among the counts sort after them all.
  return sql("($0 OR $1 >= $2 AND $1 < $3)", range, stored(column), constant(spell(start), Type::string),
             constant(spell(beyond), Type::string));
}

}  // namespace querygate
