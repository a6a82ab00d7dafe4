#include "http/reloader.hpp"

#include <utility>

#include "gate/runtime.hpp"

namespace querygate::http {

Result<FirstLoad> FirstLoad::of(const LaunchOptions& launch) {
  PolicyWatch files(launch.policy_file);
  auto deployment = Deployment::load(launch, nullptr);
  if (!deployment) return deployment.error();
  return FirstLoad{std::move(files), *std::move(deployment)};
}

Reloader::Reloader(const LaunchOptions& launch, FirstLoad first, ServerLog& log, Metrics& metrics)
    : launch_(&launch),
      log_(&log),
      metrics_(&metrics),
      current_(std::move(first.deployment)),
      files_(std::move(first.files)),
      watcher_([this] { watch(); }, PolicyWatch::interval) {}

void Reloader::start() {
  started_ = true;
  watcher_.run_soon();
}

std::shared_ptr<const Deployment> Reloader::current() const {
  const std::scoped_lock lock(mutex_);
  return current_;
}

void Reloader::reload() {
  forced_ = true;
  watcher_.run_soon();
}

void Reloader::watch() {
  if (!started_) return;
  follow_files();
  follow_schema();
  follow_tracing();
}

void Reloader::follow_files() {
  const auto loaded = files_.poll([&] { return Deployment::load(*launch_, current().get()); }, forced_.exchange(false));
  if (!loaded) return;
  const auto& fresh = *loaded;
  // The last user of the old one closes its connections, which must not happen under the lock.
  const std::shared_ptr<const Deployment> old = current();
  if (fresh) {
    const std::scoped_lock lock(mutex_);
    current_ = *fresh;
  }
  metrics_->count_reload(static_cast<bool>(fresh));
  if (fresh) {
    log_->write("policy_reloaded", Json::object({{"fingerprint", (*fresh)->policy().fingerprint}}));
  } else {
    log_->write("reload_failed",
                Json::object({{"cause", fresh.error().describe()}, {"will_retry", files_.will_retry()}}));
  }
}

void Reloader::follow_tracing() {
  const std::shared_ptr<SpanExporter> exporter = current()->pipeline()->runtime().exporter;
  const std::string problem = exporter ? exporter->problem() : "";
  if (std::exchange(loses_spans_, !problem.empty()) || problem.empty()) return;
  log_->write("tracing_failed", Json::object({{"cause", problem}}));
}

void Reloader::follow_schema() {
  Json parts = Json::array();
  for (const Issue& part : current()->toolset.gate().degraded())
    parts.push(Json::object({{"path", part.path}, {"cause", part.message}}));
  if (std::exchange(logged_parts_, parts) == parts) return;
  const bool whole = parts.items().empty();
  log_->write(whole ? "recovered" : "degraded", whole ? Json() : Json::object({{"parts", parts}}));
}

}  // namespace querygate::http
