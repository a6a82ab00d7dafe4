"""Notes, the glossary, synonyms and examples: who is told of them, and how search finds them."""

import json

import pytest

from support.agent import CLERK, CLOSED, MANAGER, Agent, create_tables, faults, policy_for
from support.cases import merged, read_yaml
from support.sized_policies import many_resources

DESCRIBE = "describe_query_resource"
MANAGERS = {"caller": "roles", "operator": "contains", "value": "manager"}
FOR_ALL = read_yaml("""
notes: [Amounts include tax.]
glossary:
  basket: What one customer buys at once.
  turnover: {meaning: Money from paid orders., measure: orders.sales}
  big order: {meaning: One of over 90 dollars., resource: orders, condition: [total, ">", 90]}
examples:
  - question: How much has each country spent?
    plan: {resource: orders, select: [customer.country, [sum, total]]}
resources:
  orders:
    notes: A void order was never charged.
    synonyms: [purchases]
    measures: {sales: {term: [sum, total, {filters: [status, "=", paid]}], synonyms: [revenue]}}
    columns:
      total: {synonyms: [amount, Order value]}
      status: {synonyms: [state, {paid: [settled], void: cancelled}]}
  customers: {synonyms: clients}
""")
# Each refers to something that only managers see, or says that it is theirs.
FOR_MANAGERS = read_yaml("""
notes:
  - Amounts include tax.
  - {text: Bonuses are zeta., visible_when: managers}
  - Payroll is zeta.
  - Never show orders.cost, which is zeta.
glossary:
  outlay: {meaning: zeta, column: orders.cost}
  dear: {meaning: zeta, resource: orders, condition: [cost, ">", 50]}
  wages: {meaning: zeta, resource: payroll}
  salary band: zeta
examples:
  - question: How much has each country spent?
    plan: {resource: orders, select: [customer.country, [sum, total]]}
  - {question: Which zeta country orders are dear?, plan: {resource: orders, select: [id], filters: [cost, ">", 50]}}
scopes: {managers: {caller: roles, operator: contains, value: manager}}
resources:
  orders:
    notes: [A void order was never charged., Cost is zeta.]
    synonyms: [purchases, {words: [zeta], visible_when: managers}]
    segments: {zeta_loss: [cost, ">", 100]}
    columns:
      cost: {synonyms: [expense]}
      status:
        synonyms: [state, {paid: [settled], void: cancelled}, {value: open, words: [zeta], visible_when: managers}]
  payroll: {notes: zeta, synonyms: [staff]}
""")
KNOWING = merged(CLOSED, FOR_ALL)


@pytest.fixture(scope="module")
def store(new_module_database):
    return create_tables(new_module_database())


@pytest.fixture
def agent(module_driver, store):
    return Agent(module_driver, store).load(KNOWING)


def test_one_look_gives_all_of_it_while_it_is_short(agent):
    told = agent.text(DESCRIBE, {})
    assert "\nNote on orders: A void order was never charged.\n" in told
    assert told.splitlines()[-5:] == [
        "Note: Amounts include tax.",
        'Term "basket": What one customer buys at once.',
        'Term "turnover": Money from paid orders. Use orders.sales.',
        'Term "big order": One of over 90 dollars. Filter orders by ["total",">",90].',
        'Example: How much has each country spent? {"resource":"orders","select":["customer.country",["sum","total"]]}',
    ]
    assert all(line in agent.contract("orders")["dictionary"] for line in told.splitlines()[-5:])


def everything_told(agent, caller):
    asked = [{}, {"resource": "orders"}, {"resource": ["orders"]}]
    asked += [{"search": words} for words in ("zeta", "country orders", "expense staff outlay dear wages")]
    plans = [{"resource": name, "select": ["id"]} for name in ("zeta", "staff")]
    plans += [{"resource": "orders", "select": ["expense", "outlay", "zeta_los"], "filters": ["status", "=", "zeta"]}]
    return [
        *(agent.text(DESCRIBE, arguments, caller) for arguments in asked),
        *(agent.call("query_data", plan, caller)["errors"] for plan in plans),
        agent.definitions(caller),
    ]


@pytest.mark.parametrize("style", ["two_tools", "per_resource", "table"])
def test_what_refers_to_something_hidden_is_absent(agent, style):
    def told(policy, caller):
        agent.load(policy, toolset={"style": style})
        return everything_told(agent, caller) if style == "two_tools" else agent.definitions(caller)

    hiding = merged(KNOWING, FOR_MANAGERS)
    assert told(hiding, CLERK) == told(KNOWING, CLERK)
    assert json.dumps(told(hiding, MANAGER)).count("zeta") >= 5


def test_an_example_needs_its_resources_on_offer(agent):
    told = agent.load(KNOWING, toolset={"resources": ["customers"]}).text(DESCRIBE, {})
    assert "basket" in told and "Example" not in told and "big order" not in told


def test_a_refusal_of_a_synonym_names_the_real_thing(agent):
    select = ["order_value", "Revenue", "turnover", "clients.name"]
    plan = {"resource": "orders", "select": select, "filters": ["status", "in", ["open", "Cancelled"]]}
    assert faults(agent.call("query_data", plan)) == [
        "select.0 unknown_column total",
        "select.1 unknown_column sales",
        "select.2 unknown_column sales",
        "select.3 unknown_column customer.name",
        "filters.2 value_not_in_enum void",
    ]
    assert faults(agent.call("query_data", plan | {"resource": "purchases"})) == ["resource unknown_resource orders"]


def test_search_uses_synonyms_and_puts_a_named_term_first(agent):
    assert agent.text(DESCRIBE, {"search": "What was the turnover of settled purchases?"}).splitlines() == [
        '"purchases" means orders.',
        '"settled" means orders.status = "paid".',
        'Term "turnover": Money from paid orders. Use orders.sales.',
        "Resources: 1. Page 1 of 1.",
        "- orders: One row per order.",
    ]


@pytest.mark.lengthy
def test_search_finds_the_fitting_example_among_two_thousand(driver, new_database):
    tables, policy = many_resources(2000)
    examples = [
        {
            "question": f"How many {name} were counted in region{place}x?",
            "plan": {"resource": name, "select": [["count"]]},
        }
        for place, name in enumerate(policy["resources"])
    ]
    agent = Agent(driver, create_tables(new_database(), tables)).load(policy, examples=examples)
    assert agent.text(DESCRIBE, {}).endswith("Send a question as search to get the examples that fit it.\n")
    found = agent.text(DESCRIBE, {"search": "how many were counted in region1234x"})
    assert found.startswith(f"Example: {examples[1234]['question']}") and len(found) < 7000
    assert len(agent.text(DESCRIBE, {"search": "counted"}).partition("Resources")[0]) in range(3000, 4200)


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (
            "examples: [{question: Who?, plan: {resource: orders, select: [totl]}}]",
            "examples.0.plan.select.0 unknown_column total",
        ),
        ("examples: [{plan: {resource: orders, select: [id]}}]", "examples.0.question missing_key"),
        ("glossary: {x: {meaning: y, column: orders.totl}}", "glossary.x.column unknown_name total"),
        ("glossary: {x: {meaning: y, measure: orders.total}}", "glossary.x.measure unknown_name"),
        ("glossary: {x: {meaning: y, condition: [id, '=', 1]}}", "glossary.x.resource missing_key"),
        (
            "glossary: {x: {meaning: y, resource: orders, condition: [id, '<', 1]}}",
            "glossary.x.condition.1 operator_not_allowed",
        ),
        ("notes: [Remember: tax]", "notes.0 invalid_type"),
        (
            "resources: {orders: {columns: {status: {synonyms: {payd: done}}}}}",
            "resources.orders.columns.status.synonyms.payd invalid_value paid",
        ),
        ("resources: {orders: {segments: {x: [totl, '>', 1]}}}", "resources.orders.segments.x.0 unknown_column total"),
        ("accepted_warnings: [{code: no_key}]", "accepted_warnings.0.reason missing_key"),
    ],
)
def test_mistakes_are_found_at_load(module_driver, store, written, expected):
    assert faults(module_driver.load(policy_for(store, CLOSED, **read_yaml(written)))) == [expected]
