#pragma once

#include <string_view>

namespace querygate {

/// How likely it is that someone who wrote `sought` meant `value`: from 1 for the same words, down to 0 for nothing
/// alike. It forgives case, accents, punctuation, small typos, missing words and initials.
double likeness(std::string_view sought, std::string_view value);

}  // namespace querygate
