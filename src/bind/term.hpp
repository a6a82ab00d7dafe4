#pragma once

#include "tree/expr.hpp"

namespace querygate::binding {

using syntax::Location;

/// A column that a term is computed from. Clauses check grants on these, so passing a column
/// through a function gives no extra permission.
struct Input {
  std::string_view name;
  /// Where the plan names it.
  Location at;
  std::string_view key;
  Grants grants;
  /// What it passes on to a step's or a subplan's output. Less than `grants` for an aggregate.
  Grants passed_on;
  /// The only values that it may be compared with, if the policy lists any.
  std::span<const Json> filter_values;
};

/// A bound term, with all that the clauses around it need to know.
struct Term {
  Expr expr;
  std::vector<Input> inputs;
  /// It is its one input, unchanged.
  bool bare = false;
  /// A `{"value": …}`, whose type follows from what it meets.
  const syntax::Literal* literal = nullptr;
  const Enumeration* enumeration = nullptr;
  std::optional<Bucket> period;
  /// What the period was taken of, if that was in this plan.
  Expr before_bucket;
  bool aggregated = false;
  bool windowed = false;
  /// The columns that say which unit it is in. A null stands for one that a step left behind.
  Exprs units;
  /// Its alias, and the column's metadata in a result.
  AnswerColumn shown;
  /// The policy's column that it reads unchanged, if any.
  const Column* listed = nullptr;

  [[nodiscard]] Type type() const { return expr->type; }
  [[nodiscard]] bool labelled() const { return enumeration && enumeration->labelled; }
  [[nodiscard]] bool has_own_order() const { return enumeration && enumeration->has_own_order(); }
  /// The members of the database's own enum, in their order. Null for any other term.
  [[nodiscard]] const std::vector<std::string>* declared_order() const {
    return enumeration && !enumeration->order.empty() ? &enumeration->order : nullptr;
  }
  /// What to sort by.
  [[nodiscard]] Expr sort_key() const;
  /// Takes in the inputs and traits of a term that it is computed from.
  void absorb(const Term& part);
  /// The grants of a step's or a subplan's output that this term fills.
  [[nodiscard]] Grants passed_on() const;
};

using MaybeTerm = std::optional<Term>;

}  // namespace querygate::binding
