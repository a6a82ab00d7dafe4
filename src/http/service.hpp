#pragma once

#include "http/admission.hpp"
#include "http/reloader.hpp"
#include "mcp/cancellations.hpp"

namespace querygate::http {

/// Takes each request from the transport to its response: origin, route, caller, admission, then the gate.
class Service {
 public:
  /// The listener must outlive it.
  Service(Listener& listener, LaunchOptions launch, FirstLoad first);

  /// Serves on this thread until a drain is complete.
  void run();
  /// These two are safe on any thread.
  void reload() { reloader_.reload(); }
  void drain();

 private:
  using Shared = std::shared_ptr<RequestContext>;
  void handle(Request request, Respond respond);
  void authenticate(const Shared& context, bool may_wait_for_keys);
  void dispatch(const Shared& context);
  void finish(RequestContext& context, Response response);
  void refresh_keys();
  void probe();

  Listener* listener_;
  LaunchOptions launch_;
  ServerLog& log_ = *launch_.log;
  Metrics metrics_;
  Reloader reloader_;
  mcp::Cancellations cancellations_;
  std::atomic<bool> draining_ = false;
  std::atomic<int> awaiting_keys_ = 0;
  /// Only the prober's thread uses it.
  bool ready_ = true;
  Admission admission_;
  PeriodicTask prober_;
  PeriodicTask key_refresher_;
};

}  // namespace querygate::http
