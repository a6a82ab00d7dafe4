#pragma once

#include "console/api.hpp"
#include "console/login.hpp"
#include "http/scheduler.hpp"
#include "http/transport.hpp"

namespace querygate::console {

/// The console's routes: the page, `/api/enter` for logging in, and the rest of `/api`, which needs the login's key.
class Server {
 public:
  /// The listener must be on loopback.
  Server(http::Listener& listener, ConsoleApi api) : listener_(&listener), api_(std::move(api)) {}

  /// The token is in the fragment, so that a link preview cannot use it up.
  [[nodiscard]] std::string link() const { return "http://" + listener_->address() + "/#" + login_.token(); }
  /// Serves on this thread until a stop is requested, which also ends the statements that are running.
  void run(const std::stop_token& stop);

 private:
  void handle(http::Request request, const http::Respond& respond, const std::stop_token& stop);
  /// The response to a request that needs no worker.
  std::optional<http::Response> early_response(const http::Request& request);
  [[nodiscard]] http::Response answer(const http::Request& request) const;

  http::Listener* listener_;
  ConsoleApi api_;
  ConsoleLogin login_;
  http::Scheduler workers_;
};

}  // namespace querygate::console
