#include "mcp/protocol.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gate/live_pipeline.hpp"
#include "mcp/views.hpp"
#include "tools/tool.hpp"
#include "value/digest.hpp"
#include "value/json_write.hpp"
#include "value/text.hpp"

namespace querygate::mcp {
namespace {

constexpr std::ptrdiff_t tools_per_page = 500;
/// How long a client may keep a list. The policy can change under it, so not long.
constexpr int list_ttl_ms = 60'000;

Json server_info() { return Json::object({{"name", "querygate"}, {"version", version()}}); }

/// Some hosts ask for prompts and resources whatever a server declares, so both are served, as empty lists.
Json capabilities(bool announces_changes) {
  const Json tools = announces_changes ? Json::object({{"listChanged", true}}) : Json::object();
  return Json::object({{"tools", tools}, {"prompts", Json::object()}, {"resources", Json::object()}});
}

Reply failed_reply(const Message& message, const RpcError& error) {
  return {.text = error.reply_to(message.id), .code = error.code};
}

/// Starts a response, up to the place of the result's own members.
std::string open_result(const Message& message, const Json& for_view = {}) {
  static const std::string about_server = R"("io.modelcontextprotocol/serverInfo":)" + server_info().dump();
  std::string text = R"({"jsonrpc":"2.0","id":)";
  message.id.append_to(text);
  text += R"(,"result":{)";
  if (!message.is_stateless() && for_view.is_null()) return text;
  text += message.is_stateless() ? R"("resultType":"complete","_meta":{)" : R"("_meta":{)";
  if (message.is_stateless()) text.append(about_server).append(for_view.is_null() ? "" : ",");
  if (!for_view.is_null()) text += fmt::format(R"("{}":{})", view_data_key, for_view.dump());
  return text += "},";
}

/// In a stateless revision `result` must not be empty, since `open_result` ends with a comma there.
Reply result_reply(const Message& message, const Json& result) {
  return {.text = open_result(message) + result.dump().substr(1) + "}"};
}

Reply cacheable_reply(const Message& message, Json result) {
  if (message.is_stateless()) result.set("ttlMs", list_ttl_ms).set("cacheScope", "private");
  return result_reply(message, result);
}

Reply list_tools(const Message& message, const Toolset& toolset, const Caller& caller) {
  const auto definitions = toolset.definitions(caller, Provider::mcp);
  if (!definitions) return failed_reply(message, {RpcCode::internal_error, definitions.error().message});
  const Json::Array& tools = definitions->items();
  const auto cursor_of = [](const Json& tool) { return Json(base64(tool["name"].text())); };
  auto first = tools.begin();
  if (const Json& cursor = message.params["cursor"]; !cursor.is_null()) {
    first = std::ranges::find(tools, cursor, cursor_of);
    if (first == tools.end()) return failed_reply(message, {RpcCode::invalid_params, "Unknown cursor."});
  }
  const auto last = first + std::min(tools_per_page, tools.end() - first);
  Json result = Json::object();
  Json::Array page(first, last);
  if (!message.view_page.empty()) std::ranges::for_each(page, attach_view);
  result.set("tools", std::move(page));
  if (last != tools.end()) result.set("nextCursor", cursor_of(*last));
  return cacheable_reply(message, std::move(result));
}

Reply call_tool(const Message& message, const Toolset& toolset, const Caller& caller, RunOptions options, Span& span) {
  const Json& tool = message.params["name"];
  if (!tool.is_string()) return failed_reply(message, {RpcCode::invalid_params, "params.name must name a tool."});
  const Json& meta = message.params["_meta"];
  if (const Json& prompt = meta["querygate/prompt"]; prompt.is_string()) options.prompt = prompt.text();
  options.is_shown = !message.view_page.empty();
  const ToolReply reply = toolset.call(tool.text(), message.arguments, caller, options);
  tools::describe_call(span, message.method, tool.text(), reply);
  if (reply.error && reply.error->failure == Failure::unknown_tool) {
    Reply unknown = failed_reply(message, {RpcCode::invalid_params, reply.error->message});
    unknown.failure = Failure::unknown_tool;
    return unknown;
  }

  // The rows are JSON text already, so they are spliced in and never parsed again.
  std::string text = open_result(message, reply.for_view);
  text.reserve((reply.text.size() * 5 / 2) + 256);
  text += R"("content":[{"type":"text","text":)";
  append_json_string(text, reply.text);
  text += "}],";
  if (!reply.error && reply.is_json && message.revision > assumed_revision) {
    text.append(R"("structuredContent":)").append(reply.text).append(",");
  }
  text += reply.error ? R"("isError":true}})" : R"("isError":false}})";
  return {.text = std::move(text),
          .failure = reply.error ? std::optional(reply.error->failure) : std::nullopt,
          .row_count = reply.row_count};
}

/// The answer to `initialize` or `server/discover`, with the policy's notes.
Reply introduce(const Message& message, const Toolset& toolset, const Caller& caller, bool announces_changes) {
  const auto instructions = toolset.instructions(caller);
  if (!instructions) return failed_reply(message, {RpcCode::internal_error, instructions.error().message});
  Json offered = capabilities(announces_changes);
  if (!message.view_page.empty()) offered.set("extensions", view_extension());
  const bool starts_session = message.method == "initialize";
  Json result = starts_session
                    ? Json::object({{"protocolVersion", negotiate_revision(message)},
                                    {"capabilities", offered.set("logging", Json::object())},
                                    {"serverInfo", server_info()}})
                    : Json::object({{"supportedVersions", Json::list(revisions)}, {"capabilities", offered}});
  if (!instructions->empty()) result.set("instructions", trim(*instructions));
  return cacheable_reply(message, std::move(result));
}

std::optional<Reply> answer_session_method(const Message& message) {
  // No log message goes to a client at any level: the causes of failures are for the operator.
  if (message.method == "ping" || message.method == "logging/setLevel") return result_reply(message, Json::object());
  return std::nullopt;
}

std::optional<Reply> answer_for_view(const Message& message) {
  if (message.view_page.empty()) return std::nullopt;
  if (message.method == "resources/list")
    return cacheable_reply(message, Json().set("resources", Json().push(view_resource())));
  if (message.method != "resources/read" || message.params["uri"].text() != view_uri) return std::nullopt;
  return cacheable_reply(message, Json().set("contents", Json().push(view_resource().set("text", message.view_page))));
}

std::optional<Reply> answer_empty_feature(const Message& message) {
  const auto empty = [&](const char* key) { return cacheable_reply(message, Json::object({{key, Json::array()}})); };
  if (message.method == "prompts/list") return empty("prompts");
  if (message.method == "resources/list") return empty("resources");
  if (message.method == "resources/templates/list") return empty("resourceTemplates");
  if (message.method == "prompts/get") return failed_reply(message, {RpcCode::invalid_params, "No such prompt."});
  if (message.method != "resources/read") return std::nullopt;
  return failed_reply(message, {message.is_stateless() ? RpcCode::invalid_params : RpcCode::resource_not_found,
                                "No such resource.", Json::object({{"uri", clip(message.params["uri"].text(), 500)}})});
}

/// Only a method that was understood is named, since any other is the client's own text.
void describe_exchange(Span& span, const Message& message, const Reply& reply) {
  const bool is_understood = !message.fault && reply.code != RpcCode::method_not_found;
  span.set("mcp.method.name", is_understood ? message.method : "_OTHER");
  if (is_understood && !message.is_tool_call()) span.rename(message.method);
  span.set("mcp.protocol.version", message.revision);
  if (message.id.integer()) span.set("jsonrpc.request.id", message.id.text());
  if (reply.failure) span.set("querygate.error", name(*reply.failure));
  const std::string code = reply.code ? std::to_string(static_cast<int>(*reply.code)) : "";
  if (reply.code) span.set("rpc.response.status_code", code);
  if (reply.code || reply.failure) span.fail(reply.code ? code : "tool_error");
}

Reply dispatch(const Message& message, const Toolset& toolset, const Caller& caller, RunOptions options,
               bool announces_changes, Span& span) {
  if (message.fault) return failed_reply(message, *message.fault);
  if (message.method == "tools/call") return call_tool(message, toolset, caller, std::move(options), span);
  if (message.method == "tools/list") return list_tools(message, toolset, caller);
  if (message.method == "server/discover" || (message.method == "initialize" && !message.is_stateless()))
    return introduce(message, toolset, caller, announces_changes);
  auto reply = message.is_stateless() ? std::nullopt : answer_session_method(message);
  if (!reply) reply = answer_for_view(message);
  if (!reply) reply = answer_empty_feature(message);
  if (reply) return *std::move(reply);
  return failed_reply(message, {RpcCode::method_not_found, fmt::format("No method {}.", quote(message.method))});
}

}  // namespace

Reply answer(const Message& message, const Toolset& toolset, const Caller& caller, RunOptions options,
             bool announces_changes) {
  if (std::string trace = checked_traceparent(message.params["_meta"]["traceparent"].text()); !trace.empty())
    options.traceparent = std::move(trace);
  Span span = toolset.gate().live().current()->start_span(options, message.is_tool_call() ? "tools/call" : "mcp",
                                                          Span::Kind::server);
  options.span = &span;
  if (span && options.request_id.empty()) options.request_id = new_request_id();
  if (span) span.set("querygate.request_id", options.request_id);
  Reply reply = dispatch(message, toolset, caller, std::move(options), announces_changes, span);
  if (span) describe_exchange(span, message, reply);
  return reply;
}

std::string_view negotiate_revision(const Message& initialize) {
  const auto wanted = known_revision(initialize.params["protocolVersion"].text());
  return std::min(wanted.value_or(last_handshake_revision), last_handshake_revision);
}

}  // namespace querygate::mcp
