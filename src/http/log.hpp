#pragma once

#include <optional>

#include "http/periodic_task.hpp"
#include "querygate/json.hpp"

namespace querygate::http {

/// JSON lines on standard error. A reader that falls behind loses lines and never holds up a request. Thread-safe.
class ServerLog {
 public:
  ServerLog();
  ServerLog(const ServerLog&) = delete;
  ServerLog(ServerLog&&) = delete;
  ServerLog& operator=(const ServerLog&) = delete;
  ServerLog& operator=(ServerLog&&) = delete;
  ~ServerLog();

  void write(std::string_view event, const Json& fields = {});
  /// `members` are those of a JSON object, each after a comma.
  void write_members(std::string_view event, std::string_view members);

 private:
  void flush();

  std::mutex mutex_;
  std::string pending_;
  std::size_t dropped_ = 0;
  std::optional<PeriodicTask> flusher_;
};

}  // namespace querygate::http
