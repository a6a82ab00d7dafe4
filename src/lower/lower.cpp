#include "lower/lower.hpp"

#include "lower/verifier.hpp"
#include "syntax/tidy.hpp"

namespace querygate {
namespace {

using lowering::Pass;

constexpr auto common_passes = std::to_array<Pass>({
    {"split_groups", lowering::split_groups},
    {"fill_periods", lowering::fill_periods},
    {"break_window_ties", lowering::break_window_ties},
    {"break_order_ties", lowering::break_order_ties},
    {"resume_page", lowering::resume_page},
    {"select_sort_keys", lowering::select_sort_keys},
});

#ifdef QUERYGATE_VERIFY
constexpr bool verifies = true;
#else
constexpr bool verifies = false;
#endif

}  // namespace

LoweredPlan LoweredPlan::outline() const {
  PlanTree tree = *tree_;
  tree.select = {};
  tree.steps.clear();
  tree.paging.reset();
  return LoweredPlan(std::move(tree));
}

Result<LoweredPlan> lower_plan(BoundPlan bound, std::span<const Pass> rewrites) {
  lowering::Work work{std::move(bound).take()};
  const auto verifier = verifies ? std::optional(lowering::Verifier(work)) : std::nullopt;
  for (const std::span<const Pass> passes : {std::span<const Pass>(common_passes), rewrites}) {
    for (const Pass& pass : passes) {
      pass.run(work);
      if (work.refusal) return refused_plan({*std::move(work.refusal)});
      if (verifier) verifier->check(work.plan, pass.name);
    }
  }
  return LoweredPlan(std::move(work.plan));
}

}  // namespace querygate
