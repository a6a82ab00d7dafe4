#pragma once

#include "querygate/toolset.hpp"

// An operator's own tests of a policy: as this caller, this plan or call gives these rows, or this refusal.
namespace querygate::assertions {

struct Assertion {
  std::string name;
  Position position;
  Caller caller;
  RunOptions options;
  /// What to do: a plan, a tool with its arguments, or neither when only `tools` is expected.
  Json plan;
  std::string tool;
  Json arguments;

  /// What to expect. Each is null or empty when the file does not say.
  Json rows;
  bool any_order = false;
  std::optional<std::int64_t> row_count;
  std::optional<bool> truncated;
  std::vector<std::string> refused;
  std::vector<std::string> contains;
  std::vector<std::string> excludes;
  std::optional<std::vector<std::string>> tools;
};

/// `caller` and `defaults` apply where the file names no caller or clock. Every mistake is reported at once.
Result<std::vector<Assertion>> read(const std::string& file, const Caller& caller, const RunOptions& defaults);

struct Verdict {
  /// Empty when the assertion holds.
  std::vector<std::string> differences;
  /// The database failed or timed out, so nothing was learnt about the policy.
  bool inconclusive = false;
};

Verdict run(const Assertion& assertion, const Toolset& toolset);

}  // namespace querygate::assertions
