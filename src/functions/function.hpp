#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string>

namespace querygate {

/// `internal` functions are what the binder and the dialects convert with; plans cannot name them.
enum class FunctionKind : std::uint8_t { scalar, aggregate, window, internal };

/// One row of the function table, from which the binder, the schemas and the reference are made. It holds no SQL.
/// Rows with one name are overloads, and the first that fits the arguments wins.
struct Function {
  std::string_view name;
  FunctionKind kind;
  /// A letter for each parameter; a final `+` repeats the last.
  ///   n  a number, null from 1e30 on so that no engine overflows    N  a number as it is    I  an integer as it is
  ///   i  an integer, null beyond a billion                          k  a constant count     p  a constant fraction
  ///   d  a date; an instant gives its local date                    D  a date only          s  text
  ///   w  the local wall clock of an instant or a date               t  an instant; a date gives its start
  ///   a  any comparable type, shared by every `a`                   x  anything             u  a uuid    T  a time
  ///   v  an interval                                                j  JSON
  std::string_view parameters;
  /// i integer, n integer if every argument is and number otherwise, m number, f inexact number, s text, b boolean,
  /// d date, t instant, w the instant of a wall clock, T time of day, u uuid, v interval, a the type of the `a`
  /// arguments.
  char result;
  /// For each parameter, the most times that any engine's SQL repeats the argument. Left out, it is one. A plan's size
  /// is measured by this, so that its limit is the same on every engine.
  std::array<std::uint8_t, 3> repeats = {};
  std::string_view description = {};

  /// The parameter that takes this argument.
  [[nodiscard]] constexpr std::size_t parameter_for(std::size_t argument) const {
    return parameters.ends_with('+') ? std::min(argument, parameters.size() - 2) : argument;
  }
  [[nodiscard]] constexpr std::size_t repeats_of(std::size_t argument) const {
    return argument < repeats.size() || parameters.ends_with('+')
               ? std::max<std::size_t>(repeats.at(parameter_for(argument)), 1)
               : 1;
  }
  /// `round(number, count)`.
  [[nodiscard]] std::string signature() const;
};

std::span<const Function> functions();
/// The overloads that a plan can name so. Empty if there are none.
std::span<const Function> overloads(std::string_view name);
/// The row that the code itself names. Throws if there is none.
const Function& builtin(std::string_view name, std::string_view parameters = {});

}  // namespace querygate
