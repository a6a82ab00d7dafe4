#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "querygate/json.hpp"

// JSON-RPC as MCP uses it: up to 2025-11-25 a session opens with `initialize`; from 2026-07-28 each request stands
// alone and names its revision.
namespace querygate::mcp {

/// Newest first. Revisions are dates, so they compare as text.
inline constexpr std::array<std::string_view, 5> revisions{"2026-07-28", "2025-11-25", "2025-06-18", "2025-03-26",
                                                           "2024-11-05"};
inline constexpr std::string_view first_stateless_revision = "2026-07-28";
inline constexpr std::string_view last_handshake_revision = "2025-11-25";
/// Assumed when a client names none. It is also the only one with batches.
inline constexpr std::string_view assumed_revision = "2025-03-26";
inline constexpr std::size_t max_batch = 32;

enum class RpcCode : std::int16_t {
  parse_error = -32700,
  invalid_request = -32600,
  method_not_found = -32601,
  invalid_params = -32602,
  internal_error = -32603,
  refused = -32000,
  resource_not_found = -32002,
  header_mismatch = -32020,
  unsupported_revision = -32022,
};

struct RpcError {
  RpcCode code = RpcCode::invalid_request;
  std::string message;
  Json data;

  /// The whole response to the request with this id.
  [[nodiscard]] std::string reply_to(const Json& id) const;
};

/// What HTTP repeats from the body, for proxies. It must agree with the body.
struct Headers {
  std::optional<std::string> revision;
  std::optional<std::string> method;
  std::optional<std::string> name;
};

/// What a transport knows beside the message.
struct Context {
  std::string_view session_revision = assumed_revision;
  std::optional<Headers> headers;
  /// The page that shows a result, if this build has one.
  std::string_view view_page;
  /// The client said at the start of the session that it can show such a page.
  bool session_shows_views = false;
};

struct Message {
  /// Null for a notification.
  Json id;
  std::string method;
  Json params;
  /// A tool call's arguments as they were sent, so that the gate judges and audits them as it does any plan.
  std::string arguments;
  std::string_view revision = assumed_revision;
  /// Set when the message breaks the protocol.
  std::optional<RpcError> fault;
  /// Empty unless the client can show it.
  std::string_view view_page;

  [[nodiscard]] bool needs_reply() const { return fault || !id.is_null(); }
  [[nodiscard]] bool is_stateless() const { return revision >= first_stateless_revision; }
  [[nodiscard]] bool is_tool_call() const { return !fault && !id.is_null() && method == "tools/call"; }
  /// The id of the request that this message cancels, or null.
  [[nodiscard]] const Json* cancels() const;
};

/// One line or one body. It always holds a message.
struct Payload {
  std::vector<Message> messages;
  bool is_batch = false;

  static Payload read(std::string_view text, const Context& context);
  /// Empty when there is nothing to send.
  [[nodiscard]] std::string join_replies(std::vector<std::string> replies) const;
};

/// Our own copy of a revision's name, if we speak it.
std::optional<std::string_view> known_revision(std::string_view revision);

}  // namespace querygate::mcp
