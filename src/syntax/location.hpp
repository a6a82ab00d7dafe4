#pragma once

#include <optional>
#include <string>

#include "querygate/json.hpp"

namespace querygate::syntax {

/// Who wrote a part of a plan, which decides what it may do.
enum class Origin : std::uint8_t {
  /// It needs grants, and is refused with a question where it could mean two things.
  agent,
  /// The plan of a named tool. It needs grants, and has one fixed meaning, since nobody is there to ask.
  stored_plan,
  /// A computed column or a measure. It takes its names from the whole policy, and needs no grants.
  policy_term,
};

/// Where a node was written, and by whom. Only the parser can make one that points anywhere, or that has more rights
/// than an agent. It gives no way to read the JSON.
class Location {
 public:
  Location() = default;

  [[nodiscard]] bool in_policy_term() const { return origin_ == Origin::policy_term; }
  [[nodiscard]] bool by_agent() const { return origin_ == Origin::agent; }
  /// The dotted path from `root` to here and on to `key`, if there is one. Empty if this is not under `root`.
  [[nodiscard]] std::optional<std::string> path_from(const Location& root, std::string_view key) const;
  bool operator==(const Location&) const = default;

 private:
  friend class Parser;
  Location(const Json& json, Origin origin) : json_(&json), origin_(origin) {}
  const Json* json_ = nullptr;
  Origin origin_ = Origin::agent;
};

}  // namespace querygate::syntax
