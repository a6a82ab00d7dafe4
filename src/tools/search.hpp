#pragma once

#include "tools/tool.hpp"

// The describe tool's search. It reads only the caller's view, so nothing hidden can change a rank.
namespace querygate::tools {

/// Those on offer that have any of the words, best first.
std::vector<const Resource*> search_resources(const ToolContext& context, std::string_view phrase);

/// Lines for the synonyms in the phrase, and for the notes, terms and examples that fit it best, within a budget.
std::string search_knowledge(const ToolContext& context, std::string_view phrase);

}  // namespace querygate::tools
