#pragma once

#include "querygate/answer.hpp"
#include "syntax/parse.hpp"

// A plan in plain words, for a person. It reads only the plan, so it tells nothing of the policy.
namespace querygate::contract {

struct Clause {
  std::string label;
  std::string text;
};

/// The plan must be one that the gate has accepted.
std::vector<Clause> plan_in_words(const syntax::Plan& plan, bool with_limit);
/// A list of `{label, text}`.
Json to_json(const std::vector<Clause>& clauses);

/// A list of `{name, type, unit, isKey}`, as the console's page and the view of a result take it.
Json columns_for_page(const Answer& answer);

}  // namespace querygate::contract
