#pragma once

#include "contract/reach.hpp"

namespace querygate {
struct Function;
}

namespace querygate::contract {

/// The first row of each function that a plan can name and one of the engines can compute.
std::vector<const Function*> functions_on(const std::vector<const Capabilities*>& engines);

/// `lenient` also admits what `tidy_plan` mends: blanks for absent keys, and lists and objects sent as JSON text.
enum class Spellings : std::uint8_t { canonical, lenient };

/// The whole language as a recursive schema with `$defs`. It names no resource and no column.
Json grammar_schema(const Abilities& can, Spellings spellings);

}  // namespace querygate::contract
