#pragma once

#include "policy/view.hpp"

// Which of the policy's notes, terms and examples a caller gets. An example needs a plan that binds in its view.
namespace querygate {

/// Checks a tidy plan as the policy loads. It passes if some caller could send it.
std::vector<Issue> check_example(const Policy& policy, const Json& plan);

bool is_known(const View& view, const Offer& offer, const Knowledge& item);

/// The column that a word is a synonym of, or that the glossary gives for it. Null if there is none.
const Column* column_meant_by(const View& view, const Resource& resource, std::string_view word);

/// The column's value that a word is a synonym of. Null if there is none.
const Json* value_meant_by(const View& view, const Column& column, std::string_view word);

}  // namespace querygate
