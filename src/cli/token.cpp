#include "auth/token.hpp"

#include <fmt/core.h>

#include <ctime>

#include "cli/commands.hpp"
#include "gate/pipeline.hpp"
#include "value/digest.hpp"

namespace querygate::cli {
namespace {

/// The key goes to standard output and the policy's entry to standard error. Only the hash is ever stored.
int print_api_key(const std::string& name, const Caller& caller) {
  const std::string key = "qg_" + auth::new_secret();
  Json attributes = caller.attributes();
  attributes.erase("id");
  fmt::print(stderr, "Add this under server.auth.api_keys. The key is shown only now.\n  - {}\n",
             Json::object({{"name", name}, {"sha256", sha256_hex(key)}, {"caller", attributes}}).dump());
  fmt::print("{}\n", key);
  return exit_done;
}

}  // namespace

int run_token(const Invocation& invocation, const TokenOptions& options) {
  auto caller = invocation.caller();
  if (!caller) return report(caller.error());
  if (!options.api_key.empty()) return print_api_key(options.api_key, *caller);
  constexpr std::int64_t year = std::int64_t{366} * 86'400;
  if (options.expires_in_seconds < 1 || options.expires_in_seconds > year) {
    return report(usage_error(fmt::format("--expires-in is 1 to {} seconds.", year)));
  }
  const auto gate = invocation.load();
  if (!gate) return report(gate.error());
  if (caller->id().empty()) caller->set("id", "developer");
  const auto token =
      auth::mint_token(*caller, gate->pipeline()->policy(), std::time(nullptr), options.expires_in_seconds);
  if (!token) return report(token.error());
  fmt::print("{}\n", *token);
  return exit_done;
}

}  // namespace querygate::cli
