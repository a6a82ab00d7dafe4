#include "http/deployment.hpp"

#include <algorithm>

namespace querygate::http {
namespace {

/// Why this policy may not be served in this way, if it may not.
std::string_view reason_not_to_serve(const LaunchOptions& launch, const Policy& policy) {
  const ServerSettings& server = policy.server;
  if (server.tenant_rate && auth::tenant_attributes(policy).empty())
    return "Say which attribute names a tenant, as in server.rate_limit.per_tenant: {by: tenant_id}.";
  if (!launch.parent_key.empty()) return launch.on_loopback ? "" : "--for-parent needs a loopback address.";
  const bool authenticates = server.jwt || !server.api_keys.empty();
  if (!launch.fixed_caller) {
    return authenticates ? "" : "serve needs server.auth in the policy, or else --caller and a loopback address.";
  }
  if (authenticates) return "--caller would bypass the policy's server.auth. Drop it; `querygate token` makes a token.";
  if (!launch.on_loopback) return "--caller treats every request as that caller's, so it needs a loopback address.";
  if (std::ranges::count(server.allowed_origins, "*") > 0) {
    return "--caller with * in server.allowed_origins would let any web page read the data.";
  }
  return {};
}

/// No user can follow a link to a server that only its parent reaches.
Toolset toolset_of(const Gate& gate, bool for_parent) {
  ToolsetOptions options = Toolset(gate).options();
  options.exports = for_parent ? ToolsetOptions::Exports::none : ToolsetOptions::Exports::link;
  return *Toolset::create(gate, std::move(options));
}

Offer offer_of(const ToolsetOptions& toolset) {
  const bool takes_plans = toolset.style == ToolStyle::two_tools || toolset.style == ToolStyle::per_resource;
  return takes_plans ? toolset.resources : Offer(std::in_place);
}

/// No more requests run at once than the smallest pool has connections, so callers share connections fairly too.
Capacity capacity_of(const Policy& policy) {
  auto slots = static_cast<std::size_t>(policy.server.workers);
  for (const Resource& resource : policy.resources) slots = std::min(slots, policy.sources[resource.source].pool_size);
  return {slots, static_cast<std::size_t>(policy.server.queue)};
}

}  // namespace

Deployment::Deployment(const Gate& gate, bool for_parent, std::shared_ptr<auth::KeySet> keys, std::shared_ptr<Tls> tls)
    : first_policy(gate.live().current()->shared_policy()),
      toolset(toolset_of(gate, for_parent)),
      offer(offer_of(toolset.options())),
      authenticator(policy(), std::move(keys)),
      capacity(capacity_of(policy())),
      transport{.max_connections = static_cast<std::size_t>(server().max_connections),
                .max_body_bytes = static_cast<std::size_t>(server().max_body_bytes),
                .read_timeout = std::chrono::milliseconds(server().read_timeout_ms),
                .idle_timeout = std::chrono::milliseconds(server().idle_timeout_ms),
                .tls = std::move(tls)} {}

Result<std::shared_ptr<const Deployment>> Deployment::load(const LaunchOptions& launch, const Deployment* previous) {
  const bool for_parent = !launch.parent_key.empty();
  // The cause of a failure belongs in the audit record. Without an audit file, the log is its only place. A parent
  // that left out an attribute is told in any case, since it is the one to mend that.
  const auto unaudited = std::make_shared<bool>();
  const auto log_cause = [for_parent, unaudited, log = launch.log](const Event& event) {
    if (!event.error || event.error->detail.empty()) return;
    const bool is_parents_fault = for_parent && event.error->failure == Failure::caller_incomplete;
    if (!is_parents_fault && !(*unaudited && event.stage == Stage::failed)) return;
    log->write("query_failed", Json::object({{"request_id", event.request_id}, {"cause", event.error->detail}}));
  };
  const auto gate = Gate::load(launch.policy_file, {.observe = log_cause}, SchemaFit::partial);
  if (!gate) return gate.error();
  const auto pipeline = gate->pipeline();
  *unaudited = pipeline->policy().audit.file.empty();
  const ServerSettings& server = pipeline->policy().server;
  if (const std::string_view reason = reason_not_to_serve(launch, pipeline->policy()); !reason.empty()) {
    return Error{.failure = Failure::invalid_usage, .message = std::string(reason)};
  }
  const auto keys = server.jwt && !for_parent
                        ? auth::KeySet::open(*server.jwt, previous ? previous->authenticator.key_set() : nullptr)
                        : std::shared_ptr<auth::KeySet>();
  if (!keys) return keys.error();
  const auto tls = server.key_file.empty() || for_parent ? std::shared_ptr<Tls>()
                                                         : load_tls(server.certificate_file, server.key_file);
  if (!tls) return tls.error();
  return std::make_shared<const Deployment>(*gate, for_parent, *keys, *tls);
}

}  // namespace querygate::http
