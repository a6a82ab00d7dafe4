#include "trace/exporter.hpp"

#include <fmt/core.h>

#include <utility>

#include "net/fetch.hpp"

namespace querygate {
namespace {

constexpr std::size_t spans_per_batch = 512;
constexpr std::size_t most_waiting_spans = 4096;
constexpr std::chrono::seconds pause_between_batches{1};
constexpr std::chrono::seconds time_to_post{2};

}  // namespace

Json otlp_attribute(std::string_view key, const Json& value) {
  return Json::object(
      {{"key", key}, {"value", Json::object({{value.is_number() ? "intValue" : "stringValue", value.text()}})}});
}

SpanExporter::SpanExporter(TracingSettings settings)
    : settings_(std::move(settings)), sender_([this](const std::stop_token& stop) { run(stop); }) {}

void SpanExporter::submit(Json span) {
  const std::scoped_lock lock(mutex_);
  if (waiting_.size() < most_waiting_spans) waiting_.push_back(std::move(span));
  if (waiting_.size() == spans_per_batch) filled_.notify_one();
}

std::string SpanExporter::problem() const {
  const std::scoped_lock lock(mutex_);
  return problem_;
}

void SpanExporter::run(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  for (bool is_last = false; !is_last;) {
    filled_.wait_for(lock, stop, pause_between_batches, [&] { return waiting_.size() >= spans_per_batch; });
    is_last = stop.stop_requested();
    if (waiting_.empty()) continue;
    Json::Array batch = std::exchange(waiting_, {});
    lock.unlock();
    std::string problem = post(std::move(batch));
    lock.lock();
    problem_ = std::move(problem);
  }
}

std::string SpanExporter::post(Json::Array spans) const {
  Json of_scope = Json::object({{"scope", Json::object({{"name", "querygate"}, {"version", QUERYGATE_VERSION}})}});
  of_scope.set("spans", std::move(spans));
  const Json service = Json::array({otlp_attribute("service.name", settings_.service_name)});
  Fetch request{.method = "POST",
                .url = settings_.url,
                .headers = settings_.headers,
                .body = fmt::format(R"({{"resourceSpans":[{{"resource":{{"attributes":{}}},"scopeSpans":[{}]}}]}})",
                                    service.dump(), of_scope.dump()),
                .timeout = time_to_post,
                .max_bytes = std::size_t{1} << 16U};
  request.headers.emplace_back("Content-Type: application/json");
  const auto reply = fetch(request);
  if (!reply) return reply.error();
  return reply->status / 100 == 2 ? "" : fmt::format("The collector answered with the status {}.", reply->status);
}

}  // namespace querygate
