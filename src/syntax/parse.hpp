#pragma once

#include "syntax/path_map.hpp"
#include "syntax/tree.hpp"

// The only ways to make a syntax tree, and so the only places that give a node its origin.
namespace querygate::syntax {

struct ParsedPlan {
  Location root;
  Parsed<Plan> plan;
};

/// `plan` has been through `tidy_plan`, and must outlive the result.
ParsedPlan parse(const Json& plan, bool from_named_tool = false);

/// A computed column or a measure. It keeps its own JSON.
struct PolicyTerm {
  /// In the long form.
  Json json;
  PathMap paths;
  Location root;
  Parsed<Term> term;
};
std::shared_ptr<const PolicyTerm> parse_policy_term(Json term);

}  // namespace querygate::syntax
