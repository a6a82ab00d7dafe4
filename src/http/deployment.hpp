#pragma once

#include "auth/authenticator.hpp"
#include "gate/live_pipeline.hpp"
#include "http/log.hpp"
#include "http/scheduler.hpp"
#include "http/transport.hpp"
#include "querygate/toolset.hpp"

namespace querygate::http {

/// What the command line fixes for the life of a server.
struct LaunchOptions {
  std::string policy_file;
  bool on_loopback = false;
  /// Every request is from this caller. It takes the place of authentication.
  std::shared_ptr<const Caller> fixed_caller;
  /// Only whoever has this is served, as any caller that it names. It takes the place of `server.auth` and
  /// `server.tls`.
  std::string parent_key;
  RunOptions options;
  /// See `mcp::Context::view_page`.
  std::string_view view_page;
  std::shared_ptr<ServerLog> log = std::make_shared<ServerLog>();
};

/// A loaded policy and all that is made from it. A request keeps the same one even across a reload. Thread-safe.
struct Deployment {
  static Result<std::shared_ptr<const Deployment>> load(const LaunchOptions& launch, const Deployment* previous);
  Deployment(const Gate& gate, bool for_parent, std::shared_ptr<auth::KeySet> keys, std::shared_ptr<Tls> tls);

  /// The pipeline for the schema as it was last read. It never waits, since the `Reloader` does the reading.
  [[nodiscard]] std::shared_ptr<const Pipeline> pipeline() const { return toolset.gate().live().current(); }
  /// The same for a caller. It may wait for the catalog of the caller's tenant.
  [[nodiscard]] std::shared_ptr<const Pipeline> pipeline(const Caller& caller) const {
    return toolset.gate().live().current(caller);
  }
  /// For its settings, which no change of the schema alters.
  [[nodiscard]] const Policy& policy() const { return *first_policy; }
  [[nodiscard]] const ServerSettings& server() const { return policy().server; }

  std::shared_ptr<const Policy> first_policy;
  Toolset toolset;
  /// The resources that the query route accepts plans for. They are the same as the toolset accepts plans for.
  Offer offer;
  auth::Authenticator authenticator;
  Capacity capacity;
  TransportSettings transport;
};

}  // namespace querygate::http
