#include "tree/expr.hpp"

#include <algorithm>

namespace querygate {
namespace {

constexpr std::size_t weight_ceiling = std::size_t{1} << 40U;
/// No engine keeps nearly so many decimals.
constexpr int scale_ceiling = 100'000;
constexpr std::size_t stored_text_bytes = 1024;
/// The bound in the SQL of `replace`, and what `join_text` is taken to give.
constexpr std::size_t long_text_bytes = 1'000'000;
constexpr std::size_t text_bytes_per_weight = 4096;
/// A value counts for more, since each copy is sent to the database and to the audit file.
constexpr std::size_t value_bytes_per_weight = 64;

const Function* function_of(const Node& node) {
  if (const auto* scalar = node.as<Call>()) return scalar->function;
  if (const auto* aggregate = node.as<AggregateCall>()) return aggregate->function;
  const auto* window = node.as<WindowCall>();
  return window ? window->function : nullptr;
}

Expr connect(Connective connective, const Exprs& parts) {
  const bool decisive = connective == Connective::any;
  Exprs kept;
  kept.reserve(parts.size());
  for (const Expr& part : parts) {
    if (!part) continue;
    if (known_truth(part) == decisive) return part;
    if (const auto* logic = part->as<Logic>(); logic && logic->connective == connective) {
      kept.insert(kept.end(), part->args.begin(), part->args.end());
    } else {
      kept.push_back(part);
    }
  }
  return kept.size() == 1 ? kept[0] : make({.kind = Logic{connective}, .args = std::move(kept)});
}

int digits_of(const Value& value) {
  if (const auto* exact = std::get_if<Decimal>(&value)) return static_cast<int>(exact->whole_digits());
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return static_cast<int>(std::to_string(*whole).size());
  return std::holds_alternative<double>(value) ? 309 : 1;
}

Expr operand(Constant value, Type type) {
  const OperandSize size = value.size();
  Node node{.type = type,
            .nullable = value.is_null(),
            .inexact = size.kind == Value(0.0).index(),
            .digits = size.digits,
            .scale = size.scale,
            .text_bytes = size.text_bytes};
  node.kind = std::move(value);
  return make(std::move(node));
}

/// A result that is one of its arguments has their type, and is as large and inexact as any.
void take_after(Node& node, const Expr& argument, bool first) {
  node.type = first || argument->type == Type::number ? argument->type : node.type;
  node.inexact = node.inexact || argument->inexact;
  node.scale = std::max(node.scale, argument->scale);
  node.text_bytes = std::max(node.text_bytes, argument->text_bytes);
  node.long_text = node.long_text || argument->long_text;
  if (argument->collation && node.collation.value_or("").empty()) node.collation = argument->collation;
  node.digits = first ? argument->digits : std::max(node.digits, argument->digits);
}

int result_digits(const Function& function, const Node& node) {
  if (function.name == "bounded") return 30;
  if (function.name == "multiply") return node.args[0]->digits + node.args[1]->digits;
  if (function.result == 'a') return node.digits;
  if (function.result == 'f' || function.name == "to_integer") return 309;
  const bool of_numbers = !node.args.empty() && is_quantity(node.args[0]->type) && !function.name.starts_with("count");
  if (!of_numbers) return 19;
  return node.digits + (function.kind == FunctionKind::aggregate ? 12 : 1);
}

int result_scale(const Function& function, const Node& node) {
  if (function.name == "multiply") return std::min(node.args[0]->scale + node.args[1]->scale, scale_ceiling);
  if (function.parameters == "tt") return 6;
  return function.result == 'i' ? 0 : node.scale;
}

std::size_t result_text_bytes(const Function& function, const Node& node) {
  if (node.type != Type::string && node.type != Type::untyped) return 0;
  if (function.name == "join_text") return std::max(node.text_bytes, long_text_bytes);
  if (function.name == "replace") {
    const std::size_t sought = node.args[1]->as<Constant>() ? std::max<std::size_t>(node.args[1]->text_bytes, 1) : 1;
    const std::size_t text = node.args[0]->text_bytes;
    return std::max(text, std::min(text * node.args[2]->text_bytes / sought, long_text_bytes));
  }
  if (function.name == "to_string") return std::max(node.text_bytes, stored_text_bytes);
  if (function.name != "concat") return node.text_bytes;
  std::size_t sum = 0;
  for (const Expr& argument : node.args) sum += argument->text_bytes;
  return sum;
}

Type result_type(char letter, const Node& node) {
  switch (letter) {
    case 'i':
      return Type::integer;
    case 'n':
      return std::ranges::all_of(node.args, [](const Expr& arg) { return arg->type == Type::integer; }) ? Type::integer
                                                                                                        : Type::number;
    case 'm':
    case 'f':
      return Type::number;
    case 's':
      return Type::string;
    case 'b':
      return Type::boolean;
    case 'd':
      return Type::date;
    case 't':
    case 'w':
      return Type::datetime;
    case 'T':
      return Type::time;
    case 'v':
      return Type::interval;
    case 'u':
      return Type::uuid;
    default:
      return node.type;
  }
}

}  // namespace

Expr make(Node node) {
  const Function* function = function_of(node);
  node.long_text = (node.long_text || node.text_bytes > stored_text_bytes) &&
                   (node.type == Type::string || node.type == Type::binary);
  node.weight += node.text_bytes / (node.as<Constant>() ? value_bytes_per_weight : text_bytes_per_weight);
  for (std::size_t i = 0; i < node.args.size(); ++i) {
    std::size_t copies = function ? function->repeats_of(i) : 1;
    if (node.as<ZoneShift>()) copies = 3;
    node.weight = std::min(node.weight + (node.args[i]->weight * copies), weight_ceiling);
  }
  return std::make_shared<const Node>(std::move(node));
}

Expr column_ref(int table, const Field& field, bool row_may_be_missing) {
  const bool exact = field.native == Native::integer || field.native == Native::decimal ||
                     field.native == Native::money || field.native == Native::interval;
  return make(
      {.kind = ColumnRef{table, &field},
       .type = field.type,
       .nullable = field.nullable || row_may_be_missing || may_not_fit(field) || field.type == Type::untyped,
       .inexact = !exact,
       .digits = field.digits,
       .scale = field.scale,
       .text_bytes = stored_text_bytes,
       .collation = field.type == Type::string ? std::optional<std::string_view>(field.collation) : std::nullopt,
       .long_text = field.width > static_cast<std::int64_t>(stored_text_bytes)});
}

Expr output_ref(int table, std::size_t index, const Expr& computed) {
  return make({.kind = OutputRef{table, index},
               .type = computed->type,
               .inexact = computed->inexact,
               .digits = computed->digits,
               .scale = computed->scale,
               .text_bytes = computed->text_bytes,
               .collation = computed->collation,
               .long_text = computed->long_text,
               .weight = computed->as<AggregateCall>() || computed->as<WindowCall>() ? 1 : computed->weight});
}

Expr constant(Value value, Type type) {
  Node node{.type = type,
            .nullable = value.index() == 0,
            .inexact = std::holds_alternative<double>(value),
            .digits = digits_of(value)};
  if (const auto* exact = std::get_if<Decimal>(&value)) node.scale = static_cast<int>(exact->fraction_digits());
  if (const auto* text = std::get_if<std::string>(&value)) node.text_bytes = text->size();
  node.kind = Constant(std::move(value));
  return make(std::move(node));
}

Expr compare(Operator op, Exprs operands, bool bytewise) {
  const auto is_text = [](const Expr& side) { return side->type == Type::string || side->type == Type::untyped; };
  bytewise = bytewise && std::ranges::any_of(operands, is_text) && !null_tests.has(op);
  return make({.kind = Comparison{op, bytewise}, .args = std::move(operands)});
}

Expr call(const Function& function, Exprs args) {
  Node node{.kind = Call{&function}, .args = std::move(args)};
  for (const Expr& argument : node.args) {
    if (!argument->as<Count>()) take_after(node, argument, &argument == node.args.data());
  }
  node.digits = result_digits(function, node);
  node.scale = result_scale(function, node);
  node.type = result_type(function.result, node);
  node.text_bytes = result_text_bytes(function, node);
  if (function.name == "recollated" || (function.name == "to_string" && node.args[0]->type != Type::string))
    node.collation = "";
  if (node.type != Type::string) node.collation.reset();
  node.inexact = function.result == 'f' || function.name == "avg" ||
                 (node.type != Type::integer && is_quantity(node.type) && node.inexact && function.parameters != "tt");
  return make(std::move(node));
}

Expr call(std::string_view name, Expr argument) { return call(builtin(name), {std::move(argument)}); }

Expr cases(Exprs args) {
  Node node{.kind = Cases{}, .args = std::move(args)};
  for (std::size_t i = 1; i < node.args.size(); ++i) {
    if (i % 2 == 1 || i + 1 == node.args.size()) take_after(node, node.args[i], i == 1);
  }
  return make(std::move(node));
}

Expr subquery(Subquery::Use use, Select select, Exprs args) {
  Node node{.args = std::move(args), .weight = weight_of(select)};
  if (use == Subquery::Use::value) take_after(node, select.outputs[0], true);
  node.kind = Subquery{use, std::make_shared<Select>(std::move(select))};
  return make(std::move(node));
}

Expr shift(Expr instant_or_wall, const Zone& zone, bool to_wall) {
  if (zone.is_utc()) return instant_or_wall;
  return make(
      {.kind = ZoneShift{zone, to_wall}, .args = {std::move(instant_or_wall)}, .type = Type::datetime, .weight = 40});
}

Expr all_of(const Exprs& parts) { return connect(Connective::all, parts); }
Expr any_of(const Exprs& parts) { return connect(Connective::any, parts); }
Expr truth(bool value) { return make({.kind = Logic{value ? Connective::all : Connective::any}}); }

bool outgrow_one_decimal(std::span<const Expr> numbers) {
  int scale = 0;
  for (const Expr& number : numbers) {
    if (!is_numeric(number->type)) return false;
    scale = std::max(scale, number->scale);
  }
  return std::ranges::any_of(numbers,
                             [&](const Expr& number) { return number->scale < scale && number->digits + scale > 38; });
}

std::optional<bool> known_truth(const Expr& condition) {
  if (!condition) return true;
  const auto* logic = condition->as<Logic>();
  return logic && condition->args.empty() ? std::optional(logic->connective == Connective::all) : std::nullopt;
}

Expr negate(const Expr& condition) {
  if (const auto known = known_truth(condition)) return truth(!*known);
  return make({.kind = Logic{Connective::negation}, .args = {condition}});
}

Expr not_true(const Expr& condition) {
  if (known_truth(condition)) return negate(condition);
  return compare(Operator::is_null, {cases({condition, digits(1)})});
}

Exprs conjuncts(const Expr& condition) {
  if (!condition) return {};
  const auto* logic = condition->as<Logic>();
  return logic && logic->connective == Connective::all ? condition->args : Exprs{condition};
}

Expr test_ranges(const Expr& left, Operator op, const Operand& values, bool bytewise) {
  const auto* column = equality_tests.has(op) ? left->as<ColumnRef>() : nullptr;
  const auto value = [&](std::size_t range, Value ValueRange::* end = &ValueRange::first) {
    Constant of = values.constant(range, end);
    const auto* text =
        column && column->field->notation != Notation::none ? std::get_if<std::string>(&of.value()) : nullptr;
    if (const auto usual = text ? usual_spelling(column->field->notation, *text) : std::nullopt)
      return constant(*usual, Type::string);
    return operand(std::move(of), pattern_tests.has(op) ? Type::string : left->type);
  };
  const auto between = [&](std::size_t from, std::size_t to) {
    return compare(Operator::between, {left, value(from), value(to, &ValueRange::last)}, bytewise);
  };
  if (null_tests.has(op)) return compare(op, {left});
  if (op == Operator::between || op == Operator::within) return between(0, values.size() - 1);
  if (op == Operator::search) return compare(op, {left, value(0)});
  if (pattern_tests.has(op)) {
    const Expr match = compare(Operator::like, {left, value(0)}, bytewise);
    return op == Operator::not_like ? negate(match) : match;
  }
  if (order_tests.has(op)) {
    const bool of_last = op == Operator::greater || op == Operator::at_most;
    return compare(op, {left, value(0, of_last ? &ValueRange::last : &ValueRange::first)}, bytewise);
  }
  const bool negative = op == Operator::not_equal || op == Operator::not_in;
  Exprs operands;
  if (left->type != Type::datetime) operands.push_back(left);
  for (std::size_t i = 0; i < values.size(); ++i)
    operands.push_back(left->type == Type::datetime ? between(i, i) : value(i));
  if (values.size() == 0) return truth(negative);
  const bool single = op == Operator::equal || op == Operator::not_equal;
  const Expr match = left->type == Type::datetime
                         ? any_of(operands)
                         : compare(single ? Operator::equal : Operator::in, std::move(operands), bytewise);
  return negative ? negate(match) : match;
}

Expr digits(std::int64_t value) { return make({.kind = Count{value}, .type = Type::integer}); }

Expr next_period(const Expr& period, Bucket bucket) {
  if (bucket == Bucket::hour) return call(builtin("add_seconds"), {period, digits(3600)});
  if (months_in(bucket) > 0) return call(builtin("add_months", "Di"), {period, digits(months_in(bucket))});
  return call(builtin("add_days", "Di"), {period, digits(bucket == Bucket::week ? 7 : 1)});
}

Expr aggregate_like(const Expr& model, const Function& function, Exprs args) {
  Node node = *model;
  node.kind = AggregateCall{&function, -1};
  node.args = std::move(args);
  node.weight = 1;
  return make(std::move(node));
}

Select select_from(Select inner, int id) {
  Select outer;
  for (const Expr& output : inner.outputs) outer.outputs.push_back(output_ref(id, outer.outputs.size(), output));
  outer.tables.push_back({{id, std::make_shared<Select>(std::move(inner))}});
  return outer;
}

}  // namespace querygate
