#pragma once

#include <list>
#include <mutex>
#include <stop_token>
#include <string>

#include "querygate/json.hpp"

namespace querygate::mcp {

/// The tool calls under way, so that `notifications/cancelled` can find one. Thread-safe.
class Cancellations {
  struct Call {
    std::string client;
    Json id;
    std::stop_source stop;
  };

 public:
  /// The call can be cancelled for as long as this lives.
  class Entry {
   public:
    Entry(Cancellations& owner, std::string client, Json id, std::stop_source stop);
    Entry(const Entry&) = delete;
    Entry(Entry&&) = delete;
    Entry& operator=(const Entry&) = delete;
    Entry& operator=(Entry&&) = delete;
    ~Entry();

   private:
    Cancellations* owner_;
    std::list<Call>::iterator call_;
  };

  /// Reaches only the client's own calls. If two of them have this id, neither is stopped.
  void cancel(std::string_view client, const Json& id);
  void cancel_all();

 private:
  std::mutex mutex_;
  std::list<Call> calls_;
};

}  // namespace querygate::mcp
