#pragma once

#include "bind/bind.hpp"
#include "lower/pass.hpp"

namespace querygate {

/// A plan in the shape that its SQL will have. Only `lower_plan` can make one, and the SQL writer takes nothing else.
class LoweredPlan {
 public:
  const PlanTree* operator->() const { return tree_.get(); }
  /// Only what reading the rows needs: it has no select and no steps.
  [[nodiscard]] LoweredPlan outline() const;

 private:
  friend Result<LoweredPlan> lower_plan(BoundPlan bound, std::span<const lowering::Pass> rewrites);
  explicit LoweredPlan(PlanTree tree) : tree_(std::make_shared<const PlanTree>(std::move(tree))) {}
  std::shared_ptr<const PlanTree> tree_;
};

/// Runs the passes that every engine needs, and then the engine's own `rewrites`.
Result<LoweredPlan> lower_plan(BoundPlan bound, std::span<const lowering::Pass> rewrites);

}  // namespace querygate
