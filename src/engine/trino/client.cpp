#include "engine/trino/client.hpp"

#include <fmt/core.h>

#include <condition_variable>
#include <mutex>

#include "engine/request_tag.hpp"
#include "engine/trino/literal.hpp"
#include "net/fetch.hpp"
#include "value/json_parse.hpp"
#include "value/text.hpp"

namespace querygate::trino {
namespace {

/// A page's statistics nest two levels for each stage, and a query may have 150.
constexpr int max_page_depth = 400;
using std::chrono::milliseconds;

constexpr int most_retries = 10;
constexpr milliseconds time_to_cancel{2000};
/// Newer servers aim for pages of 16 MB, and overshoot.
constexpr std::size_t max_page_bytes = std::size_t{64} << 20U;

Error plan_refusal(std::string code, std::string message) {
  return {.failure = Failure::invalid_query_plan,
          .message = "The plan was refused. Mend every error and send it again.",
          .issues = {{.code = std::move(code), .message = std::move(message)}}};
}

Error reported_failure(const Json& reported, const Deadline& deadline) {
  const std::string& name = reported["errorName"].text();
  const std::string& message = reported["message"].text();
  Error error = source_failure({});
  if (name == "EXCEEDED_TIME_LIMIT") {
    error = deadline.error();
  } else if (name == "EXCEEDED_SCAN_LIMIT") {
    error = {.failure = Failure::too_costly, .message = "The query reads too much. Narrow it with filters."};
  } else if (name == "QUERY_TEXT_TOO_LARGE" || name == "QUERY_HAS_TOO_MANY_STAGES") {
    error = plan_refusal("plan_too_large", "This plan expands to too large a statement. Ask for less at once.");
  } else if (contains(lower(message), "correlat") || contains(message, "from outer scope not allowed")) {
    // These come from planning, so they depend on no row.
    if (name == "NOT_SUPPORTED" || name == "UNSUPPORTED_SUBQUERY") {
      error = plan_refusal("unsupported_on_engine",
                           "On this database, a subplan or relation test of this form cannot read the rows around "
                           "it. Compute it in a step (with), and join that.");
    }
  }
  error.detail = fmt::format("{}: {}", name, clip(message, 1000));
  return error;
}

void wait_before_retry(milliseconds time, const Deadline& deadline) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, deadline.stop, std::min(time, deadline.left()), [] { return false; });
}

/// One page. A busy coordinator, or a proxy before it, is asked again.
Result<Json> fetch_page(Fetch& request, const Deadline& deadline) {
  for (int retries = 0; !deadline.over(); ++retries) {
    // A little over, so that a transfer which runs out of time is always past the deadline.
    request.timeout = deadline.left() + milliseconds(5);
    const auto reply = fetch(request);
    if (!reply) return deadline.over() ? deadline.error() : source_failure("Trino cannot be reached: " + reply.error());
    if (reply->status == 200) {
      auto page = parse_json(reply->body, max_page_depth);
      if (!page || !(*page)["id"].is_string()) return source_failure("The reply is not one of Trino's.");
      return *std::move(page);
    }
    const bool busy = reply->status == 429 || (reply->status >= 502 && reply->status <= 504);
    if (!busy || retries == most_retries) {
      // The body of a refused login is left out, since it may repeat the credentials.
      const std::string cause = reply->status == 401 ? "it refuses this login" : clip(reply->body, 300);
      return source_failure(fmt::format("Trino answered with the status {}: {}", reply->status, cause));
    }
    wait_before_retry(std::max<milliseconds>(reply->retry_after, milliseconds(50 * (retries + 1))), deadline);
  }
  return deadline.error();
}

/// The path of a `nextUri`. Its host is the coordinator's idea of its own, and must not get the credentials.
std::string_view path_of(std::string_view uri) {
  const std::size_t scheme = uri.find("://");
  const std::size_t path = scheme == std::string_view::npos ? scheme : uri.find('/', scheme + 3);
  return path == std::string_view::npos ? std::string_view() : uri.substr(path);
}

}  // namespace

std::vector<std::string> TrinoClient::identity() const {
  std::vector<std::string> headers;
  if (!address_.user.empty()) headers.push_back("X-Trino-User: " + address_.user);
  if (!address_.authorization.empty()) headers.push_back("Authorization: " + address_.authorization);
  return headers;
}

std::vector<std::string> TrinoClient::session(const Statement& statement, const Deadline& deadline) const {
  std::vector<std::string> tags{"querygate"};
  if (!statement.caller_id.empty()) tags.push_back("caller=" + tag_text(statement.caller_id));
  if (!statement.request_id.empty()) tags.push_back("request=" + tag_text(statement.request_id));
  // Trino then ends the query by itself, should the gate die before it can cancel.
  std::string limits = fmt::format("query_max_run_time={}ms", deadline.left().count());
  if (max_scan_bytes_ > 0) limits += fmt::format(",query_max_scan_physical_bytes={}B", max_scan_bytes_);
  std::vector<std::string> headers = identity();
  headers.insert(headers.end(), {"Content-Type: text/plain; charset=utf-8", "X-Trino-Source: querygate",
                                 "X-Trino-Catalog: " + address_.catalog, "X-Trino-Schema: " + address_.schema,
                                 "X-Trino-Time-Zone: UTC", "X-Trino-Language: en-US",
                                 "X-Trino-Client-Capabilities: PARAMETRIC_DATETIME",
                                 "X-Trino-Client-Tags: " + join(tags, ","), "X-Trino-Session: " + limits});
  return headers;
}

void TrinoClient::cancel(const std::string& url) const {
  static_cast<void>(fetch(
      {.method = "DELETE", .url = url, .headers = identity(), .timeout = time_to_cancel, .ca_file = address_.ca_file}));
}

Status TrinoClient::run(const Statement& statement, const Deadline& deadline, const PageSink& sink) const {
  auto sql = with_literals(statement);
  if (!sql) return source_failure("A value of the statement cannot be written as a literal.");
  Fetch request{.method = "POST",
                .url = address_.origin + "/v1/statement",
                .headers = session(statement, deadline),
                .body = *std::move(sql),
                .max_bytes = max_page_bytes,
                .ca_file = address_.ca_file,
                .stop = deadline.stop};
  while (true) {
    const auto page = fetch_page(request, deadline);
    if (!page) {
      // A query whose first page was never asked for does not start.
      if (request.method == "GET") cancel(request.url);
      return page.error();
    }
    const Json& reply = *page;
    if (!reply["error"].is_null()) return reported_failure(reply["error"], deadline);
    const std::string_view next = path_of(reply["nextUri"].text());
    if (next.empty() && (!reply["nextUri"].is_null() || reply["stats"]["state"].text() != "FINISHED")) {
      return source_failure("Trino's pages ended before the query had finished.");
    }
    if (!reply["data"].is_null() && !reply["data"].is_array())
      return source_failure("Trino sent rows in an unknown form.");
    request.method = "GET";
    request.url = address_.origin + std::string(next);
    request.headers = identity();
    const auto wants_more = sink(reply["columns"], reply["data"].items());
    if (wants_more && *wants_more && !next.empty()) continue;
    if (!next.empty()) cancel(request.url);
    return wants_more ? Status(Done{}) : wants_more.error();
  }
}

}  // namespace querygate::trino
