#include "mcp/message.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "mcp/views.hpp"
#include "value/digest.hpp"
#include "value/json_find.hpp"
#include "value/text.hpp"

namespace querygate::mcp {
namespace {

constexpr std::string_view revision_key = "io.modelcontextprotocol/protocolVersion";
constexpr std::string_view capabilities_key = "io.modelcontextprotocol/clientCapabilities";

std::optional<std::string> decode_header(std::string_view value) {
  constexpr std::string_view opening = "=?base64?";
  if (value.size() < opening.size() + 2 || !value.starts_with(opening) || !value.ends_with("?=")) {
    return std::string(value);
  }
  value = value.substr(opening.size(), value.size() - opening.size() - 2);
  return value.size() % 4 == 0 ? decode_base64(value) : std::nullopt;
}

RpcError mismatch(std::string_view header) {
  return {RpcCode::header_mismatch, fmt::format("The {} header is missing or differs from the body.", header)};
}

RpcError unsupported(std::string_view revision) {
  return {RpcCode::unsupported_revision, "Unsupported protocol version.",
          Json::object({{"supported", Json::list(revisions)}, {"requested", clip(revision)}})};
}

std::optional<RpcError> check_headers(const Message& message, const Headers& headers) {
  const bool required = message.is_stateless() && !message.id.is_null();
  if (headers.method ? *headers.method != message.method : required) return mismatch("Mcp-Method");
  const bool named = message.method == "tools/call" || message.method == "prompts/get";
  if (!named && message.method != "resources/read") return std::nullopt;
  const std::string& name = message.params[named ? "name" : "uri"].text();
  if (headers.name ? decode_header(*headers.name) != name : required) return mismatch("Mcp-Name");
  return std::nullopt;
}

std::optional<RpcError> settle_revision(Message& message, const Context& context) {
  const Json& meta = message.params["_meta"];
  const Json& stated = meta[revision_key];
  std::string_view revision = context.session_revision;
  if (context.headers && context.headers->revision) revision = *context.headers->revision;
  if (stated.is_string()) {
    if (context.headers && context.headers->revision != stated.text()) return mismatch("MCP-Protocol-Version");
    revision = stated.text();
  }
  const auto known = known_revision(revision);
  if (!known) return unsupported(revision);
  message.revision = message.method == "server/discover" ? std::max(*known, first_stateless_revision) : *known;
  if (message.is_stateless() && !message.id.is_null() && !(stated.is_string() && meta[capabilities_key].is_object())) {
    return RpcError{RpcCode::invalid_params,
                    fmt::format("params._meta needs {} and {}.", revision_key, capabilities_key)};
  }
  return context.headers ? check_headers(message, *context.headers) : std::nullopt;
}

Message read_message(const Json& json, const Context& context) {
  Message message{.method = json["method"].text(), .params = json["params"]};
  const Json* id = json.find("id");
  // We send no requests, so a response from the client is ignored.
  if (id && !json.find("method") && (json.find("result") || json.find("error"))) return message;
  if (id && (id->is_string() || id->is_number())) message.id = *id;
  if (json["jsonrpc"] != Json("2.0") || !json["method"].is_string() || (id && message.id.is_null())) {
    message.fault = {RpcCode::invalid_request,
                     R"(Expected an object with "jsonrpc": "2.0", a method, and a string or number as any id.)"};
  } else if (!message.params.is_null() && !message.params.is_object()) {
    message.fault = {RpcCode::invalid_params, "params must be an object."};
  } else {
    message.fault = settle_revision(message, context);
  }
  const Json& stated =
      message.is_stateless() ? message.params["_meta"][capabilities_key] : message.params["capabilities"];
  const bool states_them = message.is_stateless() || message.method == "initialize";
  if (states_them ? can_show_views(stated) : context.session_shows_views) message.view_page = context.view_page;
  const Json& arguments = message.params["arguments"];
  message.arguments = arguments.is_null() ? "{}" : arguments.dump();
  return message;
}

Payload faulty(RpcCode code, std::string message) {
  return {.messages = {Message{.fault = RpcError{code, std::move(message)}}}};
}

Payload read_batch(const Json::Array& items, const Context& context) {
  if (items.empty() || items.size() > max_batch) {
    return faulty(RpcCode::invalid_request, fmt::format("A batch holds 1 to {} messages.", max_batch));
  }
  Payload batch{.is_batch = true};
  for (const Json& item : items) {
    batch.messages.push_back(read_message(item, context));
    const Message& message = batch.messages.back();
    if (!message.fault && message.revision > assumed_revision) {
      return faulty(RpcCode::invalid_request, fmt::format("Protocol version {} has no batches.", message.revision));
    }
  }
  return batch;
}

}  // namespace

std::optional<std::string_view> known_revision(std::string_view revision) {
  const auto* found = std::ranges::find(revisions, revision);
  return found == revisions.end() ? std::nullopt : std::optional(*found);
}

std::string RpcError::reply_to(const Json& id) const {
  Json error = Json::object({{"code", static_cast<int>(code)}, {"message", message}});
  if (!data.is_null()) error.set("data", data);
  return Json::object({{"jsonrpc", "2.0"}, {"id", id}, {"error", error}}).dump();
}

const Json* Message::cancels() const {
  return !needs_reply() && method == "notifications/cancelled" ? params.find("requestId") : nullptr;
}

Payload Payload::read(std::string_view text, const Context& context) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  const auto arguments = find_json_object(text, "/params/arguments");
  std::string envelope(text);
  if (arguments) envelope.replace(static_cast<std::size_t>(arguments->data() - text.data()), arguments->size(), "null");
  const auto json = Json::parse(envelope);
  if (!json) return faulty(RpcCode::parse_error, json.error().message);
  if (json->is_array()) return read_batch(json->items(), context);
  Payload payload;
  payload.messages.push_back(read_message(*json, context));
  if (arguments) payload.messages.back().arguments = *arguments;
  return payload;
}

std::string Payload::join_replies(std::vector<std::string> replies) const {
  if (replies.empty()) return {};
  return is_batch ? "[" + join(replies, ",") + "]" : std::move(replies.front());
}

}  // namespace querygate::mcp
