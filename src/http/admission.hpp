#pragma once

#include <atomic>
#include "auth/rate_limiter.hpp"
#include "http/request_context.hpp"

namespace querygate::http {

/// Work that an authenticated caller asks for.
struct Job {
  /// For the audit record of a refusal.
  std::string tool;
  /// It may return rows.
  bool reads = false;
  /// It takes long, so only a few run at once, and it pays for its rows as it goes.
  bool exports = false;
  /// Runs on a worker, and may block.
  std::function<Response()> work;
  /// Turns a refusal into a response in the endpoint's own format.
  std::function<Response(const Error&)> refusal = Response::of;
  Respond done;
};

/// Checks a job against the rate limits of its caller and tenant, then queues it for a worker. Refusals are audited.
/// Thread-safe.
class Admission {
 public:
  /// Never blocks.
  void submit(const std::shared_ptr<RequestContext>& context, Job job);
  [[nodiscard]] const Scheduler& workers() const { return workers_; }

 private:
  struct PendingJob;
  void refuse(const std::shared_ptr<PendingJob>& pending, const Error& error, std::chrono::seconds retry_after);

  auth::RateLimiter limiter_;
  /// Above zero if most of the last jobs were so short that waking a worker is a good part of their cost.
  std::atomic<int> lead_of_short_jobs_ = 0;
  /// Writing an audit record can wait for the disk, so refusals have a thread too.
  Scheduler refusal_writer_;
  Scheduler workers_;
};

}  // namespace querygate::http
