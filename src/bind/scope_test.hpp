#pragma once

#include "tree/expr.hpp"

// One test of a column inside a scope. It decides on the stored value, and fails closed: where that value cannot be
// read as the column's type, the test takes whichever outcome admits fewer rows.
namespace querygate::binding {

/// Where a test stands in its scope.
struct Stance {
  /// If the test holds, the scope admits fewer rows: it is under an odd number of `not`s and `none`s.
  bool hides = false;
  /// It is under some `not`, so that false and unknown differ.
  bool negated = false;

  [[nodiscard]] Stance opposite() const { return {!hides, true}; }
  /// The test, with the outcome that admits less wherever `doubt` holds.
  [[nodiscard]] Expr settle(const Expr& test, const Expr& doubt) const;
};

/// True where the column holds something that is no value of its type.
Expr misfit(const Expr& column);

/// `spans` are values of `type`, which may differ from a text column's: a number to order by, or a uuid.
/// Null if an enum is ordered against something that is none of its members.
Expr scope_test(const Expr& column, Operator op, const Operand& values, Type type, Stance stance);

}  // namespace querygate::binding
