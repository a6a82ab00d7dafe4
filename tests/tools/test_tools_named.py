"""Named tools: stored plans with typed parameters."""

import pytest

from support.agent import MANAGER, OPEN, OTHER_TENANT, Agent, compact, create_tables, faults, policy_for
from support.cases import read_yaml

TOOLS = read_yaml("""
find_orders:
  description: Finds orders.
  parameters:
    status: {type: string, enum: [open, paid], required: false, description: Where the order stands}
    ids: {type: [integer], required: false}
    since: {type: date, required: false}
    period: {type: window, required: false}
    above: {type: number, min: 0, max: 150.5, required: false}
    gift: {type: boolean, required: false}
    count: {type: integer, min: 1, max: 5, default: 4}
  plan:
    resource: orders
    select: [{column: id}]
    filters:
      operator: and
      conditions:
        - {column: status, operator: "=", value: {parameter: status}}
        - {column: id, operator: in, value: {parameter: ids}}
        - operator: and
          conditions:
            - {column: placed_at, operator: ">=", value: {parameter: since}}
            - {column: placed_at, operator: within, value: {parameter: period}}
        - {column: total, operator: ">", value: {parameter: above}}
        - {column: gift, operator: "=", value: {parameter: gift}}
    sort: [{column: id}]
    limit: {parameter: count}
by_note:
  description: Orders with this note.
  parameters: {note: {type: string}}
  plan: {resource: orders, select: [{column: id}], filters: {column: note, operator: "=", value: {parameter: note}}}
loose:
  description: Its parameters admit more than its plan.
  parameters: {status: {type: string}, count: {type: integer, required: false}}
  plan:
    resource: orders
    select: [{column: id}]
    filters:
      operator: and
      conditions:
        - {column: margin, operator: ">", value: 4}
        - {column: status, operator: "=", value: {parameter: status}}
    limit: {parameter: count}
costly:
  description: Reads a column that only managers see, and only when asked.
  parameters: {above: {type: integer, required: false}}
  plan: {resource: orders, select: [{column: id}], filters: {column: cost, operator: ">", value: {parameter: above}}}
for_managers:
  description: Says who may use it.
  visible_when: {caller: roles, operator: contains, value: manager}
  plan: {resource: orders, select: [{function: count}]}
""")


@pytest.fixture(scope="module")
def store(new_module_database):
    return create_tables(new_module_database())


@pytest.fixture
def agent(module_driver, store):
    return Agent(module_driver, store).load(tools=TOOLS)


def tool(parameters, **plan):
    plan = {"resource": "orders", "select": [{"column": "id"}]} | plan
    return {"t": {"description": "A tool.", "parameters": parameters, "plan": plan}}


def condition(column, operator, value=None):
    return {"column": column, "operator": operator, "value": P if value is None else value}


P = {"parameter": "p"}
ROWS = [
    ({}, [1, 2, 3, 4]),
    ("", [1, 2, 3, 4]),
    ({"status": None, "ids": [], "since": "", "count": None}, [1, 2, 3, 4]),
    ({"count": "5"}, [1, 2, 3, 4, 5]),
    ({"count": 2.0}, [1, 2]),
    ({"status": "open"}, [3, 4]),
    ({"ids": [2, "5", 6]}, [2, 5]),
    ({"ids": "[1, 3]"}, [1, 3]),
    ({"ids": 4}, [4]),
    ({"since": "2026-07-31"}, [4, 5]),
    ({"period": "last_month"}, [3, 4]),
    ({"above": 150.5}, [5]),
    ({"above": 0, "gift": False}, [1, 3, 4]),
    ({"gift": "true", "status": "paid"}, [2]),
]


def test_arguments_choose_the_rows_on_every_engine(driver, database):
    agent = Agent(driver, create_tables(database)).load(tools=TOOLS)
    assert [(arguments, agent.column("find_orders", arguments)) for arguments, _ in ROWS] == ROWS
    assert agent.column("find_orders", {}, OTHER_TENANT) == [6]


def test_the_definition_shows_the_parameters_and_nothing_of_the_plan(agent):
    tools = agent.tools()
    keys = tools["find_orders"]["inputSchema"]["properties"]
    assert keys["status"] == {"type": "string", "enum": ["open", "paid"], "description": "Where the order stands."}
    assert keys["ids"] == {"type": "array", "items": {"type": "integer"}}
    assert keys["count"] == {"type": "integer", "description": "At least 1. At most 5. Default: 4."}
    assert "YYYY-MM-DD" in keys["since"]["description"] and "last_<N>_" in keys["period"]["description"]
    assert "required" not in tools["find_orders"]["inputSchema"]
    assert tools["by_note"]["inputSchema"]["required"] == ["note"]
    assert "margin" not in compact(tools)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"status": "payd"}, ["status value_not_in_enum paid"]),
        ({"status": ["paid"]}, ["status invalid_value_shape"]),
        ({"ids": [1, "two"]}, ["ids value_type_mismatch"]),
        ({"ids": [[1]]}, ["ids invalid_value_shape"]),
        ({"ids": list(range(1001))}, ["ids invalid_value_shape"]),
        ({"since": "2026-02-30"}, ["since value_type_mismatch"]),
        ({"period": "30 days ago"}, ["period unknown_time_window last_30_days"]),
        ({"above": -0.5}, ["above invalid_parameter"]),
        ({"above": "150.51"}, ["above invalid_parameter"]),
        ({"above": "NaN"}, ["above value_type_mismatch"]),
        ({"count": 1.5}, ["count value_type_mismatch"]),
        (
            {"gift": "maybe", "count": 6, "statu": 1},
            ["statu unknown_key status", "gift value_type_mismatch", "count invalid_parameter"],
        ),
        ({"select": [{"column": "note"}]}, ["select unknown_key"]),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_wrong_argument_is_refused(agent, arguments, expected):
    assert faults(agent.call("find_orders", arguments)) == expected


@pytest.mark.parametrize("arguments", [{}, {"note": None}])
def test_a_required_argument_is_never_dropped(agent, arguments):
    assert faults(agent.call("by_note", arguments)) == ["note invalid_parameter"]


def test_an_argument_is_only_ever_a_value(agent):
    assert agent.column("by_note", {"note": "[1, 2]"}) == [3]
    for text in ("", "' OR 1=1 --", '{"column": "note"}', '{"caller": "id"}'):
        assert agent.column("by_note", {"note": text}) == []
    for value in ({"column": "note"}, {"caller": "id"}, {"parameter": "note"}):
        assert faults(agent.call("by_note", {"note": value})) == ["note invalid_value_shape"]


def test_an_argument_cannot_stand_for_a_caller_attribute(agent):
    named_alike = {"parameter": "tenant_id"}
    agent.load(tools=tool({"tenant_id": {"type": "integer"}}, filters=condition("total", ">", named_alike)))
    assert agent.column("t", {"tenant_id": 2}) == [1, 2, 3, 4, 5]
    assert agent.call("t", {"tenant_id": 2}, {"roles": []})["error"] == "caller_incomplete"
    scoped = policy_for(agent.database, resources={"orders": {"scope": {"value": named_alike}}})
    del scoped["resources"]["orders"]["scope"]["value"]["caller"]
    assert faults(agent.driver.load(scoped))[0].startswith("resources.orders.scope.value")


@pytest.mark.parametrize("value", [{"parameter": "note"}, {"caller": "id"}])
def test_an_agents_own_plan_has_no_parameter_or_caller(agent, value):
    plan = {"resource": "orders", "select": [{"column": "id"}], "filters": condition("note", "=", value)}
    assert faults(agent.call("query_data", plan)) == ["filters.value invalid_value_shape"]


def test_what_the_plan_refuses_is_blamed_on_the_argument(agent):
    reply = agent.call("loose", {"status": "payd", "count": 51})
    assert faults(reply) == ["status value_not_in_enum paid", "count limit_out_of_range"]
    assert "margin" not in compact(reply)
    assert agent.column("loose", {"status": "open"}) == [3]


def test_a_tool_is_absent_for_a_caller_for_whom_it_does_not_bind(agent):
    assert list(agent.tools(MANAGER))[2:] == list(TOOLS)
    assert list(agent.tools())[2:] == ["find_orders", "by_note", "loose"]
    assert agent.column("costly", {"above": 50}, MANAGER) == [1, 5]
    hidden = [agent.call(name, {}) for name in ("costly", "for_managers")]
    agent.load(tools={name: TOOLS[name] for name in ("find_orders", "by_note", "loose")})
    assert [agent.call(name, {}) for name in ("costly", "for_managers")] == hidden
    assert hidden[0]["error"] == "unknown_tool"


def test_a_toolset_picks_its_named_tools(agent):
    agent.load(tools=TOOLS, toolset={"style": "none", "tools": ["by_note"]})
    assert list(agent.tools()) == ["by_note"]
    assert agent.call("find_orders", {})["error"] == "unknown_tool"


def test_a_named_tool_may_read_a_resource_that_the_general_tools_do_not_offer(agent):
    agent.load(tools=TOOLS, toolset={"resources": ["customers"]})
    assert agent.column("by_note", {"note": "rush"}) == [4]
    assert agent.call("query_data", TOOLS["for_managers"]["plan"])["error"] == "unknown_resource"


def test_a_cut_result_says_so_and_offers_no_cursor(agent):
    reply = agent.call("find_orders", {"count": 1})
    assert reply["truncated"] and "next_cursor" not in reply


def test_an_empty_result_names_the_arguments_to_leave_out(agent):
    hint = agent.call("find_orders", {"status": "open", "gift": True, "count": 2, "since": ""})["hint"]
    assert hint == "No rows match. Try other values, or leave out: status, gift."


def test_parameters_serve_in_the_full_language(agent):
    big = {"resource": "orders", "select": [{"column": "customer_id"}], "filters": condition("total", ">")}
    scaled = {"function": "multiply", "args": [{"column": "id"}, {"value": {"parameter": "by"}}], "as": "scaled"}
    parameters = {"p": {"type": "number", "required": False}, "by": {"type": "integer", "default": 10}}
    filters = {"column": "id", "operator": "in", "right": {"plan": big}}
    agent.load(OPEN, tools=tool(parameters, resource="customers", select=[scaled], filters=filters))
    assert agent.column("t", {}) == [10, 20]
    assert agent.column("t", {"p": 100, "by": 3}) == [6]


def test_an_optional_having_is_dropped(agent):
    grouped = {"select": [{"column": "status"}, {"function": "count"}], "group_by": [{"column": "status"}]}
    agent.load(tools=tool({"p": {"type": "integer", "required": False}}, having=[condition("count", ">")], **grouped))
    assert agent.column("t", {}) == ["open", "paid", "void"]
    assert agent.column("t", {"p": 1}) == ["open", "paid"]


TEXT, OPTIONAL = {"p": {"type": "string"}}, {"p": {"type": "string", "required": False}}
NOTE = condition("note", "=")
LOAD_ERRORS = {
    "a column": (tool(TEXT, select=[{"column": P}]), "plan.select.0.column invalid_parameter"),
    "an alias": (tool(TEXT, select=[{"column": "id", "as": P}]), "plan.select.0.as invalid_parameter"),
    "a resource": (tool(TEXT, resource=P), "plan.resource invalid_parameter"),
    "an operator": (tool(TEXT, filters=condition("id", P, 1)), "plan.filters.operator invalid_parameter"),
    "a direction": (tool(TEXT, sort=[{"column": "id", "direction": P}]), "plan.sort.0.direction invalid_parameter"),
    "a clause": (tool(TEXT, filters=P), "plan.filters invalid_parameter"),
    "an attribute": (
        tool(TEXT, filters=condition("id", "=", {"caller": P})),
        "plan.filters.value.caller invalid_parameter",
    ),
    "undeclared": (tool({}, filters=NOTE), "plan.filters.value.parameter invalid_parameter"),
    "unused": (tool(TEXT), "parameters.p invalid_parameter"),
    "optional under or": (
        tool(OPTIONAL, filters={"operator": "or", "conditions": [NOTE, condition("id", "=", 1)]}),
        "plan.filters.conditions.0.value invalid_parameter",
    ),
    "optional under not": (
        tool(OPTIONAL, filters={"operator": "not", "conditions": [{"operator": "and", "conditions": [NOTE]}]}),
        "plan.filters.conditions.0.conditions.0.value invalid_parameter",
    ),
    "the wrong type": (tool(TEXT, filters=condition("id", "=")), "plan.filters.value value_type_mismatch"),
    "a list for one value": (tool({"p": {"type": ["string"]}}, filters=NOTE), "plan.filters.value invalid_value_shape"),
    "a label that the column lacks": (
        tool({"p": {"type": "string", "enum": ["paid", "opne"]}}, filters=condition("status", "=")),
        "plan.filters.value value_not_in_enum open",
    ),
    "a max above the resource's": (
        tool({"p": {"type": "integer", "max": 51}}, limit=P),
        "plan.limit limit_out_of_range",
    ),
    "a default out of range": (
        tool({"p": {"type": "integer", "max": 5, "default": 6}}, limit=P),
        "parameters.p.default invalid_parameter",
    ),
    "min above max": (
        tool({"p": {"type": "integer", "min": 5, "max": 2}}, limit=P),
        "parameters.p.min invalid_parameter",
    ),
    "an unlisted column": (tool({}, select=[{"column": "tenant_id"}]), "plan.select.0.column unknown_column"),
    "no grant": (tool({}, sort=[{"column": "note"}]), "plan.sort.0.column column_not_sortable"),
    "a cursor": (tool({}, cursor="x"), "plan.cursor invalid_cursor"),
}


@pytest.mark.parametrize("name", LOAD_ERRORS)
def test_a_tool_is_checked_when_the_policy_loads(module_driver, store, name):
    tools, expected = LOAD_ERRORS[name]
    reply = module_driver.load(policy_for(store, tools=tools))
    assert faults(reply)[0] == f"tools.t.{expected}"
    assert reply["errors"][0]["line"] > 1


@pytest.mark.parametrize("name", ["query_data", "query_orders", "Find", "find.orders", "x" * 65])
def test_a_tools_name_must_be_free_and_portable(module_driver, store, name):
    reply = module_driver.load(policy_for(store, tools={name: TOOLS["by_note"]}))
    assert [error["code"] for error in reply["errors"]] == ["invalid_name"]
