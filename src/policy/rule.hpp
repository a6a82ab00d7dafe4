#pragma once

#include <memory>

#include "policy/catalog.hpp"
#include "querygate/policy_builder.hpp"
#include "value/value.hpp"

namespace querygate {

struct Relation;
struct Rule;

/// A caller attribute, as the policy declares it.
struct Attribute {
  std::string name;
  Type type = Type::string;
  bool list = false;

  /// The caller's value, or null if it is missing or not of the declared type.
  [[nodiscard]] const Json* of(const Caller& caller) const;
};

struct RuleGroup {
  Connective connective = Connective::all;
  std::vector<Rule> rules;
};

/// `contains` tests a list attribute; the equality operators test the others.
struct CallerTest {
  Attribute attribute;
  Operator op = Operator::equal;
  std::vector<Value> values;
};

struct FieldTest {
  const Field* field = nullptr;
  const Enumeration* enumeration = nullptr;
  Operator op = Operator::equal;
  /// A literal value, in which `{caller: NAME}` stands for the whole or for an item.
  Json value;
};

/// An existence test on the target's undeleted rows. Only `through` adds the target's own scope.
struct RelationTest {
  const Relation* relation = nullptr;
  Quantifier quantifier = Quantifier::any;
  bool through = false;
  /// Holds one rule.
  std::vector<Rule> inner;
};

/// A checked scope or `visible_when`. By default it is an empty `and`, which always holds.
struct Rule {
  std::variant<RuleGroup, CallerTest, FieldTest, RelationTest, ScopeCallback, VisibilityCallback> kind;

  [[nodiscard]] bool is_public() const;
};

/// Empty when the attribute is missing or mistyped.
std::optional<bool> holds(const CallerTest& test, const Caller& caller);
/// Decides a `visible_when` in three-valued logic, so that a missing attribute hides even under `not`.
std::optional<bool> shows(const Rule& rule, const Caller& caller);

}  // namespace querygate
