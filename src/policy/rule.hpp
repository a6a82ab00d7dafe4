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
  /// The default of its claim, for a token that lacks it.
  Json fallback;

  /// The caller's value, or null if it is missing or not of the declared type.
  [[nodiscard]] const Json* of(const Caller& caller) const;
  /// The same in the one spelling that its type has, so that 7 and "7" are alike.
  [[nodiscard]] Json plain_value(const Caller& caller) const;
};

Error missing_attribute(std::string_view name);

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

/// `scope: database`. It adds no condition, since the database does.
struct RowSecurityTest {};

/// A checked scope or `visible_when`. By default it is an empty `and`, which always holds.
struct Rule {
  std::variant<RuleGroup, CallerTest, FieldTest, RelationTest, RowSecurityTest, ScopeCallback, VisibilityCallback> kind;

  [[nodiscard]] bool is_public() const;
};

/// Empty when the attribute is missing or mistyped. A claim's default serves only a test that is not `negated`.
std::optional<bool> holds(const CallerTest& test, const Caller& caller, bool negated);
/// Decides a `visible_when` in three-valued logic, so that a missing attribute hides even under `not`.
std::optional<bool> shows(const Rule& rule, const Caller& caller, bool negated = false);

}  // namespace querygate
