#pragma once

#include "tree/tree.hpp"

namespace querygate::console {

/// What a plan does, as `{label, text}` for each clause, with the scope of each resource that it reads.
/// `plan` is the tidied JSON that `bound` was made from.
Json plan_in_words(const syntax::Plan& plan, const BoundPlan& bound, const Caller& caller);

}  // namespace querygate::console
