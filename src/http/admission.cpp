#include "http/admission.hpp"

#include <limits>

namespace querygate::http {

struct Admission::PendingJob {
  std::shared_ptr<RequestContext> context;
  Job job;
  std::string caller;
  std::chrono::steady_clock::time_point give_up_at;
  std::int64_t reserved_rows = 0;
  Response response;

  void set_refusal(const Error& error, std::chrono::seconds retry_after) {
    const Deployment& deployment = *context->deployment;
    const querygate::Request request{*context->caller, context->options, deployment.offer, job.tool};
    response = job.refusal(deployment.pipeline()->refuse(error, request))
                   .with("Retry-After", std::to_string(retry_after.count()));
  }

  /// Caps the answer at what the caller has left. False if that is nothing.
  bool reserve_rows(auth::RateLimiter& limiter) {
    const RateLimits& limits = context->deployment->server().rate;
    if (!job.reads || limits.rows_per_hour == 0) return true;
    const auto rows = limiter.reserve_rows(caller, limits, context->deployment->policy().limits.max_rows, give_up_at,
                                           context->options.stop);
    if (!rows) {
      set_refusal({.failure = Failure::rate_limited, .message = rows.error().message}, rows.error().retry_after);
      return false;
    }
    reserved_rows = *rows;
    context->options.max_rows = static_cast<std::size_t>(reserved_rows);
    return true;
  }

  void run(auth::RateLimiter& limiter) {
    if (std::chrono::steady_clock::now() > give_up_at) {
      set_refusal(busy("The request waited too long for a worker."), std::chrono::seconds(1));
      return;
    }
    if (!reserve_rows(limiter)) return;
    try {
      response = job.work();
    } catch (const std::exception& error) {
      set_refusal({.message = "The request failed.", .detail = error.what()}, std::chrono::seconds(1));
    }
  }

  static Error busy(std::string cause) {
    return {.message = "The server is at capacity. Try again shortly.", .detail = std::move(cause)};
  }
};

void Admission::submit(const std::shared_ptr<RequestContext>& context, Job job) {
  const Deployment& deployment = *context->deployment;
  const RateLimits& limits = deployment.server().rate;
  const std::chrono::milliseconds longest_wait(deployment.policy().limits.timeout_ms);
  const auto pending = std::make_shared<PendingJob>(
      PendingJob{context, std::move(job), context->identity(), std::chrono::steady_clock::now() + longest_wait});
  const std::string& caller = pending->caller;
  if (const auto over = limiter_.begin(caller, limits, pending->job.reads)) {
    refuse(pending, {.failure = Failure::rate_limited, .message = over->message}, over->retry_after);
    return;
  }
  const auto finish = [this, pending, &caller, &limits] {
    limiter_.end(caller, limits, pending->reserved_rows, pending->response.row_count);
    pending->job.done(std::move(pending->response));
  };
  if (!workers_.submit(caller, deployment.capacity, {[this, pending] { pending->run(limiter_); }, finish})) {
    limiter_.end(caller, limits, 0, 0);
    refuse(pending, PendingJob::busy("The queue is full."), std::chrono::seconds(1));
  }
}

void Admission::refuse(const std::shared_ptr<PendingJob>& pending, const Error& error,
                       std::chrono::seconds retry_after) {
  // A connection has one request at a time, so the limit on connections bounds this queue.
  constexpr Capacity unbounded{1, std::numeric_limits<std::size_t>::max()};
  static_cast<void>(refusal_writer_.submit(pending->caller, unbounded,
                                           {[=] { pending->set_refusal(error, retry_after); },
                                            [pending] { pending->job.done(std::move(pending->response)); }}));
}

}  // namespace querygate::http
