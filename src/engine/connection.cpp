#include "engine/connection.hpp"

#include <algorithm>
#include "syntax/tidy.hpp"

namespace querygate {

std::chrono::milliseconds Deadline::left() const {
  return std::max(std::chrono::ceil<std::chrono::milliseconds>(at - Clock::now()), std::chrono::milliseconds(1));
}

Error Deadline::error() const {
  if (stop.stop_requested()) return {.failure = Failure::cancelled, .message = "The request was cancelled."};
  return {.failure = Failure::timeout,
          .message = "The query ran out of time. Narrow it with filters, or ask for less at once."};
}

Error source_failure(std::string cause) {
  return {.failure = Failure::unavailable, .message = "The data source is unavailable.", .detail = std::move(cause)};
}

Error too_large_for_engine(std::string cause) {
  Error error = refused_plan({{.code = "plan_too_large",
                               .message = "This plan is too deep or too wide for this database. Ask for less, or move "
                                          "inner plans and terms into steps (with)."}});
  error.detail = std::move(cause);
  return error;
}

}  // namespace querygate
