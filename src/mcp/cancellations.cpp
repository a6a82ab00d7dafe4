#include "mcp/cancellations.hpp"

#include <vector>

namespace querygate::mcp {

Cancellations::Entry::Entry(Cancellations& owner, std::string client, Json id, std::stop_source stop) : owner_(&owner) {
  const std::scoped_lock lock(owner.mutex_);
  call_ = owner.calls_.insert(owner.calls_.end(), {std::move(client), std::move(id), std::move(stop)});
}

Cancellations::Entry::~Entry() {
  const std::scoped_lock lock(owner_->mutex_);
  owner_->calls_.erase(call_);
}

void Cancellations::cancel(std::string_view client, const Json& id) {
  std::vector<std::stop_source> found;
  {
    const std::scoped_lock lock(mutex_);
    for (const Call& call : calls_) {
      if (call.client == client && call.id == id) found.push_back(call.stop);
    }
  }
  if (found.size() == 1) found.front().request_stop();
}

void Cancellations::cancel_all() {
  const std::scoped_lock lock(mutex_);
  for (const Call& call : calls_) call.stop.request_stop();
}

}  // namespace querygate::mcp
