#pragma once

#include "tools/reply.hpp"

namespace querygate::tools {

/// What the audit file calls the tool of a hint's look-ups.
inline constexpr std::string_view value_hint_name = "value_hint";

/// For an answer that is empty, or only zero counts and nulls: the condition that matches no row, and what the column
/// does hold. If there is no such condition, or the look-up fails or is slow, an empty answer gets general advice.
Hint hint_for_answer(const ToolContext& context, const ToolCall& call, const Offer& offer, const Answer& answer,
                     const std::function<Json()>& tidy_plan);

}  // namespace querygate::tools
