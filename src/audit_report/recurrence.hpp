#pragma once

#include <unordered_map>

#include "policy/policy.hpp"

// Plans that differ only in their values, and the named tool that would serve them all.
namespace querygate::audit_report {

/// What the audit records show of one value in a plan.
struct ValueSeen {
  Json first;
  bool varies = false;
  /// Empty when the records hold no values.
  std::optional<Type> type;
};

struct Recurrence {
  std::size_t count = 0;
  /// The first plan of this shape.
  Json plan;
  /// By dotted path.
  std::map<std::string, ValueSeen> values;
};

/// Memory is bounded: when it holds too many shapes, it forgets the rarer half.
class RecurrenceCounter {
 public:
  void add(const Json& plan);
  /// The commonest first.
  [[nodiscard]] std::vector<const Recurrence*> commonest(std::size_t most, std::size_t least_count) const;
  /// Shapes were forgotten, so counts may be too low.
  [[nodiscard]] bool overflowed() const { return overflowed_; }

 private:
  std::unordered_map<std::string, Recurrence> by_shape_;
  std::size_t bytes_ = 0;
  bool overflowed_ = false;
};

/// Whether this key of a plan holds a value, as opposed to a name or a clause.
inline bool holds_plan_value(std::string_view key) { return key == "value" || key == "text"; }

/// An entry for `tools:`, in which a value that varied is a parameter. With a policy, its types are checked to fit.
std::string write_named_tool(const std::string& name, const Recurrence& recurrence, const Policy* policy);

}  // namespace querygate::audit_report
