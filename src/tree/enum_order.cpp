#include "tree/enum_order.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace querygate {
namespace {

constexpr std::int64_t place_digits = 5;

template <typename Spell>
Exprs place_cases(const std::vector<std::string>& order, const Expr& member, bool bytewise, Spell spell_place) {
  Exprs args;
  for (std::int64_t place = 0; const std::string& each : order) {
    args.push_back(compare(Operator::equal, {member, constant(each, Type::string)}, bytewise));
    args.push_back(spell_place(place++));
  }
  return args;
}

}  // namespace

Expr place_in(const std::vector<std::string>& order, const Expr& member, bool bytewise) {
  return cases(place_cases(order, member, bytewise, [](std::int64_t place) {
    return make({.kind = Count{place}, .type = Type::integer, .digits = place_digits});
  }));
}

std::optional<std::vector<ValueRange>> places_in(const std::vector<std::string>& order,
                                                 const std::vector<ValueRange>& members) {
  std::vector<ValueRange> places;
  for (const ValueRange& member : members) {
    const std::int64_t place = std::ranges::find(order, std::get<std::string>(member.first)) - order.begin();
    if (place == std::ssize(order)) return std::nullopt;
    places.push_back({place, place});
  }
  return places;
}

Expr sortable_form(const std::vector<std::string>& order, const Expr& member) {
  if (member->args.size() == 2 && same(member, member_of(member->args[0]))) return member->args[0];
  Exprs places = place_cases(order, member, false, [](std::int64_t place) {
    return constant(fmt::format("{:0{}}", place, place_digits), Type::string);
  });
  places.push_back(constant(std::string(place_digits, '9'), Type::string));
  return call(builtin("concat"), {cases(std::move(places)), member});
}

Expr member_of(const Expr& sortable) { return call(builtin("substring", "si"), {sortable, digits(place_digits + 1)}); }

}  // namespace querygate
