#pragma once

#include <fmt/core.h>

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

inline std::string subject_of(const Resource& resource, std::string_view member) {
  return fmt::format("{}.{}", resource.name, member);
}

}  // namespace querygate::check
