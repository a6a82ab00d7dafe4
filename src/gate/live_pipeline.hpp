#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "gate/pipeline.hpp"
#include "gate/tenants.hpp"

namespace querygate {

/// The pipeline of one policy, which it replaces when the schema has changed. It reads the catalog only while it is in
/// use, on a thread that lasts for that one reading. Thread-safe.
class LivePipeline {
 public:
  static Result<std::shared_ptr<LivePipeline>> open(Document document, Hooks hooks, SchemaFit fit);
  LivePipeline(Document document, Hooks hooks, std::shared_ptr<const Pipeline> first);

  /// Never waits.
  [[nodiscard]] std::shared_ptr<const Pipeline> current() const;
  /// The one that serves this caller. It waits only for the catalog of the caller's tenant.
  [[nodiscard]] std::shared_ptr<const Pipeline> current(const Caller& caller) const;
  /// See `Gate::degraded`. Never waits.
  [[nodiscard]] std::vector<Issue> degraded() const;
  /// If a reading of the catalog is due, starts it and waits briefly for its outcome.
  void follow();

  [[nodiscard]] const std::string& fingerprint() const { return fingerprint_; }

 private:
  using Clock = std::chrono::steady_clock;
  void read_schema(const std::stop_token& stop);
  [[nodiscard]] bool is_due() const;
  /// Needs the lock.
  void adopt(std::shared_ptr<const Pipeline> opened);

  Document document_;
  Hooks hooks_;
  std::string fingerprint_;
  mutable std::mutex mutex_;
  std::condition_variable finished_;
  std::shared_ptr<const Pipeline> current_;
  /// Null unless a source is `per_caller`.
  std::shared_ptr<Tenants> tenants_;
  bool reading_ = false;
  Clock::time_point read_at_ = Clock::now();
  Clock::duration last_took_{};
  std::jthread reader_;
};

}  // namespace querygate
