#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "policy/settings.hpp"

namespace querygate {

/// Posts spans to a collector as OTLP over HTTP, in batches and from a thread of its own. No request waits for it: when
/// the collector is slow or down, spans are dropped. Thread-safe.
class SpanExporter {
 public:
  explicit SpanExporter(TracingSettings settings);

  [[nodiscard]] const TracingSettings& settings() const { return settings_; }
  /// `span` is in OTLP's JSON form.
  void submit(Json span);
  /// Why the last batch was lost. Empty if it was delivered.
  [[nodiscard]] std::string problem() const;

 private:
  void run(const std::stop_token& stop);
  [[nodiscard]] std::string post(Json::Array spans) const;

  TracingSettings settings_;
  mutable std::mutex mutex_;
  std::condition_variable_any filled_;
  Json::Array waiting_;
  std::string problem_;
  /// On its way out it posts what is still waiting.
  std::jthread sender_;
};

/// One of OTLP's key-value pairs, for a text or an integer.
Json otlp_attribute(std::string_view key, const Json& value);

}  // namespace querygate
