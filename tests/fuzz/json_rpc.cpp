// One line or body of MCP, answered by a toolset of each style.
#include <map>

#include "mcp/protocol.hpp"
#include "value/text.hpp"
#include "world.hpp"

namespace querygate::fuzz {
namespace {

const Toolset& toolset_of(const World& world, std::size_t variant) {
  static std::map<std::pair<const World*, ToolStyle>, Toolset> toolsets;
  const auto style = static_cast<ToolStyle>(variant % 3);
  if (!toolsets.contains({&world, style}))
    toolsets.emplace(std::pair(&world, style), *Toolset::create(world.gate, {.style = style}));
  return toolsets.at({&world, style});
}

/// A message with a member `headers` comes over HTTP, with those.
mcp::Context context_of(std::string_view text, std::size_t variant) {
  mcp::Context context{.session_revision = mcp::revisions.at(variant / 3 % mcp::revisions.size())};
  const auto json = Json::parse(text);
  if (!json || !json->find("headers")) return context;
  const auto header = [&](std::string_view name) {
    const Json& value = (*json)["headers"][name];
    return value.is_null() ? std::nullopt : std::optional(value.text());
  };
  context.headers = {header("revision"), header("method"), header("name")};
  return context;
}

}  // namespace

void fuzz_json_rpc(const Input& input) {
  const World& world = World::at(input.world);
  const mcp::Payload payload = mcp::Payload::read(input.text, context_of(input.text, input.variant));
  require(!payload.messages.empty(), "a delivery holds a message");
  for (const mcp::Message& message : payload.messages) {
    if (!message.needs_reply()) continue;
    const mcp::Reply reply = mcp::answer(message, toolset_of(world, input.variant), world.caller, run_options());
    const auto json = Json::parse(reply.text);
    require(json && !contains(reply.text, "\n"), "a reply is one line of JSON", reply.text);
    require((*json)["id"] == message.id, "a reply has its request's id", reply.text);
    require(!json->find("result") != !json->find("error"), "a reply has a result or an error", reply.text);
    require(reply.failure != Failure::unavailable && reply.code != mcp::RpcCode::internal_error,
            "no message makes a tool fail", reply.text);
  }
}

}  // namespace querygate::fuzz
