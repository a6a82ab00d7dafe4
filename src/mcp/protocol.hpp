#pragma once

#include "mcp/message.hpp"
#include "querygate/toolset.hpp"

namespace querygate::mcp {

struct Reply {
  /// One JSON-RPC response, without a line break.
  std::string text;
  /// Set when the response is a JSON-RPC error.
  std::optional<RpcCode> code;
  /// Set when a tool refused or failed.
  std::optional<Failure> failure;
  std::size_t row_count = 0;
};

/// Answers a message that needs a reply, in the message's own revision. It keeps no state, and blocks while a tool
/// runs. `announces_changes` says that the transport can tell the client when the tools change.
Reply answer(const Message& message, const Toolset& toolset, const Caller& caller, RunOptions options,
             bool announces_changes = false);

/// The revision that an `initialize` request settles on.
std::string_view negotiate_revision(const Message& initialize);

}  // namespace querygate::mcp
