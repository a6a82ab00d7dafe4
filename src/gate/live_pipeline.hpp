#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "gate/pipeline.hpp"
#include "policy/load.hpp"

namespace querygate {

/// The pipeline of one policy, which it replaces when the schema has changed. It reads the catalog only while it is in
/// use, on a thread that lasts for that one reading. Thread-safe.
class LivePipeline {
 public:
  static Result<std::shared_ptr<LivePipeline>> open(Document document, Hooks hooks, SchemaFit fit);
  LivePipeline(Document document, Hooks hooks, std::shared_ptr<const Pipeline> first);

  /// Never waits.
  [[nodiscard]] std::shared_ptr<const Pipeline> current() const;
  /// If a reading of the catalog is due, starts it and waits briefly for its outcome.
  [[nodiscard]] std::shared_ptr<const Pipeline> follow();

  [[nodiscard]] const std::string& fingerprint() const { return fingerprint_; }

 private:
  using Clock = std::chrono::steady_clock;
  void read_schema(const std::stop_token& stop);
  [[nodiscard]] bool is_due() const;

  Document document_;
  Hooks hooks_;
  std::string fingerprint_;
  mutable std::mutex mutex_;
  std::condition_variable finished_;
  std::shared_ptr<const Pipeline> current_;
  bool reading_ = false;
  Clock::time_point read_at_ = Clock::now();
  Clock::duration last_took_{};
  std::jthread reader_;
};

}  // namespace querygate
