#pragma once

#include "contract/reach.hpp"

// Several resources at one look: each once, on one line, with only the grants that differ from its usual ones.
namespace querygate::contract {

/// Every resource on offer, and those that their relations reach. Empty if that is too long for one reply.
std::optional<std::string> whole_overview(const View& view, const Offer& offer);

/// These resources, with the related ones that are not on offer themselves, and then others while the reply is short.
std::string overview_of(const View& view, Roots resources, const Offer& offer);

/// The names of the resources on offer, as many as fit a reply.
std::string outline(const View& view, const Offer& offer);

}  // namespace querygate::contract
