#pragma once

#include "policy/load.hpp"
#include "policy/view.hpp"
#include "tree/tree.hpp"

namespace querygate {

/// Where a cursor resumes.
struct Page {
  std::int64_t position = 0;
  /// The sort keys of the last row delivered, if the cursor holds them.
  Json::Array keys;
  /// The first page's clock. It serves the plan's windows, never a scope's.
  std::optional<Instant> clock;
};

struct BindRequest {
  const Policy& policy;
  const View& view;
  /// Null checks the plan's form alone.
  const Caller* caller;
  const Offer& offer;
  Instant now;
  std::size_t max_rows = 1;
  std::optional<Page> page;
};

/// Checks a plan against the view. It needs no connection. Callbacks that throw are the caller's to catch.
Result<BoundPlan> bind_plan(const syntax::ParsedPlan& parsed, const BindRequest& request);

/// Checks a computed column or a measure as the policy loads.
Result<TermFacts, std::vector<Issue>> check_term(const Policy& policy, const Resource& resource,
                                                 const syntax::PolicyTerm& term);

}  // namespace querygate
