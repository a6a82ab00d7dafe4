#pragma once

#include <functional>

#include "contract/plan_words.hpp"
#include "gate/encoded_answer.hpp"
#include "tools/tool.hpp"

namespace querygate::tools {

Error refused_arguments(std::vector<Issue> issues);
/// The call's arguments as an object. No text at all counts as no arguments.
Result<Json> arguments_of(const ToolCall& call);
/// Adds an issue, under `path`, for each key that is not among `keys`.
void check_keys(const Json& object, const std::vector<std::string_view>& keys, const std::string& path,
                std::vector<Issue>& issues);

/// For a name at `key` that the toolset does not offer.
Error unoffered_resource(const ToolContext& context, std::string_view key, const Json& name);

ToolReply failed_reply(Error error);
/// The same, listing the resources on offer where the error is `unknown_resource`.
ToolReply failed_reply(const ToolContext& context, Error error);

struct Hint {
  std::string text;
  /// How many values from the database it shows.
  std::size_t values = 0;
};
/// `result` is the answer as a JSON object that ends in its rows. Text from the database is marked as data.
ToolReply rows_reply(const EncodedAnswer& answer, std::string result, const Hint& hint);

/// See `ToolReply::for_view`.
Json for_view(const Answer& answer, const std::vector<contract::Clause>& words);

/// What to try after a plan gave no rows. It reads only the plan, so it reveals nothing.
std::string hint_for_plan(const Json& plan);

}  // namespace querygate::tools
