#include "vector/embeddings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <condition_variable>

#include "engine/connection.hpp"
#include "net/fetch.hpp"
#include "value/text.hpp"

namespace querygate {
namespace {

using Embedded = Result<std::vector<float>, std::string>;

Embedded read_embedding(const Embedder& embedder, const Result<Fetched, std::string>& reply) {
  if (!reply) return reply.error();
  const auto parsed = Json::parse(reply->body);
  const Json body = parsed ? *parsed : Json();
  if (reply->status != 200) {
    std::string said = body["error"].is_string() ? body["error"].text() : body["error"]["message"].text();
    if (!embedder.api_key.value.empty() && contains(said, embedder.api_key.value))
      said = "(a message that repeats the key)";
    return fmt::format("it answered with status {}. {}", reply->status, clip(said, 300));
  }
  std::vector<float> vector;
  if (body["data"].items().size() == 1) {
    for (const Json& part : body["data"].items()[0]["embedding"].items())
      vector.push_back(static_cast<float>(part.real().value_or(NAN)));
  }
  if (vector.empty()) return std::string("its reply has no list of numbers at data[0].embedding.");
  return vector;
}

bool is_worth_retrying(const Result<Fetched, std::string>& reply) {
  if (!reply) return true;
  return reply->status == 429 ? !contains(reply->body, "insufficient_quota")
                              : reply->status >= 500 && reply->status != 501;
}

/// The embedder's timeout covers all tries.
Embedded ask_endpoint(const Embedder& embedder, const std::string& text, const std::stop_token& stop) {
  for (const Secret* setting : {&embedder.url, &embedder.api_key}) {
    if (setting->problem) return setting->problem->message;
  }
  std::string url = embedder.url.value.substr(0, embedder.url.value.find_last_not_of('/') + 1);
  if (url.empty()) return std::string("it has no url, and the program gave no embed hook.");
  const std::size_t path_end = std::min(url.find('?'), url.size());
  if (!std::string_view(url).substr(0, path_end).ends_with("/embeddings")) url.insert(path_end, "/embeddings");
  Json body = Json::object({{"model", embedder.model}, {"input", text}});
  if (embedder.dimensions) body.set("dimensions", *embedder.dimensions);
  Fetch request{
      .method = "POST", .url = url, .headers = {"Content-Type: application/json"}, .body = body.dump(), .stop = stop};
  if (!embedder.api_key.value.empty()) request.headers.push_back("Authorization: Bearer " + embedder.api_key.value);

  const Deadline deadline = Deadline::in(embedder.timeout, stop);
  std::chrono::milliseconds pause(100);
  for (int retries = 0;; ++retries, pause *= 2) {
    request.timeout = deadline.left();
    const auto reply = fetch(request);
    if (reply) pause = std::max<std::chrono::milliseconds>(pause, reply->retry_after);
    if (retries >= embedder.retries || !is_worth_retrying(reply) || deadline.over() || pause >= deadline.left()) {
      return read_embedding(embedder, reply);
    }
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, stop, pause, [] { return false; });
  }
}

}  // namespace

Result<std::vector<float>> Embeddings::of(const Column& column, const std::string& text, const std::stop_token& stop) {
  std::string key = fmt::format("{}\n{}\n{}", column.embedder, column.dimensions, text);
  if (const std::lock_guard lock(mutex_); const auto* known = recent_.find(key)) return *known;

  const auto failure = [&](const std::string& cause) {
    return Error{.failure = Failure::unavailable,
                 .message = "Search by meaning is unavailable.",
                 .detail = fmt::format("Embedder {}: {}", column.embedder, cause)};
  };
  const Embedder* embedder = find_named(policy_->embedders, column.embedder);
  if (!callback_ && !embedder) return failure("the policy does not declare it, and the program gave no embed hook.");
  const Embedded vector = callback_ ? Embedded(callback_(column.embedder, text)) : ask_endpoint(*embedder, text, stop);
  if (stop.stop_requested()) return Deadline{.stop = stop}.error();
  if (!vector) return failure(vector.error());
  if (vector->size() != column.dimensions) {
    return failure(
        fmt::format("it gave {} dimensions, and column {} has {}.", vector->size(), column.name, column.dimensions));
  }
  if (!std::ranges::all_of(*vector, [](float part) { return std::isfinite(part); }) ||
      std::ranges::all_of(*vector, [](float part) { return part == 0; })) {
    return failure("it gave a vector that is all zeros, or holds something other than finite numbers.");
  }
  const std::lock_guard lock(mutex_);
  return recent_.put(std::move(key), *vector);
}

}  // namespace querygate
