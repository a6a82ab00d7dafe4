"""The size of the tool list, and how the describe tool searches and pages where the resources are many."""

import re

import pytest

from support.agent import CLERK, MANAGER, Agent, compact, create_tables, faults
from support.sized_policies import eight_columns, many_resources, six_resources

DESCRIBE = "describe_query_resource"
MOST_FOR_TWO_TOOLS = 3500


@pytest.fixture
def agent_for(driver, new_database):
    return lambda tables, policy, **changes: Agent(driver, create_tables(new_database(), tables)).load(
        policy, **changes
    )


@pytest.fixture(scope="module")
def thousand(module_driver, new_module_database):
    tables, policy = many_resources(1000)
    resources = policy["resources"]
    resources["tickets_995"]["description"] = "Warranty claims for espresso machines."
    resources["orders_7"]["columns"]["owner"]["description"] = "Who signed the warranty"
    resources["orders_13"]["description"] = "Größen und Gewichte."
    resources["secret_mergers"] = resources["customers_0"] | {
        "relations": {},
        "visible_when": {"caller": "roles", "operator": "contains", "value": "manager"},
    }
    agent = Agent(module_driver, create_tables(new_module_database(), tables))
    return agent.load(policy, caller={"roles": ["string"]})


def names_on(page):
    return re.findall(r"^- (\w+)", page, re.MULTILINE)


def test_a_resource_of_eight_columns_takes_at_most_3289_characters(agent_for):
    (tool,) = agent_for(*eight_columns(), toolset={"style": "per_resource"}).definitions(provider="anthropic")
    assert len(tool["description"]) + len(compact(tool["input_schema"])) <= 3289


@pytest.mark.parametrize("is_open", [False, True])
def test_two_tools_over_six_resources_take_at_most_3500_characters(agent_for, is_open):
    agent = agent_for(*six_resources(is_open))
    for provider in ("mcp", "openai", "anthropic", "gemini"):
        assert len(compact(agent.definitions(provider=provider))) <= MOST_FOR_TWO_TOOLS, provider


@pytest.mark.lengthy
def test_the_list_is_no_larger_at_a_thousand_resources(thousand):
    assert len(compact(thousand.definitions())) <= MOST_FOR_TWO_TOOLS
    describe = thousand.tools()[DESCRIBE]
    assert "There are 1000" in describe["description"]
    assert {"search", "page"} <= set(describe["inputSchema"]["properties"])


@pytest.mark.parametrize("count", [15, 19, 30, 75, 90])
def test_the_list_is_bounded_between_six_and_a_thousand(agent_for, count):
    assert len(compact(agent_for(*many_resources(count)).definitions())) <= 4500


def test_long_descriptions_do_not_grow_the_list(agent_for):
    agent = agent_for(*six_resources(), resources={"orders": {"description": "é" * 5000}})
    assert len(compact(agent.definitions())) <= MOST_FOR_TWO_TOOLS + 100


def test_the_pages_hold_every_resource_once(thousand):
    pages = [thousand.text(DESCRIBE, {"page": number}) for number in range(1, 41)]
    assert thousand.text(DESCRIBE, {}).startswith("The 1000 resources are too many to describe at once.")
    assert pages[1] == thousand.text(DESCRIBE, {"page": "2"})
    assert pages[39].startswith("Resources: 1000. Page 40 of 40.")
    listed = thousand.driver.request("resources", caller=CLERK)["resources"]
    assert [name for page in pages for name in names_on(page)] == [resource["name"] for resource in listed]


@pytest.mark.parametrize("page", [0, 41, -1, 1.5, "next", [1], 10**30])
def test_a_page_that_does_not_exist_is_refused(thousand, page):
    reply = thousand.call(DESCRIBE, {"page": page})
    assert faults(reply) == ["page invalid_parameter"] and "1 to 40" in reply["errors"][0]["message"]


@pytest.mark.parametrize(
    ("phrase", "first"),
    [
        ("warranties", ["tickets_995", "orders_7"]),
        ("Which ESPRESSO machines broke?", ["tickets_995"]),
        ("the company's warranty claims", ["tickets_995", "orders_7"]),
        ("payments_9", ["payments_9"]),
        ("größen", ["orders_13"]),
    ],
)
def test_search_puts_the_best_match_first(thousand, phrase, first):
    assert names_on(thousand.text(DESCRIBE, {"search": phrase}))[: len(first)] == first


def test_search_results_are_paged(thousand):
    last = thousand.text(DESCRIBE, {"search": "shipments", "page": 7})
    assert last.startswith("Resources: 166. Page 7 of 7.") and len(names_on(last)) == 16


def test_search_does_not_find_what_is_hidden(thousand):
    assert thousand.text(DESCRIBE, {"search": "mergers"}) == thousand.text(DESCRIBE, {"search": "zebras"})
    assert names_on(thousand.text(DESCRIBE, {"search": "mergers"}, MANAGER)) == ["secret_mergers"]


def test_what_a_search_finds_can_be_described_and_queried(thousand):
    assert len(thousand.text(DESCRIBE, {"resource": "tickets_995"})) < 10_000
    assert thousand.column("query_data", {"resource": "tickets_995", "select": [{"function": "count"}]}) == [0]


def test_a_refusal_does_not_list_a_thousand_names(thousand):
    reply = thousand.call(DESCRIBE, {"resource": "ticket_995"})
    assert faults(reply) == ["resource unknown_resource tickets_995"]
    assert (len(reply["resources"]), reply["more_resources"]) == (50, 950)
