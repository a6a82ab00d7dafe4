#pragma once

#include "value/vocabulary.hpp"

namespace querygate {

struct Grants {
  bool selectable = false;
  bool sortable = false;
  bool groupable = false;
  bool computable = false;
  WordSet<Operator> operators;
  WordSet<Aggregate> aggregates;
  WordSet<Bucket> buckets;
  /// Every operator, or every aggregate, that fits the column is granted. A term computed from it may then use those
  /// that fit the term's own type.
  bool any_operator = false;
  bool any_aggregate = false;
  /// A plan may name any key of this JSON column. `open` does not grant it.
  bool any_key = false;

  /// Every grant that fits a type. `summable` is false for keys and enums, and `ordered` for text that stands for a
  /// value with another order.
  static Grants fitting(Type type, bool summable = true, bool ordered = true);
  /// What a term keeps of these grants when it is also computed from `input`.
  [[nodiscard]] Grants shared_with(const Grants& input) const;
};

}  // namespace querygate
