#include "http/reloader.hpp"

#include <utility>

namespace querygate {
namespace {

constexpr std::chrono::seconds pause_between_tries{2};

}  // namespace

Result<FirstLoad> FirstLoad::of(const Site& site) {
  PolicyFiles files(site.policy_file);
  std::string stamp = files.stamp();
  auto deployment = Deployment::load(site, nullptr);
  if (!deployment) return deployment.error();
  return FirstLoad{std::move(files), std::move(stamp), *std::move(deployment)};
}

Reloader::Reloader(const Site& site, FirstLoad first, ServerLog& log, Metrics& metrics)
    : site_(&site),
      log_(&log),
      metrics_(&metrics),
      current_(std::move(first.deployment)),
      files_(std::move(first.files)),
      tried_stamp_(first.stamp),
      seen_stamp_(std::move(first.stamp)),
      watcher_([this] { watch(); }, std::chrono::milliseconds(250)) {}

std::shared_ptr<const Deployment> Reloader::current() const {
  const std::scoped_lock lock(mutex_);
  return current_;
}

void Reloader::reload() {
  forced_ = true;
  watcher_.demand();
}

void Reloader::watch() {
  // The fault may be in a newly included file, which is not watched until it has been read.
  if (!files_.were_readable() && Clock::now() >= survey_at_) {
    files_.survey();
    survey_at_ = Clock::now() + pause_between_tries;
  }
  // Half a file can be a valid policy that allows too much, so a change must first have come to rest.
  const std::string stamp = files_.stamp();
  const bool at_rest = stamp == std::exchange(seen_stamp_, stamp);
  if (!forced_.exchange(false) && !(at_rest && (stamp != tried_stamp_ || Clock::now() >= retry_at_))) return;

  files_.survey();
  if (files_.stamp() != stamp) return;
  const std::shared_ptr<const Deployment> old = current();
  const auto fresh = Deployment::load(*site_, old.get());
  if (files_.stamp() != stamp) return;
  tried_stamp_ = stamp;
  // A policy is checked against its database. If that was down, the edit is not to blame, and must not be lost.
  const bool passing = !fresh && http_status(fresh.error().failure) >= 503;
  retry_at_ = passing ? Clock::now() + pause_between_tries : Clock::time_point::max();
  if (fresh) {
    const std::scoped_lock lock(mutex_);
    current_ = *fresh;
  }
  metrics_->count_reload(static_cast<bool>(fresh));
  if (fresh) {
    log_->write("policy_reloaded", Json::object({{"fingerprint", (*fresh)->policy().fingerprint}}));
  } else {
    log_->write("reload_failed", Json::object({{"cause", fresh.error().describe()}, {"will_retry", passing}}));
  }
}

}  // namespace querygate
