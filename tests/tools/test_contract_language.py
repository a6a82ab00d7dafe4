"""What teaches an agent the plan language: the query tool's description, and the describe tool's two pages."""

import json
import re

import pytest

from support.agent import OPEN, Agent, compact, create_tables, faults, fits
from support.tokens import count_tokens


@pytest.fixture(scope="module")
def store(new_module_database, engine):
    return create_tables(new_module_database(engine))


@pytest.fixture
def agent(module_driver, store):
    return Agent(module_driver, store).load(OPEN)


def page_of(agent):
    return agent.text("describe_query_resource", {"language": True})


def test_the_worked_examples_give_the_right_rows_and_fit_the_schema(agent):
    """Only Ada has paid orders: two, of 100 and 50."""
    tool = agent.tools()["query_data"]
    for text in (page_of(agent), tool["description"]):
        (plan,) = map(json.loads, re.findall(r'^\{"resource".*$', text, re.MULTILINE))
        assert agent.call("query_data", plan)["rows"] == [{"customer_name": "Ada", "spent": 150}]
        assert fits(plan, tool["inputSchema"])


@pytest.mark.client
def test_the_page_takes_at_most_a_thousand_tokens(agent):
    assert count_tokens([page_of(agent)])[0] <= 1000


def test_the_page_is_asked_for_and_not_paid_for_on_every_step(agent):
    listed = compact(agent.definitions())
    assert '"language"' in listed and "row_number" not in listed
    assert "row_number" in page_of(agent)
    both = agent.text("describe_query_resource", {"resource": "orders", "language": "true"})
    assert both == agent.contract("orders")["dictionary"] + "\n" + page_of(agent)


def test_the_pages_list_only_functions_that_a_plan_can_call(agent):
    listed = re.findall(r"^- (\w+)\(", agent.text("describe_query_resource", {"functions": True}), re.MULTILINE)
    assert {"median", "round", "lag"} <= set(page_of(agent).splitlines()[-1].split()) <= set(listed)
    assert set(listed) <= set(agent.contract("orders")["schema"]["$defs"]["function"]["enum"])
    for name in listed:
        reply = agent.call("query_data", {"resource": "orders", "select": [{"function": name, "as": "x"}]})
        assert not {"function_not_allowed", "unsupported_on_engine"} & {e["code"] for e in reply.get("errors", [])}


def test_buckets_are_taught_where_only_a_function_can_make_a_date(agent):
    orders = OPEN["resources"]["orders"] | {"columns": {"id": {}, "note": {}}, "relations": {}}
    agent.load(OPEN | {"resources": {"orders": orders}})
    assert '"bucket"' in page_of(agent) and '"fill":true' in page_of(agent)
    assert "shows no type is text" in agent.contract("orders")["dictionary"]
    month = {"function": "to_date", "column": "note", "bucket": "month"}
    assert agent.column("query_data", {"resource": "orders", "select": [month | {"as": "m"}], "group_by": [month]}) == [
        None
    ]


def test_a_closed_policys_page_teaches_only_what_it_allows(agent):
    page = page_of(agent.load())
    assert not re.search(r'"over"|"if"|"outer"|"join"|"with"|"similar"|divide|\bmin\b', page)
    assert '"any"' in page and page.endswith("count sum avg\n")
    assert faults(agent.call("describe_query_resource", {"language": "please"})) == ["language invalid_type"]
