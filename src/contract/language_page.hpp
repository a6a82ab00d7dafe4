#pragma once

#include "contract/reach.hpp"

// What an agent is taught of the plan language. Each text covers only what the caller's grants and engines allow.
namespace querygate::contract {

/// Enough for ordinary questions, and short enough for a tool's description.
std::string language_primer(const Abilities& can);
/// The whole language, with only the names of the functions.
std::string language_page(const View& view, const Offer& offer);
/// Each function's parameters and meaning.
std::string function_page(const View& view, const Offer& offer);

}  // namespace querygate::contract
