#include <algorithm>

#include "bind/binder.hpp"

// Looking into a JSON column, or an array, which is read as one.
namespace querygate::binding {
namespace {

constexpr std::size_t max_key_depth = 10;

/// The same keys give the same field, so that two uses of them are one term.
const Field& kept(Binder& binder, Field member) {
  const auto known = std::ranges::find_if(binder.json_members, [&](const auto& each) { return *each == member; });
  if (known != binder.json_members.end()) return **known;
  return *binder.json_members.emplace_back(std::make_shared<const Field>(std::move(member)));
}

}  // namespace

std::optional<Expr> test_list(const BindContext& context, const Expr& list, Operator op,
                              const syntax::Literal& literal) {
  // A value keeps the type that it is written with, as the list's items do.
  auto sought = read_operand({Type::untyped}, op, *literal.value, {});
  if (!sought) return context.binder.fail(literal.at, "value", std::move(sought.error()));
  Exprs tests;
  for (const ValueRange& range : *sought) {
    const Json item = std::visit(Overloaded{
                                     [](const Decimal& number) { return Json::number(number.digits); },
                                     [](const auto& plain) {
                                       if constexpr (std::is_constructible_v<Json, decltype(plain)>) return Json(plain);
                                       return Json();
                                     },
                                 },
                                 range.first);
    tests.push_back(call(builtin("holds"), {list, constant(item.dump(), Type::string)}));
  }
  return op == Operator::has_any ? any_of(tests) : all_of(tests);
}

MaybeTerm bind_json_key(const BindContext& context, const syntax::Call& written, const std::vector<Term>& arguments) {
  const auto* column = arguments.empty() ? nullptr : arguments[0].expr->as<ColumnRef>();
  std::vector<std::string> keys;
  for (const Term& key : std::span(arguments).subspan(column ? 1 : 0))
    keys.push_back(key.literal && key.literal->value->is_string() ? key.literal->value->text() : "");
  const auto is_key = [](const std::string& key) {
    return is_plain_json_key(key) && key.size() <= max_name_characters;
  };
  if (!column || column->field->type != Type::json ||
      (column->field->native == Native::array && column->field->parts.empty()) || keys.empty() ||
      keys.size() > max_key_depth || !std::ranges::all_of(keys, is_key)) {
    return context.binder.fail(
        written.at, "args", "invalid_arguments",
        R"(json_key takes a resource's JSON column and keys, as in ["json_key", "custom", "region"]. )"
        "A key is a short text without quotes or backslashes.");
  }
  if (!permit_any_key(context, arguments[0], written.at)) return std::nullopt;
  if (std::ranges::any_of(keys, is_secret_name))
    return context.binder.fail(written.at, "args", "column_not_computable", "This key is named like a secret.");
  // The whole document may be selected, so what is done with a part of it needs no further grant.
  const Grants grants = Grants::fitting(Type::string);
  Field member = json_member(*column->field, keys);
  member.keys_only = true;
  Term term{.expr = column_ref(column->table, kept(context.binder, std::move(member)), true),
            .inputs = {{written.function, written.at, "args", grants, grants}}};
  term.shown.name = is_word(keys.back()) ? keys.back() : std::string(written.function);
  return term;
}

}  // namespace querygate::binding
