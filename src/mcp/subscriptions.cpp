#include "mcp/subscriptions.hpp"

namespace querygate::mcp {
namespace {

constexpr std::size_t max_listeners = 64;
constexpr std::string_view tools_changed = "notifications/tools/list_changed";

Json tagged_with(const Json& id) {
  return Json::object({{"_meta", Json::object({{"io.modelcontextprotocol/subscriptionId", id}})}});
}

std::string notification(std::string_view method, const Json& params) {
  return Json::object({{"jsonrpc", "2.0"}, {"method", method}, {"params", params}}).dump();
}

}  // namespace

bool Subscriptions::is_request(const Message& message) {
  return !message.fault && !message.id.is_null() && message.is_stateless() && message.method == "subscriptions/listen";
}

void Subscriptions::listen(const Message& request) {
  const std::scoped_lock lock(mutex_);
  if (listeners_.size() >= max_listeners) {
    send_(RpcError{RpcCode::refused, "Too many subscriptions. Cancel one."}.reply_to(request.id));
    return;
  }
  const bool wants_tools = request.params["notifications"]["toolsListChanged"].is_true();
  listeners_.push_back({request.id, wants_tools});
  const Json honoured = wants_tools ? Json::object({{"toolsListChanged", true}}) : Json::object();
  send_(
      notification("notifications/subscriptions/acknowledged", tagged_with(request.id).set("notifications", honoured)));
}

void Subscriptions::cancel(const Json& id) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(listeners_, [&](const Listener& listener) { return listener.id == id; });
}

void Subscriptions::note_handshake() {
  const std::scoped_lock lock(mutex_);
  had_handshake_ = true;
}

void Subscriptions::announce_tools() {
  const std::scoped_lock lock(mutex_);
  if (had_handshake_) send_(notification(tools_changed, Json::object()));
  for (const Listener& listener : listeners_) {
    if (listener.wants_tools) send_(notification(tools_changed, tagged_with(listener.id)));
  }
}

void Subscriptions::close() {
  const std::scoped_lock lock(mutex_);
  for (const Listener& listener : listeners_) {
    const Json result = tagged_with(listener.id).set("resultType", "complete");
    send_(Json::object({{"jsonrpc", "2.0"}, {"id", listener.id}, {"result", result}}).dump());
  }
  listeners_.clear();
  had_handshake_ = false;
}

}  // namespace querygate::mcp
