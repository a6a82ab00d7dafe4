#include "gate/live_pipeline.hpp"

#include <algorithm>

#include "gate/contained.hpp"

namespace querygate {
namespace {

/// The pause after a reading. It is a multiple of the time that the reading took, so a slow catalog is read seldom.
struct Pause {
  int multiple;
  std::chrono::steady_clock::duration least;
  std::chrono::steady_clock::duration most;
};
constexpr Pause pause_as_routine{50, std::chrono::seconds(5), std::chrono::minutes(5)};
constexpr Pause pause_in_doubt{10, std::chrono::seconds(1), std::chrono::seconds(30)};
constexpr std::chrono::milliseconds longest_wait_for_reading{500};

}  // namespace

Result<std::shared_ptr<LivePipeline>> LivePipeline::open(Document document, Hooks hooks, SchemaFit fit) {
  auto first = Pipeline::open(document, hooks, fit);
  if (!first) return first.error();
  return std::make_shared<LivePipeline>(std::move(document), std::move(hooks), *std::move(first));
}

LivePipeline::LivePipeline(Document document, Hooks hooks, std::shared_ptr<const Pipeline> first)
    : document_(std::move(document)), hooks_(std::move(hooks)), fingerprint_(first->policy().fingerprint) {
  adopt(std::move(first));
}

void LivePipeline::adopt(std::shared_ptr<const Pipeline> opened) {
  if (opened->policy().has_tenants()) tenants_ = std::make_shared<Tenants>(document_, opened);
  current_ = std::move(opened);
}

std::shared_ptr<const Pipeline> LivePipeline::current() const {
  const std::scoped_lock lock(mutex_);
  return current_;
}

std::shared_ptr<const Pipeline> LivePipeline::current(const Caller& caller) const {
  std::unique_lock lock(mutex_);
  if (!tenants_) return current_;
  const std::shared_ptr<Tenants> tenants = tenants_;
  lock.unlock();
  return tenants->pipeline(caller);
}

std::vector<Issue> LivePipeline::degraded() const {
  const std::scoped_lock lock(mutex_);
  if (tenants_) return tenants_->degraded();
  std::vector<Issue> parts;
  for (const auto& [path, cause] : current_->policy().closed) parts.push_back(cause);
  return parts;
}

bool LivePipeline::is_due() const {
  const Pause& pause = current_->doubts_schema() ? pause_in_doubt : pause_as_routine;
  return Clock::now() - read_at_ >= std::clamp(last_took_ * pause.multiple, pause.least, pause.most);
}

void LivePipeline::follow() {
  std::unique_lock lock(mutex_);
  if (reading_ || !is_due()) return;
  // If no thread can be had, a later request tries again.
  reading_ = static_cast<bool>(contained([&]() -> Status {
    reader_ = std::jthread([this](const std::stop_token& stop) { read_schema(stop); });
    return Done{};
  }));
  finished_.wait_for(lock, longest_wait_for_reading, [&] { return !reading_; });
}

// After a failure the pipeline stays as it was, and its catalog still differs at the next reading.
void LivePipeline::read_schema(const std::stop_token& stop) {
  const auto started = Clock::now();
  Clock::duration took{};
  static_cast<void>(contained([&]() -> Status {
    const auto old = current();
    const bool changed = old->schema_has_changed(stop);
    took = Clock::now() - started;
    if (!changed || stop.stop_requested()) return Done{};
    auto fresh = Pipeline::open(document_, hooks_, SchemaFit::partial, old.get());
    if (!fresh) return fresh.error();
    const std::scoped_lock lock(mutex_);
    adopt(*std::move(fresh));
    return Done{};
  }));
  const std::scoped_lock lock(mutex_);
  read_at_ = Clock::now();
  last_took_ = took;
  reading_ = false;
  finished_.notify_all();
}

}  // namespace querygate
