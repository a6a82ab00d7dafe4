"""`query_table`, the flat tool for small models."""

import pytest

from support.agent import CLERK, MANAGER, OTHER_TENANT, Agent, compact, create_tables, faults, fits

STYLE = {"style": "table"}


@pytest.fixture(scope="module")
def store(new_module_database, engine):
    database = create_tables(new_module_database(engine))
    database.insert("customers", [[key, 3, f"name {key}", "x" * 200, None] for key in range(10, 22)])
    return database


@pytest.fixture(scope="module")
def agent(module_driver, store):
    return Agent(module_driver, store).load(toolset=STYLE)


@pytest.fixture
def own_agent(driver, store):
    return Agent(driver, store)


def ask(agent, caller=CLERK, **arguments):
    return agent.call("query_table", {"table": "orders"} | arguments, caller)


def test_it_is_the_only_tool_and_lists_the_callers_tables(agent):
    (tool,) = agent.definitions()
    schema = tool["inputSchema"]
    assert (tool["name"], list(schema["properties"])) == ("query_table", ["table", "columns", "where", "limit"])
    assert (schema["properties"]["table"]["enum"], schema["required"]) == (["orders", "customers"], ["table"])
    assert fits({"table": "orders", "where": [{"column": "id", "value": "1"}]}, schema)
    assert "- status open|paid|void: = in\n" in tool["description"] and "cost" not in tool["description"]
    assert "payroll" in compact(agent.definitions(MANAGER))
    assert agent.call("query_data", {})["error"] == "unknown_tool"


def test_it_returns_rows_count_and_truncated(agent):
    rows = [{"id": 1, "total": 100}, {"id": 2, "total": 50}]
    assert ask(agent, columns=["id", "total"], limit="2") == {"rows": rows, "count": 2, "truncated": True}
    assert ask(agent, OTHER_TENANT, columns=["id"]) == {"rows": [{"id": 6}], "count": 1, "truncated": False}


@pytest.mark.parametrize("columns", [None, [], "", "*", ["*"]])
def test_columns_default_to_all_that_the_caller_can_select(agent, columns):
    selectable = ["id", "placed_at", "status", "total", "priority", "gift", "note"]
    assert list(ask(agent, columns=columns)["rows"][0]) == selectable
    assert list(ask(agent, MANAGER, columns=columns)["rows"][0]) == [*selectable, "cost"]


def test_secrets_are_redacted(agent):
    assert ask(agent, table="customers")["rows"][0] == {"name": "Ada", "country": "DE", "api_token": "[REDACTED]"}


def test_the_limit_defaults_to_ten(agent):
    reply = ask(agent, {"tenant_id": 3}, table="customers")
    assert (reply["count"], reply["truncated"]) == (10, True)


def test_the_default_limit_yields_to_a_lower_maximum(own_agent):
    own_agent.load(toolset=STYLE, resources={"orders": {"default_limit": 2, "max_limit": 3}})
    assert ask(own_agent)["count"] == 3


def test_the_byte_budget_drops_whole_rows(own_agent):
    own_agent.load(toolset=STYLE, limits={"max_result_bytes": 1000})
    reply = ask(own_agent, {"tenant_id": 3}, table="customers")
    assert reply["truncated"] and 1 <= reply["count"] == len(reply["rows"]) <= 4
    assert {row["country"] for row in reply["rows"]} == {"x" * 200} and len(compact(reply["rows"])) <= 1000


def test_the_compact_form(own_agent):
    reply = ask(own_agent.load(toolset=STYLE | {"rows": "arrays"}), columns=["id", "total"], limit=1)
    assert reply == {"columns": ["id", "total"], "rows": [[1, 100]], "count": 1, "truncated": True}


@pytest.mark.parametrize(
    ("where", "ids"),
    [
        ([{"column": "status", "value": "paid"}], [1, 2]),
        ([{"column": "id", "operator": "", "value": "3"}], [3]),
        ([{"column": "total", "operator": ">", "value": "49.5"}, {"column": "gift", "value": "true"}], [2, 5]),
        ([{"column": "gift", "value": "false"}], [1, 3, 4]),
        ([{"column": "priority", "value": "3"}], [4]),
        ([{"column": "priority", "operator": "in", "value": ["2", 3]}], [2, 4]),
        ([{"column": "status", "operator": "in", "value": "void"}], [5]),
        ([{"column": "total", "operator": "between", "value": "[20, 30]"}], [3, 4]),
        ([{"column": "placed_at", "operator": "within", "value": "last_month"}], [3, 4]),
        ([{"column": "note", "operator": "is_null"}], [2, 5]),
        ([{"column": "note", "operator": "is_null", "value": ""}], [2, 5]),
        ([{"column": "note", "value": "[1, 2]"}], [3]),
        ([{"column": "note", "value": "' OR ''='"}], []),
        ([{"column": "margin", "operator": ">", "value": 50}], [5]),
        ({"column": "id", "value": 1}, [1]),
        ('[{"column": "id", "value": 1}]', [1]),
    ],
    ids=str,
)
def test_conditions(agent, where, ids):
    assert agent.column("query_table", {"table": "orders", "columns": "id", "where": where}) == ids


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"table": "order"}, ["table unknown_resource orders"]),
        ({"table": "payroll"}, ["table unknown_resource"]),
        ({"table": None}, ["table unknown_resource"]),
        ({"columns": ["id", "totl"]}, ["columns.1 unknown_column total"]),
        ({"columns": ["margin"]}, ["columns.0 column_not_selectable"]),
        ({"columns": [{"function": "count"}]}, ["columns.0 invalid_type"]),
        ({"colums": ["id"]}, ["colums unknown_key columns"]),
        ({"where": [{"column": "tenant_id", "value": 2}]}, ["where.0.column unknown_column"]),
        ({"where": [{"column": "id", "operator": "like", "value": 1}]}, ["where.0.operator operator_not_allowed"]),
        ({"where": [{"column": "id", "value": "one"}]}, ["where.0.value value_type_mismatch"]),
        ({"where": [{"column": "note"}]}, ["where.0.value invalid_value_shape"]),
        ({"where": [{"column": "id", "operator": "in", "value": []}]}, ["where.0.value invalid_value_shape"]),
        ({"where": [{"column": "id", "value": {"caller": "tenant_id"}}]}, ["where.0.value invalid_value_shape"]),
        ({"where": {"status": "paid"}}, ["where.0.status unknown_key"]),
        ({"where": "id = 1"}, ["where.0 invalid_type"]),
        ({"limit": 51}, ["limit limit_out_of_range"]),
        ({"limit": "all"}, ["limit limit_out_of_range"]),
    ],
    ids=str,
)
def test_errors_point_at_the_arguments(agent, arguments, expected):
    assert faults(ask(agent, **arguments)) == expected


def test_an_empty_result_has_a_hint(agent):
    assert "fewer filters" in ask(agent, where=[{"column": "id", "value": 6}])["hint"]
    assert ask(agent, {"tenant_id": 9})["hint"] == "No rows match."
