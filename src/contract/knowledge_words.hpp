#pragma once

#include "policy/view.hpp"

// The policy's notes, terms and examples as an agent reads them.
namespace querygate::contract {

/// One line, with its line break.
std::string knowledge_line(const Knowledge& item);

/// The notes at the top of the policy that this caller gets, or those on one resource. Past a budget, it says that
/// search finds the rest.
std::string notes_text(const View& view, const Resource* resource = nullptr);

/// Whether the caller gets an item through these resources.
bool is_on_offer(const View& view, const Offer& offer, const Knowledge& item);

/// The terms and the examples. Each kind is given whole if it is short, and is otherwise left to search.
std::string terms_and_examples(const View& view, const Offer& offer);

}  // namespace querygate::contract
