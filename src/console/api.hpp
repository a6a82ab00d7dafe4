#pragma once

#include "console/live_policy.hpp"
#include "http/message.hpp"

namespace querygate::console {

/// Handles the `/api` requests of a page that has logged in. Thread-safe.
class ConsoleApi {
 public:
  /// The page starts as `caller`.
  ConsoleApi(std::unique_ptr<LivePolicy> policy, Caller caller, RunOptions options)
      : policy_(std::move(policy)), caller_(std::move(caller)), options_(std::move(options)) {}

  /// `topic` is the last part of the route. The callers and plans among its `arguments` are JSON as text.
  [[nodiscard]] http::Response answer(std::string_view topic, const Json& arguments, const std::stop_token& stop) const;

 private:
  [[nodiscard]] Result<Json> look_up(std::string_view topic, const Json& arguments, const std::stop_token& stop) const;
  [[nodiscard]] Json overview(const Gate& gate) const;

  std::unique_ptr<LivePolicy> policy_;
  Caller caller_;
  RunOptions options_;
};

}  // namespace querygate::console
