#pragma once

#include "contract/column_words.hpp"

namespace querygate::contract {

/// What an agent is told about a resource and all that its relations reach. Each related resource is listed once.
/// Once the text is long, those in `describable` are only named, since the agent can ask for their own dictionaries.
std::string dictionary(const View& view, const Resource& root, const Offer& describable = {});

/// The resources' own columns with their operators, for the table tool.
std::string table_dictionary(const View& view, const std::vector<const Resource*>& tables);

}  // namespace querygate::contract
