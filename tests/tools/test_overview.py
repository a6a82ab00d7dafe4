"""The describe tool's one look at every resource, and the size and order of a query's reply."""

import json

import pytest

from support.agent import CLOSED, MANAGER, OPEN, Agent, create_tables, faults

DESCRIBE = "describe_query_resource"


@pytest.fixture(scope="module")
def store(new_module_database):
    database = create_tables(new_module_database())
    database.create_table("notes", {"id": "integer", "body": "text"}, [(key, "x" * 990) for key in range(100)], "id")
    return database


@pytest.fixture
def agent(module_driver, store):
    return Agent(module_driver, store).load()


def resource_lines(text):
    return [line for line in text.splitlines() if line.startswith(("orders", "customers", "payroll"))]


def test_open_resources_take_a_line_each_with_no_word_of_grants(agent):
    assert resource_lines(agent.load(OPEN).text(DESCRIBE, {})) == [
        "orders (One row per order; 20 rows by default, 50 at most): id integer, customer_id integer, "
        "placed_at datetime, status, total number, customer > customers",
        "customers (People who order): id integer, name, country, orders >> orders",
    ]


def test_grants_that_differ_are_given(agent):
    orders, customers = resource_lines(agent.text(DESCRIBE, {}))
    assert "margin integer [no select; >]" in orders and "api_token [redacted]" in customers


def test_one_look_shows_only_the_callers_view(agent):
    clerk, manager = agent.text(DESCRIBE, {}), agent.text(DESCRIBE, {}, MANAGER)
    assert [word for word in ("payroll", "cost") if word in manager and word not in clerk] == ["payroll", "cost"]
    assert faults(agent.call(DESCRIBE, {"resource": ["orders", "PAYROLL"]})) == ["resource unknown_resource"]


def test_a_resource_that_is_not_offered_is_marked(agent):
    _, customers = resource_lines(agent.load(toolset={"resources": ["orders"]}).text(DESCRIBE, {}, MANAGER))
    assert customers.startswith("customers (People who order; only through relations)")


def test_a_list_of_resources_gets_the_same_lines_and_legend(agent):
    assert agent.text(DESCRIBE, {"resource": ["orders", "Customers"]}) == agent.text(DESCRIBE, {})


@pytest.mark.parametrize(("toolset", "most"), [({}, 40_000), ({"max_reply_bytes": 5000}, 5000)])
def test_a_reply_fits_a_host_and_says_so_before_its_rows(agent, toolset, most):
    notes = {"notes": {"scope": "public", "columns": {"body": {}}}}
    text = agent.load(CLOSED, resources=notes, toolset=toolset).text("query_data", {"from": "notes", "select": "body"})
    reply = json.loads(text)
    assert list(reply)[-4:] == ["truncated", "next_cursor", "notice", "rows"]
    assert reply["truncated"] and most - 1100 < len(text) < most + 300


@pytest.mark.parametrize(
    ("written", "mend"),
    [("sum(total)", '["sum", "total"]'), ("COUNT(*)", '["count"]'), ("total * 2", '["*", "total", 2]')],
)
def test_an_expression_in_a_string_is_refused_with_the_form_to_send(agent, written, mend):
    (error,) = agent.load(OPEN).call("query_data", {"resource": "orders", "select": [written]})["errors"]
    assert error["path"] == "select.0" and mend in error["message"]
    assert agent.call("query_data", {"resource": "orders", "select": [json.loads(mend)]})["rows"]
