#pragma once

#include <functional>
#include <mutex>

#include "mcp/message.hpp"

namespace querygate::mcp {

/// Sends the notice that the tools changed. It goes to a client that has finished `initialize`, and in the stateless
/// revisions to each `subscriptions/listen` request that asked for it. Thread-safe.
class Subscriptions {
 public:
  explicit Subscriptions(std::function<void(std::string)> send) : send_(std::move(send)) {}

  static bool is_request(const Message& message);
  /// Acknowledges the request, which stays unanswered for as long as it lasts.
  void listen(const Message& request);
  void cancel(const Json& id);
  void note_handshake();
  void announce_tools();
  /// Answers the requests that are still open.
  void close();

 private:
  struct Listener {
    Json id;
    bool wants_tools = false;
  };

  std::function<void(std::string)> send_;
  std::mutex mutex_;
  bool had_handshake_ = false;
  std::vector<Listener> listeners_;
};

}  // namespace querygate::mcp
