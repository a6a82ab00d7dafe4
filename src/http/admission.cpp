#include "http/admission.hpp"

#include <limits>

namespace querygate {

struct Admission::Ticket {
  std::shared_ptr<Visit> visit;
  Job job;
  std::chrono::steady_clock::time_point give_up_at;
  HttpResponse response;

  void turn_away(const Error& error, std::chrono::seconds retry_after) {
    const Deployment& deployment = *visit->deployment;
    const Request request{*visit->caller, visit->options, deployment.offer, job.tool};
    response = job.refusal(deployment.pipeline()->refuse(error, request))
                   .with("Retry-After", std::to_string(retry_after.count()));
  }

  void run() {
    if (std::chrono::steady_clock::now() > give_up_at) {
      turn_away(busy("The request waited too long for a worker."), std::chrono::seconds(1));
      return;
    }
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
  const std::string& caller = visit->caller->id();
  const RateLimits& limits = deployment.server().rate;
  const std::chrono::milliseconds patience(deployment.policy().limits.timeout_ms);
  const auto ticket =
      std::make_shared<Ticket>(Ticket{visit, std::move(job), std::chrono::steady_clock::now() + patience});
  if (const auto over = allowances_.begin(caller, limits, ticket->job.reads)) {
    refuse(ticket, {.failure = Failure::rate_limited, .message = over->message}, over->retry_after);
    return;
  }
  const auto finish = [this, ticket, &caller, &limits] {
    allowances_.end(caller, limits, ticket->response.row_count);
    ticket->job.done(std::move(ticket->response));
  };
  if (!workers_.submit(caller, deployment.capacity, {[ticket] { ticket->run(); }, finish})) {
    allowances_.end(caller, limits, 0);
    refuse(ticket, Ticket::busy("The queue is full."), std::chrono::seconds(1));
  }
}

void Admission::refuse(const std::shared_ptr<Ticket>& ticket, const Error& error, std::chrono::seconds retry_after) {
  // A connection has one request in hand, so the limit on connections bounds this queue.
  constexpr Capacity unbounded{1, std::numeric_limits<std::size_t>::max()};
  static_cast<void>(clerk_.submit(
      ticket->visit->caller->id(), unbounded,
      {[=] { ticket->turn_away(error, retry_after); }, [ticket] { ticket->job.done(std::move(ticket->response)); }}));
}

}  // namespace querygate
