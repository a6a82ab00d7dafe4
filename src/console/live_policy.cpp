#include "console/live_policy.hpp"

#include <utility>
#include "gate/pipeline.hpp"

namespace querygate::console {

Result<std::unique_ptr<LivePolicy>> LivePolicy::open(const std::string& file) {
  // A change in the database can mend a load that failed.
  http::PolicyWatch files(file, http::PolicyWatch::Retry::always);
  auto gate = Gate::load(file, {}, SchemaFit::partial);
  if (!gate) return gate.error();
  return std::make_unique<LivePolicy>(std::move(files), *std::move(gate));
}

LivePolicy::LivePolicy(http::PolicyWatch files, Gate gate)
    : loaded_{.gate = std::move(gate)},
      fitted_(loaded_.gate.pipeline()->shared_policy()),
      files_(std::move(files)),
      watcher_([this] { watch(); }, std::chrono::milliseconds(100)) {}

LoadedPolicy LivePolicy::current() const {
  const std::scoped_lock lock(mutex_);
  return loaded_;
}

void LivePolicy::watch() {
  const auto gate = files_.poll([&] { return Gate::load(file(), {}, SchemaFit::partial); });
  // A change of the schema makes a new edition too.
  const auto fitted = (gate && *gate ? **gate : current().gate).pipeline()->shared_policy();
  const std::scoped_lock lock(mutex_);
  if (std::exchange(fitted_, fitted) != fitted && !gate) ++loaded_.number;
  if (!gate) return;
  if (*gate) {
    loaded_ = {.gate = **gate, .number = loaded_.number + 1};
  } else {
    loaded_.problem = gate->error();
  }
}

}  // namespace querygate::console
