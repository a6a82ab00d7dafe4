#pragma once

#include "cli/invocation.hpp"
#include "querygate/policy_builder.hpp"
#include "querygate/toolset.hpp"

// The operator's commands. Each gives its exit status.
namespace querygate::cli {

inline constexpr int exit_done = 0;
inline constexpr int exit_refused = 1;
inline constexpr int exit_usage = 2;
inline constexpr int exit_failed = 3;

[[nodiscard]] int exit_status(const Error& error);

struct InitOptions {
  std::string url;
  /// Empty means the policy file, and `-` standard output.
  std::string output;
  bool open = false;
  bool scoped = false;
  bool update = false;
  std::vector<std::string> schemas;
  std::vector<std::string> tables;
  bool no_sample = false;
};

struct CheckOptions {
  std::string plans;
  std::string against;
  std::string snapshot;
  bool update_snapshot = false;
  bool unlisted = false;
  bool access = false;
  bool strict = false;
};

struct DescribeOptions {
  std::vector<std::string> resources;
  bool all = false;
  bool functions = false;
  bool json = false;
  bool generic = false;
  bool cost = false;
  bool language = false;
};

struct QueryOptions {
  std::string file;
  /// Empty means a table on a terminal, and JSON elsewhere.
  std::string format;
  bool compact = false;
  bool analyze = false;
  std::string prompt;
  std::string source;
  /// Zero leaves the policy's limit.
  std::int64_t timeout_ms = 0;
  std::size_t max_rows = 0;
  /// For an export.
  std::string output;
};

struct ToolsOptions {
  Provider provider = Provider::mcp;
  bool strict = false;
};

struct CallOptions {
  std::string tool;
  std::string arguments = "{}";
  std::string prompt;
};

struct AuditOptions {
  /// Empty means the policy's audit file.
  std::string file;
  std::size_t top = 5;
};

struct ServeOptions {
  std::string listen = "127.0.0.1:8080";
  bool for_parent = false;
};

struct ConsoleOptions {
  std::string listen = "127.0.0.1:0";
};

struct TokenOptions {
  std::int64_t expires_in_seconds = 3600;
  /// Makes an API key of this name in place of a JWT.
  std::string api_key;
};

/// The policy that `init --open` would write.
Result<PolicyBuilder> open_draft(const std::string& url);

int run_init(const Invocation& invocation, const InitOptions& options);
int run_check(const Invocation& invocation, const CheckOptions& options);
int run_describe(const Invocation& invocation, const DescribeOptions& options);
int run_query(const Invocation& invocation, const QueryOptions& options);
int run_explain(const Invocation& invocation, const QueryOptions& options);
int run_export(const Invocation& invocation, const QueryOptions& options);
int run_tools(const Invocation& invocation, const ToolsOptions& options);
int run_call(const Invocation& invocation, const CallOptions& options);
int run_audit_report(const Invocation& invocation, const AuditOptions& options);
int run_test(const Invocation& invocation, const std::string& file);
/// With `open_url`, it serves `open_draft` of that in place of the policy.
int run_mcp(const Invocation& invocation, const std::string& open_url);
int run_demo(Invocation invocation, const ConsoleOptions& options);
int run_serve(const Invocation& invocation, const ServeOptions& options);
int run_console(const Invocation& invocation, const ConsoleOptions& options);
int run_token(const Invocation& invocation, const TokenOptions& options);

}  // namespace querygate::cli
