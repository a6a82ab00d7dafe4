#include "console/live_policy.hpp"

#include <utility>

namespace querygate::console {

Result<std::unique_ptr<LivePolicy>> LivePolicy::open(const std::string& file) {
  http::PolicyFiles files(file);
  std::string stamp = files.stamp();
  auto gate = Gate::load(file);
  if (!gate) return gate.error();
  return std::make_unique<LivePolicy>(file, std::move(files), std::move(stamp), *std::move(gate));
}

LivePolicy::LivePolicy(std::string file, http::PolicyFiles files, std::string stamp, Gate gate)
    : file_(std::move(file)),
      loaded_{.gate = std::move(gate)},
      files_(std::move(files)),
      tried_stamp_(stamp),
      seen_stamp_(std::move(stamp)),
      watcher_([this] { watch(); }, std::chrono::milliseconds(100)) {}

LoadedPolicy LivePolicy::current() const {
  const std::scoped_lock lock(mutex_);
  return loaded_;
}

void LivePolicy::watch() {
  // An editor may save in several writes, so a change must first have come to rest.
  const std::string stamp = files_.stamp();
  const bool at_rest = stamp == std::exchange(seen_stamp_, stamp);
  if (!at_rest || (stamp == tried_stamp_ && Clock::now() < retry_at_)) return;

  files_.survey();
  auto gate = Gate::load(file_);
  if (files_.stamp() != stamp) return;
  tried_stamp_ = stamp;
  // The cure for a failure may lie where nothing is watched: in the database, or in a file that is yet to be included.
  retry_at_ = gate ? Clock::time_point::max() : Clock::now() + std::chrono::seconds(2);
  const std::scoped_lock lock(mutex_);
  if (gate) {
    loaded_ = {.gate = *std::move(gate), .number = loaded_.number + 1};
  } else {
    loaded_.problem = gate.error();
  }
}

}  // namespace querygate::console
