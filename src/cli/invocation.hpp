#pragma once

#include "querygate/gate.hpp"

namespace querygate::cli {

/// The options that commands share.
struct Invocation {
  std::string policy_file = "querygate.yaml";
  std::string caller_json;
  std::string now;

  /// Lists on standard error the parts of the policy that do not fit the database.
  [[nodiscard]] Result<Gate> load(Hooks hooks = {}, SchemaFit fit = SchemaFit::partial) const;
  /// If the policy file does not exist, adds to the error how to name or draft one.
  [[nodiscard]] Error with_advice(Error failure) const;
  [[nodiscard]] Result<Caller> caller() const;
  [[nodiscard]] Result<RunOptions> run_options() const;
};

inline Error usage_error(std::string message) {
  return {.failure = Failure::invalid_usage, .message = std::move(message)};
}

void print_degraded(const std::vector<Issue>& parts);

/// Prints the whole error for the operator on standard error, and gives its exit status.
int report(const Error& error);

}  // namespace querygate::cli
