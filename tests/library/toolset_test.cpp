#include "gate/pipeline.hpp"
#include "shop.hpp"

namespace querygate {
namespace {

using Toolsets = Shop;

Names tool_names(const Toolset& toolset, const Caller& caller) {
  const Json definitions = *toolset.definitions(caller);
  Names names;
  for (const Json& tool : definitions.items()) names.push_back(tool["name"].text());
  return names;
}

TEST_F(Toolsets, SeveralShareOneGateAndKeepTheirBounds) {
  Names audited;
  const Json stored = Json::object({{"description", "The caller's orders."}, {"plan", *Json::parse(order_ids)}});
  const Gate gate =
      open(policy().tool("my_orders", stored), {.observe = [&](const Event& event) { audited.push_back(event.tool); }});
  const Caller caller = tenant(2);

  const Toolset analyst(gate);
  const auto kiosk = Toolset::create(gate, {.style = ToolStyle::none});
  const auto tagger =
      Toolset::create(gate, {.style = ToolStyle::per_resource, .resources = Names{"tags"}, .tools = Names{}});
  const Json definitions = *analyst.definitions(caller, Provider::anthropic);
  const ToolReply reply = kiosk->call("my_orders", "{}", caller);

  EXPECT_TRUE(definitions.items()[0]["input_schema"].is_object());
  EXPECT_EQ((*Json::parse(reply.text))["rows"].dump(), R"([{"id":3}])");
  EXPECT_EQ(tool_names(analyst, caller), (Names{"describe_query_resource", "query_data", "my_orders"}));
  EXPECT_EQ(tool_names(*kiosk, caller), Names{"my_orders"});
  EXPECT_EQ(tool_names(*tagger, caller), Names{"query_tags"});
  EXPECT_EQ(kiosk->call("query_data", order_ids, caller).error->failure, Failure::unknown_tool);
  EXPECT_EQ(tagger->call("my_orders", "{}", caller).error->failure, Failure::unknown_tool);
  // The tool's own resource replaces the one sent, and tags list no id.
  EXPECT_EQ(tagger->call("query_tags", order_ids, caller).error->issues[0].code, "unknown_column");
  EXPECT_EQ(audited, (Names{"my_orders", "query_data", "my_orders", "query_tags"}));
}

TEST_F(Toolsets, ACallFindsTheResourceThatTheListNamedItsToolFor) {
  const std::string long_name(70, 'x');
  const Names alike{"a", "a-b", "a_b", "A_B", "a_b_c", "é", "éa", long_name, long_name + 'y', std::string(58, 'x')};
  PolicyBuilder builder = policy();
  for (const std::string& name : alike)
    builder.resource(name, ResourceBuilder().set("table", "tags").scope(rule::everyone()).column("id"));
  const Gate gate = open(builder);
  // Without its rivals on offer, `a-b` has the tool that is otherwise `a_b`'s.
  for (const Names& offer : {alike, Names{"a-b", long_name + 'y'}}) {
    const Toolset toolset = *Toolset::create(gate, {.style = ToolStyle::per_resource, .resources = offer});
    Names reached;
    for (const std::string& tool : tool_names(toolset, tenant(1))) {
      reached.push_back((*Json::parse(toolset.call(tool, order_ids, tenant(1)).text))["resource"].text());
      EXPECT_EQ(toolset.call(tool + '0', order_ids, tenant(1)).error->failure, Failure::unknown_tool);
    }
    EXPECT_EQ(reached, offer);
    for (const char* tool : {"", "query_", "query_orders"})
      EXPECT_EQ(toolset.call(tool, order_ids, tenant(1)).error->failure, Failure::unknown_tool);
  }
}

TEST_F(Toolsets, OptionsMustFitThePolicy) {
  const auto toolset = Toolset::create(open(policy()), {.resources = Names{"order"}, .tools = Names{"absent"}});
  ASSERT_FALSE(toolset);
  ASSERT_EQ(toolset.error().issues.size(), 2U);
  EXPECT_EQ(toolset.error().issues[0].did_you_mean, "orders");
}

TEST_F(Toolsets, EachViewRemembersWhetherANamedToolBinds) {
  const Json plan = *Json::parse(R"({"resource": "orders", "select": [{"column": "note"}]})");
  const auto for_first_tenant = [](const Caller& caller) { return caller["tenant_id"] == Json(1); };
  const Toolset toolset(open(policy(orders().column("note", ColumnBuilder().visible_when(for_first_tenant)))
                                 .tool("notes", Json::object({{"description", "The notes."}, {"plan", plan}}))));
  const auto pipeline = toolset.gate().pipeline();
  for (const int id : {1, 2, 1, 2}) {
    EXPECT_EQ(toolset.call("notes", "{}", tenant(id)).error.has_value(), id == 2);
    const auto view = *pipeline->view(tenant(id));
    EXPECT_EQ(view->can_use(*view->tools().at(0), []() -> bool { throw std::logic_error("bound again"); }), id == 1);
  }
}

TEST_F(Toolsets, OneKeepsItsGateAlive) {
  const Toolset toolset(open(policy()));
  EXPECT_EQ(toolset.call("query_data", order_ids, tenant(1), {.max_rows = 1}).row_count, 1U);
}

TEST_F(Toolsets, AnEmbeddingCallbackStandsInForAnEndpoint) {
  execute("shop.db",
          "ALTER TABLE orders ADD embedding TEXT; UPDATE orders SET embedding = iif(id = 1, '[1, 0]', '[0, 1]')");
  const auto embed = [](std::string_view, std::string_view text) {
    return text == "north" ? std::vector<float>{0, 1} : std::vector<float>{1, 0, 0};
  };
  const auto resource = orders().column("embedding", ColumnBuilder().type("vector").set("dimensions", 2));
  const Gate gate =
      open(policy(resource).set("embedders", Json::object({{"default", Json::object()}})), {.embed = embed});
  const auto search = [&](const char* text) {
    const Json similar = Json::object({{"column", "embedding"}, {"text", text}});
    return outcome(gate.run(Json::parse(order_ids)->set("similar", similar).dump(), tenant(1)));
  };
  EXPECT_EQ(search("north"), "[[2,1],[1,0]]");
  EXPECT_EQ(search("three dimensions"), "unavailable");
}

}  // namespace
}  // namespace querygate
