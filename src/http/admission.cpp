#include "http/admission.hpp"

#include <limits>

namespace querygate {

struct Admission::Ticket {
  std::shared_ptr<Visit> visit;
  Job job;
  std::string caller;
  std::chrono::steady_clock::time_point give_up_at;
  std::int64_t reserved_rows = 0;
  HttpResponse response;

  void turn_away(const Error& error, std::chrono::seconds retry_after) {
    const Deployment& deployment = *visit->deployment;
    const Request request{*visit->caller, visit->options, deployment.offer, job.tool};
    response = job.refusal(deployment.pipeline()->refuse(error, request))
                   .with("Retry-After", std::to_string(retry_after.count()));
  }

  /// Caps the answer at what the caller has left. False if that is nothing.
  bool reserve_rows(Allowances& allowances) {
    const RateLimits& limits = visit->deployment->server().rate;
    if (!job.reads || limits.rows_per_hour == 0) return true;
    const auto rows = allowances.reserve_rows(caller, limits, visit->deployment->policy().limits.max_rows, give_up_at,
                                              visit->options.stop);
    if (!rows) {
      turn_away({.failure = Failure::rate_limited, .message = rows.error().message}, rows.error().retry_after);
      return false;
    }
    reserved_rows = *rows;
    visit->options.max_rows = static_cast<std::size_t>(reserved_rows);
    return true;
  }

  void run(Allowances& allowances) {
    if (std::chrono::steady_clock::now() > give_up_at) {
      turn_away(busy("The request waited too long for a worker."), std::chrono::seconds(1));
      return;
    }
    if (!reserve_rows(allowances)) return;
    try {
      response = job.work();
    } catch (const std::exception& error) {
      turn_away({.message = "The request failed.", .detail = error.what()}, std::chrono::seconds(1));
    }
  }

  static Error busy(std::string cause) {
    return {.message = "The server is at capacity. Try again shortly.", .detail = std::move(cause)};
  }
};

void Admission::submit(const std::shared_ptr<Visit>& visit, Job job) {
  const Deployment& deployment = *visit->deployment;
  const RateLimits& limits = deployment.server().rate;
  const std::chrono::milliseconds patience(deployment.policy().limits.timeout_ms);
  const auto ticket = std::make_shared<Ticket>(
      Ticket{visit, std::move(job), visit->identity(), std::chrono::steady_clock::now() + patience});
  const std::string& caller = ticket->caller;
  if (const auto over = allowances_.begin(caller, limits, ticket->job.reads)) {
    refuse(ticket, {.failure = Failure::rate_limited, .message = over->message}, over->retry_after);
    return;
  }
  const auto finish = [this, ticket, &caller, &limits] {
    allowances_.end(caller, limits, ticket->reserved_rows, ticket->response.row_count);
    ticket->job.done(std::move(ticket->response));
  };
  if (!workers_.submit(caller, deployment.capacity, {[this, ticket] { ticket->run(allowances_); }, finish})) {
    allowances_.end(caller, limits, 0, 0);
    refuse(ticket, Ticket::busy("The queue is full."), std::chrono::seconds(1));
  }
}

void Admission::refuse(const std::shared_ptr<Ticket>& ticket, const Error& error, std::chrono::seconds retry_after) {
  // A connection has one request in hand, so the limit on connections bounds this queue.
  constexpr Capacity unbounded{1, std::numeric_limits<std::size_t>::max()};
  static_cast<void>(clerk_.submit(
      ticket->caller, unbounded,
      {[=] { ticket->turn_away(error, retry_after); }, [ticket] { ticket->job.done(std::move(ticket->response)); }}));
}

}  // namespace querygate
