#include <fstream>

#include "shop.hpp"

namespace querygate {
namespace {

using Builder = Shop;

constexpr std::string_view tag_names = R"({"resource": "orders", "select": [{"column": "tags.name"}],
  "filters": {"column": "tags.name", "operator": "is_not_null"}, "sort": [{"column": "tags.name"}]})";

RelationBuilder to_tags() {
  return RelationBuilder("labels").many().via("order_tags", Json::object({{"id", "order_id"}}),
                                              Json::object({{"tag_id", "id"}}));
}

PolicyBuilder with_labels(PolicyBuilder policy) {
  const auto link = ResourceBuilder()
                        .root(false)
                        .scope(rule::through("order"))
                        .relation("order", RelationBuilder("orders").match("order_id", "id"));
  return policy.resource("order_tags", link)
      .resource("labels", ResourceBuilder().table("tags").root(false).scope(rule::everyone()).open().column("name"));
}

TEST_F(Builder, MakesThePolicyThatAFileMakes) {
  const auto resource =
      ResourceBuilder()
          .description("Orders.")
          .key({"id"})
          .default_limit(5)
          .max_limit(10)
          .scope(own_tenant())
          .column("id", ColumnBuilder().as("number").unit("ticket").sortable().computable().aggregatable({"max"}))
          .column("placed", ColumnBuilder().selectable(false).filterable({"between"}).groupable_by({"month"}))
          .column("note", ColumnBuilder().one_of({"first", "second"}).groupable())
          .column("deleted_at", ColumnBuilder().redact().visible_when(rule::caller_is("id", "=", "u1")));
  const Gate built = open(PolicyBuilder()
                              .source("sqlite:" + path("shop.db"))
                              .timezone("Asia/Tokyo")
                              .caller("tenant_id", "integer")
                              .limit("max_rows", 50)
                              .resource("orders", resource));
  std::ofstream(path("policy.yaml")) << "version: 1\nsource: sqlite:" << path("shop.db") << R"(
timezone: Asia/Tokyo
caller: {tenant_id: integer}
limits: {max_rows: 50}
resources:
  orders:
    description: Orders.
    key: [id]
    default_limit: 5
    max_limit: 10
    scope: {column: tenant_id, operator: "=", value: {caller: tenant_id}}
    columns:
      id: {as: number, unit: ticket, sortable: true, computable: true, aggregatable: [max]}
      placed: {selectable: false, filterable: [between], groupable_by: [month]}
      note: {enum: [first, second], groupable: true}
      deleted_at: {redact: true, visible_when: {caller: id, operator: "=", value: u1}}
)";
  const auto loaded = Gate::load(path("policy.yaml"));
  ASSERT_TRUE(loaded) << loaded.error().describe();
  EXPECT_EQ(built.fingerprint(), loaded->fingerprint());
  EXPECT_EQ(built.contract("orders", tenant(1))->dictionary, loaded->contract("orders", tenant(1))->dictionary);
  EXPECT_NE(built.contract("orders", tenant(1))->fingerprint, built.contract("orders", tenant(2))->fingerprint);
}

TEST_F(Builder, GivesEachCallerItsVariant) {
  const auto is_third = [](const Caller& caller) { return caller.id() == "u3"; };
  const auto note = ColumnBuilder()
                        .variant(rule::caller_is("id", "=", "u1"), ColumnBuilder().open())
                        .variant(is_third, ColumnBuilder().filterable({"="}).filter_values({"first"}))
                        .variant(ColumnBuilder().mask("last_4"));
  const Gate gate = open(policy(ResourceBuilder().scope(rule::where("id", "=", 1)).column("id").column("note", note)));
  constexpr std::string_view notes = R"({"resource": "orders", "select": [{"column": "note"}]})";
  const auto with_note = [&](const std::string& text) {
    const Json plan = Json::parse(R"({"resource": "orders", "select": [{"column": "id"}]})")
                          ->set("filters", rule::where("note", "=", text));
    return outcome(gate.run(plan.dump(), tenant(3)));
  };
  // Twice, so that the second round meets the views of the first.
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(outcome(gate.run(notes, tenant(1))), R"([["first"]])");
    EXPECT_EQ(outcome(gate.run(notes, tenant(2))), R"([["****irst"]])");
    EXPECT_EQ(outcome(gate.run(notes, tenant(3))), "column_not_selectable");
    EXPECT_EQ(outcome(gate.run(notes, Caller())), "unknown_column");
  }
  EXPECT_EQ(with_note("first"), "[[1]]");
  EXPECT_EQ(with_note("second"), "value_not_allowed");
}

TEST_F(Builder, ReportsEveryMistakeAtOnce) {
  const auto gate = Gate::open(policy(ResourceBuilder().column("nte").column("id").column("id")));
  ASSERT_FALSE(gate);
  EXPECT_EQ(gate.error().failure, Failure::invalid_policy);
  const std::string account = gate.error().describe();
  for (const char* part : {R"(Did you mean "note"?)", "resources.orders.columns.id", "resources.orders.scope"})
    EXPECT_NE(account.find(part), std::string::npos) << account;
}

TEST_F(Builder, HasEveryFormOfScope) {
  const auto ids_under = [&](const Json& scope) {
    const Gate gate = open(with_labels(policy(orders().scope(scope).relation("tags", to_tags()))));
    return outcome(gate.run(order_ids, tenant(1).set("roles", Json::array({"admin"}))));
  };
  const Json first = rule::where("note", "=", "first");
  EXPECT_EQ(ids_under(rule::everyone()), "[[1],[2],[3]]");
  EXPECT_EQ(ids_under(rule::nobody()), "[]");
  EXPECT_EQ(ids_under(rule::all_of({own_tenant(), first})), "[[1]]");
  EXPECT_EQ(ids_under(rule::any_of({first, rule::caller_is("roles", "contains", "admin")})), "[[1],[2],[3]]");
  EXPECT_EQ(ids_under(rule::none_of({first, rule::where("id", "=", 3)})), "[[2]]");
  EXPECT_EQ(ids_under(rule::related("tags", "none")), "[[2]]");
  EXPECT_EQ(ids_under(rule::related("tags", "any", rule::where("name", "=", "rush"))), "[[1],[3]]");
}

TEST_F(Builder, AScopeCallbackRunsOnEveryRequest) {
  std::string note = "first";
  const Gate gate = open(policy(orders().scope([&](const Caller&) { return rule::where("note", "=", note); })));
  EXPECT_EQ(outcome(gate.run(order_ids, tenant(1))), "[[1]]");
  note = "third";
  EXPECT_EQ(outcome(gate.run(order_ids, tenant(1))), "[[3]]");
  note = "x' OR '1' = '1";
  EXPECT_EQ(outcome(gate.run(order_ids, tenant(1))), "[]");
}

Json second_order(const Caller& /*caller*/) { return rule::where("id", "=", 2); }
bool has_id(const Caller& caller) { return !caller.id().empty(); }

TEST_F(Builder, APlainFunctionIsACallback) {
  const Gate gate = open(policy(orders().scope(second_order).visible_when(has_id)));
  EXPECT_EQ(outcome(gate.run(order_ids, tenant(1))), "[[2]]");
  EXPECT_EQ(outcome(gate.run(order_ids, Caller())), "unknown_resource");
}

TEST_F(Builder, ARelationTakesAScopeCallback) {
  const auto wanted = [](const Caller& caller) { return rule::where("name", "like", caller["tag"]); };
  const Gate gate = open(with_labels(policy(orders().relation("tags", to_tags().scope(wanted)))));
  EXPECT_EQ(outcome(gate.run(tag_names, tenant(1).set("tag", "%"))), R"([["gift"],["rush"]])");
  EXPECT_EQ(outcome(gate.run(tag_names, tenant(1).set("tag", "g%"))), R"([["gift"]])");
  EXPECT_EQ(outcome(gate.run(tag_names, tenant(2).set("tag", "g%"))), "[]");
}

TEST_F(Builder, ABrokenScopeCallbackGivesNoRows) {
  const std::vector<ScopeCallback> broken{
      [](const Caller&) -> Json { throw std::runtime_error("private cause"); },
      [](const Caller&) -> Json { throw 7; },
      [](const Caller&) { return Json(); },
      [](const Caller&) { return Json(true); },
      [](const Caller&) { return Json::object(); },
      [](const Caller&) { return rule::where("private_column", "=", 1); },
      [](const Caller& caller) { return rule::where("tenant_id", "=", caller["absent"]); }};
  for (const ScopeCallback& callback : broken) {
    const auto answer = open(policy(orders().scope(callback))).run(order_ids, tenant(1));
    ASSERT_EQ(outcome(answer), "unavailable");
    EXPECT_EQ(answer.error().to_json().dump().find("private"), std::string::npos);
    EXPECT_FALSE(answer.error().detail.empty());
  }
}

TEST_F(Builder, AVisibilityCallbackRunsOnEveryRequest) {
  bool shown = true;
  const auto note = ColumnBuilder().visible_when([&](const Caller&) { return shown; });
  const Gate gate = open(policy(orders().column("note", note)));
  constexpr std::string_view notes = R"({"resource": "orders", "select": [{"column": "note"}]})";
  EXPECT_EQ(outcome(gate.run(notes, tenant(2))), R"([["third"]])");

  shown = false;
  const Gate without = open(policy());
  EXPECT_EQ(gate.run(notes, tenant(2)).error().to_json(), without.run(notes, tenant(2)).error().to_json());
  EXPECT_EQ(gate.contract("orders", tenant(2))->dictionary, without.contract("orders", tenant(2))->dictionary);
}

TEST_F(Builder, AVisibilityCallbackThatThrowsShowsNothing) {
  const Gate gate =
      open(policy(orders().visible_when([](const Caller&) -> bool { throw std::runtime_error("down"); })));
  EXPECT_EQ(outcome(gate.run(order_ids, tenant(1))), "unavailable");
  EXPECT_FALSE(gate.explain(order_ids, tenant(1)));
  EXPECT_FALSE(gate.resources(tenant(1)));
  EXPECT_FALSE(gate.contract("orders", tenant(1)));
  EXPECT_FALSE(Toolset(gate).definitions(tenant(1)));
  EXPECT_TRUE(Toolset(gate).call("query_data", order_ids, tenant(1)).error);
}

}  // namespace
}  // namespace querygate
