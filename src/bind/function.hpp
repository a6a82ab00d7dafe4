#pragma once

#include <span>
#include <string>

#include "policy/catalog.hpp"
#include "value/pattern.hpp"

namespace querygate {

/// `internal` functions are what the binder and the dialects convert with; plans cannot name them.
enum class FunctionKind : std::uint8_t { scalar, aggregate, window, internal };

/// One row of the function table, from which the binder, the SQL, the schema and the reference are all made.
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
  std::string_view parameters;
  /// i integer, n integer if every argument is and number otherwise, m number, f inexact number, s text, b boolean,
  /// d date, t instant, w the instant of a wall clock, T time of day, u uuid, a the type of the `a` arguments.
  char result;
  /// An empty pattern means that the engine cannot do it.
  Pattern sqlite;
  Pattern postgres;
  Pattern mysql;
  std::string_view description;

  [[nodiscard]] Pattern on(EngineKind engine) const;
  [[nodiscard]] bool runs_on(EngineKind engine) const { return !on(engine).text().empty(); }
  /// `round(number, count)`.
  [[nodiscard]] std::string signature() const;
};

std::span<const Function> functions();
/// Trino's spelling of a row of `functions()`.
Pattern trino_pattern(const Function& function);
/// The overloads that a plan can name so. Empty if there are none.
std::span<const Function> overloads(std::string_view name);
/// The row that the code itself names. Throws if there is none.
const Function& builtin(std::string_view name, std::string_view parameters = {});

}  // namespace querygate
