#include "gate/pipeline.hpp"
#include "lower/lower.hpp"
#include "lower/verifier.hpp"
#include "shop.hpp"
#include "sql/fragment.hpp"

namespace querygate {
namespace {

// What docs/architecture.md says that the types guarantee.
static_assert(!std::is_constructible_v<ScopedResource, const Resource&, Expr>);
static_assert(!std::is_default_constructible_v<ScopedResource>);
static_assert(!std::is_constructible_v<BoundPlan, PlanTree> && !std::is_default_constructible_v<BoundPlan>);
static_assert(!std::is_constructible_v<LoweredPlan, PlanTree> && !std::is_constructible_v<LoweredPlan, BoundPlan>);
static_assert(!std::is_constructible_v<syntax::Location, const Json&, syntax::Origin>);
static_assert(!std::is_constructible_v<Sql, std::string> && !std::is_constructible_v<Sql, const char*>);
static_assert(!std::is_constructible_v<Pattern, std::string> && !std::is_constructible_v<Pattern, std::string_view>);
static_assert(!std::is_constructible_v<Identifier, std::string>);

class Lowering : public Shop {
 protected:
  /// Binds a plan that joins two tables, and verifies what `pass` makes of it.
  void verify(const std::function<void(Select&)>& pass) const {
    const Json written = *Json::parse(R"({"version": 1, "caller": {"tenant_id": "integer"}, "resources": {"orders": {
      "scope": {"column": "tenant_id", "operator": "=", "value": {"caller": "tenant_id"}},
      "open": true, "columns": {"id": {}}}}})");
    const auto pipeline =
        Pipeline::open({.root = Json(written).set("source", "sqlite:" + path("shop.db"))}, {}, SchemaFit::whole);
    ASSERT_TRUE(pipeline) << pipeline.error().describe();
    const Json plan = *Json::parse(R"({"resource": "orders", "select": [{"column": "other.id"}], "join": [
      {"resource": "orders", "as": "other", "on": {"column": "other.id", "operator": "=", "right": {"column": "id"}}}]})");
    const Caller caller = tenant(1);
    const auto view = *(*pipeline)->view(caller);
    const Offer offer;
    auto bound = bind_plan(syntax::parse(plan), {(*pipeline)->policy(), *view, offer, Recorder({&caller})});
    ASSERT_TRUE(bound) << bound.error().describe();

    lowering::Work work{(*std::move(bound)).take()};
    const lowering::Verifier verifier(work);
    pass(work.plan.select);
    verifier.check(work.plan, "under test");
  }
};

TEST_F(Lowering, APassMayWrapASelectInAnother) {
  EXPECT_NO_THROW(verify([](Select& select) { select = select_from(std::move(select), 99); }));
}

TEST_F(Lowering, APassMayNotMoveATableFromUnderItsScope) {
  EXPECT_THROW(verify([](Select& select) { std::swap(select.tables[0].table.id, select.tables[1].table.id); }),
               std::logic_error);
}

TEST_F(Lowering, APassMayNotReadATableThatItRemoved) {
  EXPECT_THROW(verify([](Select& select) { select.tables.pop_back(); }), std::logic_error);
}

}  // namespace
}  // namespace querygate
