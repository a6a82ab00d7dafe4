#include <algorithm>

#include "bind/binder.hpp"

namespace querygate {

Result<BoundPlan> bind_plan(const syntax::ParsedPlan& parsed, const BindRequest& request) {
  binding::Binder binder(parsed.root, request);
  const syntax::Plan* plan = binder.accept(parsed.plan);
  return plan ? bind_whole_plan(binder, *plan) : binder.finish({});
}

Result<BoundPlan> bind_for_anyone(const View& view, const Json& plan, bool from_named_tool) {
  const Offer everything;
  return bind_plan(syntax::parse(plan, from_named_tool), {.policy = view.policy(), .view = view, .offer = everything});
}

Result<TermFacts, std::vector<Issue>> check_term(const Policy& policy, const Resource& resource,
                                                 const syntax::PolicyTerm& term) {
  using namespace binding;
  const View view = View::complete(policy);
  const Offer everything;
  const BindRequest request{policy, view, everything};
  Binder binder(term.root, request);
  TermFacts facts;
  binder.facts = &facts;
  binder.source = resource.source;
  binder.engine = &policy.engine_of(resource);
  const syntax::Plan no_plan;
  SelectBuilder builder{no_plan, FromClause(binder.scopes, nullptr, nullptr)};
  const PlanTable& root = builder.from.add({.join = {binder.scopes.visible(resource)}, .resource = &resource});
  const MaybeTerm bound = bind_term({binder, builder, builder.from, &root, Aliases::none, true}, term.term);
  if (bound && !bound->aggregated && std::ranges::any_of(builder.from.tables(), &PlanTable::many)) {
    binder.fail(term.root, "", "invalid_value",
                "A computed column cannot follow a to-many relation. Use a measure or a subplan.");
  }
  if (!bound || binder.mistakes > 0) return binder.issues;
  facts.type = bound->type();
  facts.aggregated = bound->aggregated;
  return facts;
}

}  // namespace querygate
