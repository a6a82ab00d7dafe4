#pragma once

#include "bind/bind.hpp"

namespace querygate::console {

/// What a plan does, as `{label, text}` for each clause, with its row limit and the scope of each resource that it
/// reads.
Json bound_plan_in_words(const syntax::Plan& plan, const BoundPlan& bound, const Caller& caller);

}  // namespace querygate::console
