#include "http/admission.hpp"

#include <algorithm>
#include <limits>

namespace querygate::http {

/// A round trip over a network takes longer, and many of those should wait side by side.
constexpr std::chrono::microseconds longest_short_job{250};

struct Admission::PendingJob {
  std::shared_ptr<RequestContext> context;
  Job job;
  /// The caller's own is first.
  std::vector<auth::Account> accounts;
  std::chrono::steady_clock::time_point give_up_at;
  auth::Amounts reserved;
  auth::Amounts used;
  Response response;
  RateLimits server_exports;
  /// The time before this has been counted.
  std::chrono::steady_clock::time_point unpaid_since;

  void set_refusal(const Error& error, std::chrono::seconds retry_after) {
    const Deployment& deployment = *context->deployment;
    const querygate::Request request{*context->caller, context->options, deployment.offer, job.tool};
    response = job.refusal(deployment.pipeline()->refuse(error, request))
                   .with("Retry-After", std::to_string(retry_after.count()));
  }

  /// Caps the answer and its time at what the accounts have left. False if that is nothing.
  bool reserve(auth::RateLimiter& limiter) {
    const auto is_budgeted = [](const auth::Account& account) {
      return account.limits->rows_per_hour > 0 || account.limits->seconds_per_hour > 0;
    };
    if (!job.reads || std::ranges::none_of(accounts, is_budgeted)) return true;
    const Limits& limits = context->deployment->policy().limits;
    const auto granted =
        limiter.reserve(accounts, {limits.max_rows, limits.timeout_ms * 1000}, give_up_at, context->options.stop);
    if (!granted) {
      set_refusal({.failure = Failure::rate_limited, .message = granted.error().message}, granted.error().retry_after);
      return false;
    }
    reserved = *granted;
    context->options.max_rows = static_cast<std::size_t>(reserved.rows);
    context->options.timeout =
        std::chrono::ceil<std::chrono::milliseconds>(std::chrono::microseconds(reserved.microseconds));
    return true;
  }

  [[nodiscard]] std::int64_t unpaid_microseconds() const {
    return std::chrono::ceil<std::chrono::microseconds>(std::chrono::steady_clock::now() - unpaid_since).count();
  }

  /// Reserving all that an export may read would hold up the tenant's other requests for as long as it runs.
  void pay_as_it_goes(auth::RateLimiter& limiter) {
    const std::int64_t most = context->deployment->policy().exports.value_or(ExportSettings()).timeout_ms * 1000;
    const std::chrono::microseconds time_left(
        std::max<std::int64_t>(limiter.left(accounts, {0, most}).microseconds, 1));
    context->options.timeout = std::chrono::ceil<std::chrono::milliseconds>(time_left);
    context->spend = [this, &limiter](std::size_t rows) -> Status {
      if (const auto over = limiter.spend(accounts, {static_cast<std::int64_t>(rows), unpaid_microseconds()}))
        return Error{.failure = Failure::rate_limited, .message = over->message};
      unpaid_since = std::chrono::steady_clock::now();
      return Done{};
    };
  }

  void run(auth::RateLimiter& limiter) {
    if (std::chrono::steady_clock::now() > give_up_at) {
      set_refusal(busy("The request waited too long for a worker."), std::chrono::seconds(1));
      return;
    }
    if (job.exports) {
      pay_as_it_goes(limiter);
    } else if (!reserve(limiter)) {
      return;
    }
    unpaid_since = std::chrono::steady_clock::now();
    try {
      response = job.work();
    } catch (const std::exception& error) {
      set_refusal({.message = "The request failed.", .detail = error.what()}, std::chrono::seconds(1));
    }
    if (job.reads) used = {job.exports ? 0 : static_cast<std::int64_t>(response.row_count), unpaid_microseconds()};
  }

  static Error busy(std::string cause) {
    return {.message = "The server is at capacity. Try again shortly.", .detail = std::move(cause)};
  }
};

void Admission::submit(const std::shared_ptr<RequestContext>& context, Job job) {
  const Deployment& deployment = *context->deployment;
  const ServerSettings& server = deployment.server();
  std::vector<auth::Account> accounts{{context->identity(), &server.rate, "caller"}};
  if (server.tenant_rate)
    accounts.push_back({deployment.authenticator.tenant_of(*context->caller), &*server.tenant_rate, "tenant"});
  const std::chrono::milliseconds longest_wait(deployment.policy().limits.timeout_ms);
  const auto pending = std::make_shared<PendingJob>(
      PendingJob{context, std::move(job), std::move(accounts), std::chrono::steady_clock::now() + longest_wait});
  if (pending->job.exports) {
    static constexpr RateLimits caller_exports{.concurrent = 2};
    pending->server_exports.concurrent =
        std::max<std::int64_t>(static_cast<std::int64_t>(deployment.capacity.slots) / 3, 1);
    pending->accounts.push_back({"exports of " + context->identity(), &caller_exports, "caller", "exports"});
    pending->accounts.push_back({"exports", &pending->server_exports, "server", "exports"});
  }
  if (const auto over = limiter_.begin(pending->accounts, pending->job.reads)) {
    refuse(pending, {.failure = Failure::rate_limited, .message = over->message}, over->retry_after);
    return;
  }
  const auto finish = [this, pending] {
    limiter_.end(pending->accounts, pending->reserved, pending->used);
    pending->job.done(std::move(pending->response));
  };
  const auto work = [this, pending] {
    const auto start = std::chrono::steady_clock::now();
    pending->run(limiter_);
    const bool was_short = std::chrono::steady_clock::now() - start < longest_short_job;
    lead_of_short_jobs_ = std::clamp(lead_of_short_jobs_ + (was_short ? 1 : -1), -2, 8);
  };
  if (!workers_.submit(pending->accounts[0].key, deployment.capacity,
                       {work, finish, lead_of_short_jobs_ > 0 && !pending->job.exports})) {
    limiter_.end(pending->accounts, {}, {});
    refuse(pending, PendingJob::busy("The queue is full."), std::chrono::seconds(1));
  }
}

void Admission::refuse(const std::shared_ptr<PendingJob>& pending, const Error& error,
                       std::chrono::seconds retry_after) {
  // A connection has one request at a time, so the limit on connections bounds this queue.
  constexpr Capacity unbounded{1, std::numeric_limits<std::size_t>::max()};
  static_cast<void>(refusal_writer_.submit(pending->accounts[0].key, unbounded,
                                           {[=] { pending->set_refusal(error, retry_after); },
                                            [pending] { pending->job.done(std::move(pending->response)); }}));
}

}  // namespace querygate::http
