#include <cmath>
#include <limits>

#include "engine/sqlite/amount.hpp"
#include "value/number.hpp"

namespace querygate::sqlite {
namespace {

using Wide = Amount::Wide;

Returned from_millionths(Wide millionths, bool is_integer) {
  return is_integer ? whole_number(millionths / Amount::scale) : quotient(millionths, Amount::scale);
}

Returned sum_of(const Amount& a, const Amount& b, int sign) {
  if (a.millionths && b.millionths)
    return from_millionths(*a.millionths + (sign * *b.millionths), a.is_integer && b.is_integer);
  return static_cast<double>(a.real + (sign * b.real));
}

Returned plus(const Amount& a, const Amount& b) { return sum_of(a, b, 1); }
Returned minus(const Amount& a, const Amount& b) { return sum_of(a, b, -1); }

Returned times(const Amount& a, const Amount& b) {
  if (a.is_integer && b.is_integer)
    return whole_number((*a.millionths / Amount::scale) * (*b.millionths / Amount::scale));
  const bool exact = a.millionths && b.millionths && std::abs(a.real * b.real) < 1e25L;
  return exact ? quotient(*a.millionths * *b.millionths, Amount::scale * Amount::scale)
               : static_cast<double>(a.real * b.real);
}

Returned divided(const Amount& a, const Amount& b) {
  if (b.real == 0) return {};
  if (!a.millionths || !b.millionths) return static_cast<double>(a.real / b.real);
  return static_cast<double>(static_cast<long double>(*a.millionths) / static_cast<long double>(*b.millionths));
}

Returned remainder_of(const Amount& a, const Amount& b) {
  if (b.real == 0) return {};
  if (a.millionths && b.millionths) return from_millionths(*a.millionths % *b.millionths, a.is_integer && b.is_integer);
  return static_cast<double>(std::fmod(a.real, b.real));
}

Returned rounded(const Amount& number, const Amount& decimals) {
  const long double factor = std::pow(10.0L, decimals.real);
  const long double shifted = std::abs(number.real * factor);
  long double result = number.real;
  // A double may lie just below the half that it stands for, as 1.005 does.
  if (shifted < 1e14L) result = std::round(number.real * factor * (1 + 3e-16L)) / factor;
  if (shifted >= 1e14L && shifted < 1e19L) result = std::round(number.real * factor) / factor;
  if ((number.is_integer || decimals.real <= 0) && std::abs(result) < 1e19L)
    return whole_number(static_cast<Wide>(std::round(result)));
  return static_cast<double>(result);
}

template <auto compute>
Returned of_two_amounts(const Arguments& arguments) {
  const auto a = Amount::of(arguments[0]);
  const auto b = Amount::of(arguments[1]);
  return a && b ? compute(*a, *b) : Returned();
}

Returned magnitude(const Arguments& arguments) {
  const auto number = Amount::of(arguments[0]);
  if (!number) return {};
  return sum_of({.millionths = 0, .is_integer = true}, *number, number->real < 0 ? -1 : 1);
}

Returned read_integer(const Arguments& arguments) {
  const auto number = Amount::of(arguments[0]);
  if (!number) return {};
  const std::string_view text = arguments.text(0);
  const bool plain = text.empty() ? std::trunc(number->real) == number->real && std::abs(number->real) < 9e18L
                                  : parse_integer(text) && text.size() - (text[0] == '-' ? 1 : 0) <= 18;
  return plain ? Returned(static_cast<std::int64_t>(number->real)) : Returned();
}

Returned read_number(const Arguments& arguments) {
  const auto number = Amount::of(arguments[0]);
  if (!number) return {};
  return number->is_integer ? from_millionths(*number->millionths, true) : static_cast<double>(number->real);
}

constexpr auto number_scalars = std::to_array<ScalarFunction>({
    {"qg_add", 2, of_two_amounts<plus>},
    {"qg_subtract", 2, of_two_amounts<minus>},
    {"qg_multiply", 2, of_two_amounts<times>},
    {"qg_divide", 2, of_two_amounts<divided>},
    {"qg_modulo", 2, of_two_amounts<remainder_of>},
    {"qg_round", 2, of_two_amounts<rounded>},
    {"qg_abs", 1, magnitude},
    {"qg_integer", 1, read_integer},
    {"qg_number", 1, read_number},
});

}  // namespace

std::optional<Amount> Amount::of(const Cell& cell) {
  if (const auto* whole = std::get_if<std::int64_t>(&cell))
    return Amount{Wide{*whole} * scale, static_cast<long double>(*whole), true};
  if (const auto* real = std::get_if<double>(&cell)) {
    const double nearest = std::nearbyint(*real * scale);
    if (std::abs(nearest) < 9e15 && nearest / scale == *real) return Amount{static_cast<std::int64_t>(nearest), *real};
    return Amount{.real = *real};
  }
  const auto* text = std::get_if<std::string_view>(&cell);
  if (!text || text->size() > 70) return std::nullopt;
  if (const auto whole = parse_integer(*text)) return of(*whole);
  const auto decimal = Decimal::parse(*text);
  const auto real = decimal ? parse_real(decimal->digits) : std::nullopt;
  return real ? of(*real) : std::nullopt;
}

double quotient(Wide count, std::int64_t divisor) {
  constexpr Wide exact_in_double = Wide{1} << 53U;
  if (count < exact_in_double && count > -exact_in_double) {
    return static_cast<double>(static_cast<std::int64_t>(count)) / static_cast<double>(divisor);
  }
  return static_cast<double>(static_cast<long double>(count) / static_cast<long double>(divisor));
}

Returned whole_number(Wide number) {
  using Limits64 = std::numeric_limits<std::int64_t>;
  if (number < Limits64::min() || number > Limits64::max()) return static_cast<double>(number);
  return static_cast<std::int64_t>(number);
}

std::span<const ScalarFunction> number_functions() { return number_scalars; }

}  // namespace querygate::sqlite
