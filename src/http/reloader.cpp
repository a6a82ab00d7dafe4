#include "http/reloader.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

namespace querygate {

std::string file_stamp(const std::string& path) {
  struct stat file{};
  if (::stat(path.c_str(), &file) != 0) return {};
  return fmt::format("{} {} {} {}.{}", file.st_dev, file.st_ino, file.st_size, file.st_ctim.tv_sec,
                     file.st_ctim.tv_nsec);
}

Reloader::Reloader(const Site& site, std::shared_ptr<const Deployment> first, std::string stamp, ServerLog& log,
                   Metrics& metrics)
    : site_(&site),
      log_(&log),
      metrics_(&metrics),
      current_(std::move(first)),
      tried_stamp_(stamp),
      seen_stamp_(std::move(stamp)),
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
  // Half a file can be a valid policy that allows too much, so a change must first have come to rest.
  const std::string stamp = file_stamp(site_->policy_file);
  const bool at_rest = stamp == std::exchange(seen_stamp_, stamp);
  if (!forced_.exchange(false) && !(at_rest && (stamp != tried_stamp_ || Clock::now() >= retry_at_))) return;

  const std::shared_ptr<const Deployment> old = current();
  const auto fresh = Deployment::load(*site_, old.get());
  if (file_stamp(site_->policy_file) != stamp) return;
  tried_stamp_ = stamp;
  // A policy is checked against its database. If that was down, the edit is not to blame, and must not be lost.
  const bool passing = !fresh && http_status(fresh.error().failure) >= 503;
  retry_at_ = passing ? Clock::now() + std::chrono::seconds(2) : Clock::time_point::max();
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
