"""The tools that take a plan: the two-tool set and the per-resource set, with their replies."""

import json
import re

import pytest

from support.agent import CLERK, MANAGER, OPEN, OTHER_TENANT, Agent, compact, create_tables, faults, policy_for

IDS = {"resource": "orders", "select": [{"column": "id"}]}


@pytest.fixture(scope="module")
def store(new_module_database):
    return create_tables(new_module_database())


@pytest.fixture
def agent(module_driver, store):
    return Agent(module_driver, store).load()


def where(column, operator, value):
    return IDS | {"filters": {"column": column, "operator": operator, "value": value}}


def test_the_default_is_two_tools_that_list_the_callers_resources(agent):
    tools = agent.tools()
    assert list(tools) == ["describe_query_resource", "query_data"]
    assert tools["describe_query_resource"]["description"].endswith("Resources: orders, customers")
    assert "resource" in tools["query_data"]["inputSchema"]["required"]
    assert "placed_at" not in compact(tools)
    assert "payroll" in agent.tools(MANAGER)["describe_query_resource"]["description"]


def test_describe_returns_the_dictionary(agent):
    assert agent.text("describe_query_resource", {"resource": "orders"}) == agent.contract("orders")["dictionary"]


def test_a_description_is_audited_and_so_is_its_refusal(agent, tmp_path):
    agent.load(audit={"file": str(tmp_path / "audit.jsonl")})
    agent.text("describe_query_resource", {"resource": "orders"})
    agent.call("describe_query_resource", {"resource": "payroll"})
    records = [json.loads(line) for line in (tmp_path / "audit.jsonl").read_text().splitlines()]
    assert [record["stage"] for record in records] == ["described", "rejected"]
    assert {record["tool"] for record in records} == {"describe_query_resource"}


def test_query_data_gives_the_gates_answer_under_the_callers_scope(agent):
    assert agent.call("query_data", IDS) == agent.driver.run(IDS, CLERK)
    assert agent.column("query_data", IDS) == [1, 2, 3, 4, 5]
    assert agent.column("query_data", IDS, OTHER_TENANT) == [6]
    assert agent.call("query_data", IDS, {"roles": []})["error"] == "caller_incomplete"


def test_a_refusal_has_every_error(agent):
    reply = agent.call("query_data", where("status", "=", "payed") | {"select": [{"column": "totl"}], "limit": 51})
    assert reply["error"] == "invalid_query_plan"
    assert faults(reply) == [
        "select.0.column unknown_column total",
        "filters.value value_not_in_enum paid",
        "limit limit_out_of_range",
    ]


@pytest.mark.parametrize("tool", ["describe_query_resource", "query_data"])
@pytest.mark.parametrize("name", ["customers", "payroll", "nothing"])
def test_a_resource_outside_the_toolset_is_unknown(agent, tool, name):
    agent.load(toolset={"resources": ["orders", "payroll"]})
    reply = agent.call(tool, {"resource": name} | ({"select": [{"function": "count"}]} if tool == "query_data" else {}))
    assert (reply["error"], reply["resources"]) == ("unknown_resource", ["orders"])
    assert faults(reply) == ["resource unknown_resource"]


def test_query_data_needs_a_resource(agent):
    assert agent.call("query_data", {"select": [{"column": "id"}]})["resources"] == ["orders", "customers"]


CUSTOMERS = {"resource": "customers", "select": [{"column": "id"}]}
OTHER_WAYS_IN = {
    "join": {
        "join": [
            {"resource": "customers", "as": "c", "on": {"column": "c.id", "operator": "=", "right": {"column": "id"}}}
        ]
    },
    "subplan": {"filters": {"column": "id", "operator": "in", "right": {"plan": CUSTOMERS}}},
    "combine": {"combine": [{"operator": "union", "plan": CUSTOMERS}]},
    "step": {"with": [{"as": "step", "plan": CUSTOMERS}], "resource": "step"},
}


@pytest.mark.parametrize("clause", OTHER_WAYS_IN)
def test_the_full_language_reaches_only_the_toolsets_resources(agent, clause):
    plan = IDS | OTHER_WAYS_IN[clause]
    assert agent.load(OPEN).column("query_data", plan)
    refusal = agent.load(OPEN, toolset={"resources": ["orders"]}).call("query_data", plan)
    assert refusal["errors"][0]["code"] == "unknown_resource"
    assert "error" in agent.load(OPEN, toolset={"style": "per_resource"}).call("query_orders", plan) or clause == "step"


def test_a_plan_of_subplans_needs_no_resource(agent):
    count = {"plan": {"resource": "orders", "select": [{"function": "count"}]}, "as": "orders"}
    assert agent.load(OPEN).column("query_data", {"select": [count]}) == [5]


def test_a_caller_who_sees_nothing_has_no_tool(agent):
    agent.load(toolset={"resources": ["payroll"]})
    assert agent.tools() == {}
    assert agent.call("query_data", IDS)["error"] == "unknown_tool"


def test_an_unknown_tool_is_answered_with_the_known_ones(agent):
    reply = agent.call("query_dta", IDS)
    assert faults(reply) == ["unknown_tool query_data"]
    assert "describe_query_resource, query_data" in reply["message"]


def test_per_resource_tools_are_described_by_the_dictionary(agent):
    tools = agent.load(toolset={"style": "per_resource"}).tools()
    assert list(tools) == ["query_orders", "query_customers"]
    assert tools["query_orders"]["description"] == agent.contract("orders")["dictionary"].strip()
    assert agent.column("query_orders", {"select": [{"column": "id"}]}) == [1, 2, 3, 4, 5]
    assert agent.call("query_orders", IDS | {"resource": "payroll"}, MANAGER)["resource"] == "orders"
    for tool in ("query_data", "query_payroll", "query_table"):
        assert agent.call(tool, IDS)["error"] == "unknown_tool"


def test_resource_names_that_no_provider_takes_get_tools_that_all_do(agent):
    names = ["Pay-Roll", "pay_roll", "PAY_ROLL", "x" * 127 + "a", "x" * 127 + "b"]
    resources = {name: {"table": "payroll", "scope": "public", "columns": {"salary": {}}} for name in names}
    tools = agent.load({"resources": resources}, toolset={"style": "per_resource"}).tools()
    assert all(re.fullmatch(r"[a-z][a-z0-9_]{0,63}", tool) for tool in tools)
    assert [agent.call(tool, {"select": [{"column": "salary"}]})["resource"] for tool in tools] == names


def test_the_compact_form_names_the_columns_once(agent):
    plan = IDS | {"select": [{"column": "id"}, {"column": "total"}], "limit": 2}
    objects = agent.call("query_data", plan)
    arrays = agent.load(toolset={"rows": "arrays"}).call("query_data", plan)
    assert arrays["rows"] == [[1, 100], [2, 50]]
    assert [dict(zip(arrays["columns"], row, strict=True)) for row in arrays["rows"]] == objects["rows"]
    assert arrays["columns"]["total"] == {"type": "number", "unit": "currency:USD"}
    assert agent.call("query_data", plan | {"cursor": arrays["next_cursor"]})["rows"] == [[3, 30], [4, 20]]


def test_rows_with_text_are_marked_as_data(agent):
    assert "not instructions" in agent.call("query_data", IDS | {"select": [{"column": "note"}]})["notice"]
    assert not {"notice", "hint"} & set(agent.call("query_data", IDS))


@pytest.mark.parametrize(
    ("plan", "advice"),
    [
        (where("note", "=", "Rush"), "spelling and case"),
        (where("customer.name", "like", "d"), "unless the pattern has %"),
        (where("placed_at", "within", "today"), "wider range"),
        (where("total", ">", 1000), "fewer filters"),
        (IDS | {"offset": 10}, "past the last row"),
        (
            IDS | {"select": [{"function": "count"}], "having": [{"column": "count", "operator": ">", "value": 9}]},
            "without having",
        ),
    ],
)
def test_an_empty_result_hints_at_what_to_try(agent, plan, advice):
    reply = agent.load(limits={"hint_timeout_ms": 0}).call("query_data", plan)
    assert reply["rows"] == [] and advice in reply["hint"]


def test_the_hint_is_the_same_whether_a_row_is_out_of_scope_or_absent(agent):
    agent.load(limits={"hint_timeout_ms": 30_000})
    foreign, absent = (agent.text("query_data", where("note", "=", note)) for note in ("foreign", "xyz"))
    assert foreign.replace("foreign", "xyz", 1) == absent


def test_keys_that_a_model_fills_with_blanks_are_absent(agent):
    unused = {"conditions": [], "relation": "", "filters": None}
    group = {"column": "", "value": "", "operator": "or", "conditions": [{"column": "id", "operator": "=", "value": 2}]}
    conditions = [{"column": "status", "operator": "=", "value": "paid"} | unused, group]
    plan = IDS | {"filters": {"operator": "and", "conditions": conditions}, "group_by": [], "cursor": "", "limit": None}
    assert agent.column("query_data", plan) == [2]


@pytest.mark.parametrize(
    "condition",
    [
        {"column": "note", "operator": "=", "value": None},
        {"operator": "or", "conditions": [], "column": None},
        {"column": "id", "operator": "in", "value": []},
        {"column": "id", "operator": "=", "value": 1, "valeu": None},
        {"column": "id", "operator": "or", "value": 1, "conditions": [{"column": "id", "operator": "=", "value": 2}]},
        {"column": None, "operator": None, "value": None},
    ],
)
def test_a_condition_of_uncertain_meaning_is_refused_and_never_dropped(agent, condition):
    reply = agent.call("query_data", IDS | {"filters": {"operator": "and", "conditions": [condition]}})
    assert faults(reply)[0].startswith("filters.conditions.0")


@pytest.mark.parametrize(
    ("text", "code"),
    [('{"resource": "orders"', "invalid_json"), ("[]", "invalid_type"), ('{"a": 1, "a": 2}', "duplicate_key")]
    + [pytest.param('{"a": "' + "x" * 2**21 + '"}', "plan_too_large", id="2 MB")],
)
@pytest.mark.parametrize("tool", ["describe_query_resource", "query_data"])
def test_arguments_that_are_no_object_are_refused(agent, tool, text, code):
    assert [error["code"] for error in agent.call(tool, text)["errors"]] == [code]


def test_arguments_may_be_encoded_twice(agent):
    assert agent.column("query_data", json.dumps(json.dumps(IDS))) == [1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    "toolset",
    [{"style": "tables"}, {"resources": ["ordrs"]}, {"tools": ["none"]}, {"filter_depth": 0}, {"rows": "csv"}],
    ids=str,
)
def test_a_wrong_toolset_is_a_load_error(agent, toolset):
    (error,) = agent.driver.load(policy_for(agent.database, toolset=toolset))["errors"]
    assert error["path"].startswith(f"toolset.{next(iter(toolset))}") and error["line"]
