#pragma once

#include "cli/commands.hpp"

namespace querygate::cli {

/// What a command that acts for one caller starts from.
struct CallerSession {
  Gate gate;
  Caller caller;
  RunOptions options;

  /// Checks the options first, so that a mistake in them is reported without touching the database.
  static Result<CallerSession> open(const Invocation& invocation, SchemaFit fit = SchemaFit::partial);
};

/// With the options that `query`, `explain` and `export` share.
Result<CallerSession> open_for_plan(const Invocation& invocation, const QueryOptions& options);

/// A refusal is a result, and goes to standard output as an agent would get it. Any other error is reported.
int report_outcome(const Error& error);

}  // namespace querygate::cli
