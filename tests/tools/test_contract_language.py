"""The language page of the describe tool. Its worked examples run here, on every engine."""

import json
import re

import pytest

from support.agent import OPEN, Agent, compact, create_tables, faults, fits

# Worked out from the store's orders: Ada (DE) has 100 and 50 in May and 30 in July; Bo (US) 20 in July, 200 in August.
ANSWERS = {
    "Countries with more than one order, and how many of them are paid": [["DE", 3, 2], ["US", 2, 0]],
    "Customers with no paid order": [["Bo"], ["Cy"]],
    "Revenue by month, beside the month before and the running total": [
        ["2026-05", 150, None, 150],
        ["2026-06", None, 150, 150],
        ["2026-07", 50, None, 200],
        ["2026-08", 200, 50, 400],
    ],
    "Each status's share of revenue": [["open", 0.125], ["paid", 0.375], ["void", 0.5]],
    "Orders above their own customer's average": [[1], [5]],
    "Each customer's two largest orders": [["Ada", 1], ["Ada", 2], ["Bo", 4], ["Bo", 5]],
}


@pytest.fixture(scope="module")
def store(new_module_database, engine):
    return create_tables(new_module_database(engine))


@pytest.fixture
def agent(module_driver, store):
    return Agent(module_driver, store).load(OPEN)


def page_of(agent):
    return agent.text("describe_query_resource", {"language": True})


def examples_in(page):
    return {title: json.loads(plan) for title, plan in re.findall(r"^(.*):\n(\{.*)$", page, re.MULTILINE)}


def test_every_worked_example_gives_the_right_rows(agent):
    examples = examples_in(page_of(agent))
    assert list(examples) == list(ANSWERS)
    for title, plan in examples.items():
        rows = [list(row.values()) for row in json.loads(agent.text("query_data", plan))["rows"]]
        assert (rows if "sort" in plan else sorted(rows)) == ANSWERS[title], title


def test_every_worked_example_fits_the_schemas(agent):
    schemas = [agent.tools()["query_data"]["inputSchema"], agent.definitions(provider="anthropic")[1]["input_schema"]]
    for title, plan in examples_in(page_of(agent)).items():
        standalone = agent.contract("customers" if plan["resource"] == "customers" else "orders")["schema"]
        assert all(fits(plan, schema) for schema in [*schemas, standalone]), title


def test_the_page_is_asked_for_and_not_paid_for_on_every_step(agent):
    listed = compact(agent.definitions())
    assert "language: true" in listed and "row_number" not in listed
    assert "row_number" in page_of(agent)
    both = agent.text("describe_query_resource", {"resource": "orders", "language": "true"})
    assert both == agent.contract("orders")["dictionary"] + "\n" + page_of(agent)


def test_the_page_lists_exactly_the_functions_that_the_engine_has(agent, engine):
    listed = re.findall(r"^- (\w+)\(", page_of(agent), re.MULTILINE)
    assert listed == agent.contract("orders")["schema"]["$defs"]["function"]["enum"]
    assert ("median" in listed) == (engine in ("sqlite", "postgres"))
    for name in listed:
        reply = agent.call("query_data", {"resource": "orders", "select": [{"function": name, "as": "x"}]})
        assert not {"function_not_allowed", "unsupported_on_engine"} & {e["code"] for e in reply.get("errors", [])}


def test_buckets_are_taught_where_only_a_function_can_make_a_date(agent):
    orders = OPEN["resources"]["orders"] | {"columns": {"id": {}, "note": {}}, "relations": {}}
    agent.load(OPEN | {"resources": {"orders": orders}})
    assert 'takes a "bucket"' in page_of(agent) and '"fill": true' in page_of(agent)
    assert "shows no type is text" in agent.contract("orders")["dictionary"]
    month = {"function": "to_date", "column": "note", "bucket": "month"}
    assert agent.column("query_data", {"resource": "orders", "select": [month | {"as": "m"}], "group_by": [month]}) == [
        None
    ]


def test_a_closed_policys_page_teaches_only_what_it_allows(agent):
    page = page_of(agent.load())
    assert not re.search(r'"over"|"cases"|"outer"|- join|- with:|- similar|divide|min\(', page)
    for title, plan in examples_in(page).items():
        rows = [list(row.values()) for row in json.loads(agent.text("query_data", plan))["rows"]]
        assert sorted(rows) == ANSWERS[title]
    assert len(examples_in(page)) == 2
    assert faults(agent.call("describe_query_resource", {"language": "please"})) == ["language invalid_type"]
