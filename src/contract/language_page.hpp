#pragma once

#include "policy/view.hpp"

namespace querygate::contract {

/// The plan language with worked examples, leaving out what the caller's grants or engines do not allow.
std::string language_page(const View& view, const Offer& offer = {});

}  // namespace querygate::contract
