#include "http/mcp_endpoint.hpp"

#include "http/export_links.hpp"
#include "mcp/protocol.hpp"
#include "value/text.hpp"

namespace querygate::http {
namespace {

/// Ends the id of a session whose client can show a view, since no server remembers the session.
constexpr const char* shows_views_mark = "-ui";

int status_of(const mcp::Message& message, const mcp::Reply& reply) {
  if (message.fault) return 400;
  return message.is_stateless() && reply.code == mcp::RpcCode::method_not_found ? 404 : 200;
}

/// Answers the messages of one POST, one after another.
struct McpPost : std::enable_shared_from_this<McpPost> {
  std::shared_ptr<RequestContext> context;
  Admission* admission = nullptr;
  mcp::Cancellations* cancellations = nullptr;
  Respond done;
  mcp::Payload payload;
  std::size_t next = 0;
  /// These belong to the message that is being answered.
  std::stop_source stop;
  std::optional<std::stop_callback<std::function<void()>>> on_disconnect;
  std::optional<mcp::Cancellations::Entry> entry;
  std::vector<std::string> replies;
  Response whole{.status = 202, .content_type = {}};

  /// Each client of one caller numbers its own requests, and its session id tells them apart.
  [[nodiscard]] std::string client() const {
    return std::string(context->request.header("mcp-session-id")) + '\n' + context->identity();
  }

  void advance() {
    // A notification takes no worker and counts towards no limit, or a caller at its limit could not cancel.
    for (; next < payload.messages.size() && !payload.messages[next].needs_reply(); ++next) {
      if (const Json* id = payload.messages[next].cancels()) cancellations->cancel(client(), *id);
    }
    if (next < payload.messages.size()) {
      submit(payload.messages[next++]);
      return;
    }
    whole.body = payload.join_replies(std::move(replies));
    // A cancelled request gets no response, which over HTTP is a stream with no event.
    if (whole.status != 202) whole.content_type = whole.body.empty() ? "text/event-stream" : "application/json";
    done(std::move(whole));
  }

  void submit(const mcp::Message& message) {
    if (next > 1) stop = {};
    on_disconnect.emplace(context->request.stop.get_token(), [call = stop] { call.request_stop(); });
    const bool is_call = message.is_tool_call();
    if (is_call && !message.is_stateless()) entry.emplace(*cancellations, client(), message.id, stop);
    admission->submit(context, {.tool = is_call ? clip(message.params["name"].text()) : "",
                                .reads = is_call,
                                .work = [this, &message] { return answer(message); },
                                .refusal = [&message](const Error& error) { return refusal(message, error); },
                                .done = [self = shared_from_this()](Response part) { self->take(std::move(part)); }});
  }

  [[nodiscard]] Response answer(const mcp::Message& message) const {
    RunOptions options = context->options;
    options.stop = stop.get_token();
    const Links links(*context);
    options.links = &links;
    mcp::Reply reply = mcp::answer(message, context->deployment->toolset, *context->caller, std::move(options));
    const std::string_view protocol_error = reply.code ? "protocol_error" : "";
    Response response{.status = status_of(message, reply),
                      .body = std::move(reply.text),
                      .error_code = reply.failure ? name(*reply.failure) : protocol_error,
                      .row_count = reply.row_count};
    // Nothing is stored under the session id, so any server behind a balancer accepts it.
    if (message.method == "initialize" && !reply.code)
      response.headers.emplace_back("Mcp-Session-Id",
                                    context->options.request_id + (message.view_page.empty() ? "" : shows_views_mark));
    return response;
  }

  static Response refusal(const mcp::Message& message, const Error& error) {
    Response response = Response::of(error);
    response.body = mcp::RpcError{mcp::RpcCode::refused, error.message, error.to_json()}.reply_to(message.id);
    return response;
  }

  void take(Response part) {
    entry.reset();
    if (!stop.stop_requested()) replies.push_back(std::move(part.body));
    whole.status = payload.is_batch ? 200 : part.status;
    whole.row_count += part.row_count;
    if (!part.error_code.empty()) whole.error_code = part.error_code;
    if (!payload.is_batch) whole.headers = std::move(part.headers);
    advance();
  }
};

}  // namespace

void serve_mcp(const std::shared_ptr<RequestContext>& context, Admission& admission, mcp::Cancellations& cancellations,
               std::string_view view_page, Respond done) {
  const Request& request = context->request;
  const mcp::Context transport{
      .headers = mcp::Headers{request.find_header("mcp-protocol-version"), request.find_header("mcp-method"),
                              request.find_header("mcp-name")},
      .view_page = view_page,
      .session_shows_views = request.header("mcp-session-id").ends_with(shows_views_mark)};
  const auto post = std::make_shared<McpPost>();
  post->context = context;
  post->admission = &admission;
  post->cancellations = &cancellations;
  post->done = std::move(done);
  post->payload = mcp::Payload::read(request.body, transport);
  post->advance();
}

}  // namespace querygate::http
