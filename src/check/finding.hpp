#pragma once

#include <fmt/core.h>

#include <algorithm>
#include "policy/policy.hpp"

namespace querygate::check {

/// Something that `check` tells the operator about a policy that loads.
struct Finding {
  std::string code;
  /// A resource, or `resource.name` for one of its columns or relations. Empty for the policy as a whole.
  std::string subject;
  std::string message;
  Position position;
  /// The variant of the column, if the finding concerns only the callers who get that variant.
  const Column* form = nullptr;
};

inline bool accepts(const AcceptedWarning& accepted, const Finding& warning) {
  return accepted.code == warning.code && accepted.subject == warning.subject;
}

/// Removes the warnings that the policy accepts, and gives their number.
inline std::size_t drop_accepted(const Policy& policy, std::vector<Finding>& warnings) {
  return std::erase_if(warnings, [&](const Finding& warning) {
    return std::ranges::any_of(policy.accepted_warnings, [&](const auto& each) { return accepts(each, warning); });
  });
}

inline std::string subject_of(const Resource& resource, std::string_view member) {
  return fmt::format("{}.{}", resource.name, member);
}

}  // namespace querygate::check
