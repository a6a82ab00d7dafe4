#pragma once

#include "cli/invocation.hpp"

// The commands that serve agents or a browser. Each gives its exit status.
namespace querygate::cli {

struct ServeOptions {
  std::string listen = "127.0.0.1:8080";
};

struct ConsoleOptions {
  std::string listen = "127.0.0.1:0";
};

struct TokenOptions {
  std::int64_t expires_in_seconds = 3600;
  /// Makes an API key of this name in place of a JWT.
  std::string api_key;
};

int run_mcp(const Invocation& invocation);
int run_serve(const Invocation& invocation, const ServeOptions& options);
int run_console(const Invocation& invocation, const ConsoleOptions& options);
int run_token(const Invocation& invocation, const TokenOptions& options);

}  // namespace querygate::cli
