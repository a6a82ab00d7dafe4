#include <algorithm>

#include "policy/loader.hpp"

// A named scope is read afresh for each table that uses it. Here they are only collected, and kept from growing
// without end through each other.
namespace querygate {
namespace {

constexpr std::size_t max_scope_depth = 50;
constexpr std::size_t max_scope_parts = 10'000;

/// Walks a scope with each name replaced by what it stands for.
class Expansion {
 public:
  explicit Expansion(const Policy& policy) : policy_(&policy) {}

  /// Empty if it ends within the limits.
  std::string problem_in(const Json& rule, std::size_t depth = 0) {
    if (depth > max_scope_depth && !within_.empty())
      return fmt::format("Through the scopes that it names, it nests over {} deep.", max_scope_depth);
    if (!within_.empty() && ++parts_ > max_scope_parts)
      return fmt::format("The scopes that it names have over {} parts.", max_scope_parts);
    if (const auto named = policy_->named_scopes.find(rule.text()); named != policy_->named_scopes.end()) {
      if (std::ranges::count(within_, named->first) > 0)
        return fmt::format("The scope {} uses itself.", quote(named->first));
      within_.push_back(named->first);
      std::string problem = problem_in(named->second, depth + 1);
      within_.pop_back();
      return problem;
    }
    for (const Json& part : rule["conditions"].items()) {
      if (std::string problem = problem_in(part, depth + 1); !problem.empty()) return problem;
    }
    return rule.find("filters") ? problem_in(rule["filters"], depth + 1) : "";
  }

 private:
  const Policy* policy_;
  std::vector<std::string_view> within_;
  std::size_t parts_ = 0;
};

}  // namespace

void load_named_scopes(Loader& loader, const Setting& scopes) {
  auto& named = loader.policy.named_scopes;
  const std::vector<Setting> entries = scopes.entries();
  for (const Setting& scope : entries) {
    if (!is_word(scope.key()) || scope.key() == "public" || scope.key() == "none") {
      scope.fail_at_key("invalid_name",
                        "A scope's name has letters, digits and _ only, and is neither public nor none.");
      continue;
    }
    const bool is_sound = scope.json().is_object() || scopes.json().find(scope.json().text());
    if (!is_sound && scope.json().is_string()) {
      scope.fail("invalid_type",
                 fmt::format("Expected a condition or a group. No scope is named {}.", quote(scope.json().text())));
    } else if (!is_sound) {
      scope.fail("invalid_type", "Expected a condition, a group or another scope's name.");
    }
    named.emplace(scope.key(), is_sound ? scope.json() : Json("none"));
  }
  for (const Setting& scope : entries) {
    const std::string problem = Expansion(loader.policy).problem_in(scope.json());
    if (problem.empty()) continue;
    scope.fail("scope_cycle", problem);
    named.insert_or_assign(scope.key(), "none");
  }
}

}  // namespace querygate
