#pragma once

#include "policy/load.hpp"
#include "policy/view.hpp"
#include "tree/plan.hpp"

namespace querygate {

namespace binding {
class Binder;
}

/// A plan whose names are resolved, whose terms are typed and permitted, and whose tables have their scopes. Only the
/// binder can make one.
class BoundPlan {
 public:
  const PlanTree* operator->() const { return &tree_; }
  [[nodiscard]] PlanTree take() && { return std::move(tree_); }

 private:
  friend class binding::Binder;
  explicit BoundPlan(PlanTree tree) : tree_(std::move(tree)) {}
  PlanTree tree_;
};

struct BindRequest {
  const Policy& policy;
  const View& view;
  const Offer& offer;
  /// Without a caller, only the plan's form is checked.
  Recorder inputs;
  std::size_t max_rows = 1;
  /// Set for an export. It takes the place of a resource's default and highest limit.
  const ExportSettings* exports = nullptr;
};

/// Checks a plan against the view. It needs no connection. Callbacks that throw are the caller's to catch.
Result<BoundPlan> bind_plan(const syntax::ParsedPlan& parsed, const BindRequest& request);

/// Checks a tidy plan for a caller of this view whose attributes are unknown, and who is offered every root.
Result<BoundPlan> bind_for_anyone(const View& view, const Json& plan, bool from_named_tool = false);

/// Checks a computed column or a measure as the policy loads.
Result<TermFacts, std::vector<Issue>> check_term(const Policy& policy, const Resource& resource,
                                                 const syntax::PolicyTerm& term);

}  // namespace querygate
