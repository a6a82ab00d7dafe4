"""What an agent is told about one resource: the dictionary, the schemas, the fingerprint and their cost."""

import hashlib
import json
import re

import jsonschema
import pytest

from support.agent import CLERK, CLOSED, MANAGER, OPEN, OTHER_TENANT, Agent, compact, create_tables, fits
from support.cases import merged
from support.cli import run
from support.sized_policies import chained, eight_columns


@pytest.fixture(scope="module")
def store(new_module_database):
    return create_tables(new_module_database())


@pytest.fixture
def agent(module_driver, store):
    return Agent(module_driver, store).load()


def describe(agent, *arguments, caller=CLERK, **options):
    done = run("describe", *arguments, "-p", agent.driver.policy_path, "--caller", json.dumps(caller), **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def column_lines(dictionary):
    """Each column's line, with tags spelled out."""
    for tag, meaning in re.findall(r"^(\[\w+\]) means (.*)$", dictionary, re.MULTILINE):
        dictionary = dictionary.replace(f": {tag}\n", f": {meaning}\n")
    return [line[2:] for line in dictionary.splitlines() if line.startswith("- ")]


def test_the_dictionary_has_a_line_for_each_visible_column_in_order(agent):
    dictionary = agent.contract("orders")["dictionary"]
    assert dictionary.startswith("orders: One row per order.\nOnly these columns exist.")
    assert column_lines(dictionary) == [
        "id integer: = in; sort",
        "placed_at datetime (When it was placed): >= between within; group by month; sort",
        "status open|paid|void: = in; group",
        "total number in currency:USD: > between; sum avg",
        "priority 1|2|3: = in",
        "gift boolean: =",
        "note: = is_null",
        "margin integer: no select; >",
        "name: = like not_like contains starts_with ends_with search; sort",
        "country: =; group",
        "api_token: redacted",
    ]
    assert "customer.* (one) is customers: People who order.\n- name" in dictionary
    assert dictionary.endswith("Rows: 20 by default, 50 at most. Relations chain 2 deep.\n")


def test_masks_and_filter_values_are_in_the_dictionary_and_the_schema(agent):
    columns = {
        "note": {"mask": "last_4"},
        "placed_at": {"mask": "year", "groupable_by": ["year"]},
        "margin": {"filter_values": [0, 10]},
    }
    contract = agent.load(resources={"orders": {"columns": columns}}).contract("orders")
    assert {
        "note (Masked: only the last four characters, as in ****1234.): = is_null",
        "placed_at (When it was placed. Masked: only the year, as in 1990.): >= between; group by year; sort",
        "margin integer: no select; >; only with the values [0,10]",
    } <= set(column_lines(contract["dictionary"]))
    plan = {"resource": "orders", "select": [{"column": "id"}]}
    for value, accepted in [(10, True), ("10", True), (5, False)]:
        plan["filters"] = {"column": "margin", "operator": ">", "value": value}
        assert fits(plan, contract["schema"]) == accepted == ("rows" in agent.driver.run(plan, CLERK))


def test_the_row_limits_are_those_that_hold(agent):
    agent.load(limits={"max_rows": 7})
    assert "Rows: 7 by default, 7 at most." in agent.contract("orders")["dictionary"]


def test_dates_and_windows_are_explained_only_where_usable(agent):
    orders = agent.contract("orders")["dictionary"]
    assert "YYYY-MM-DD HH:MM:SS" in orders and "last_<N>_<seconds|" in orders
    assert not re.search("YYYY|within|Relations", agent.contract("payroll", MANAGER)["dictionary"])


def test_a_date_column_is_offered_no_window_shorter_than_a_day(driver, new_database):
    tables, policy = eight_columns()
    dictionary = Agent(driver, create_tables(new_database(), tables)).load(policy).contract("invoices")["dictionary"]
    assert "Dates: YYYY-MM-DD.\n" in dictionary and "last_<N>_<days|" in dictionary


def test_a_set_of_grants_that_recurs_is_spelled_once(agent):
    dictionary = agent.load(OPEN).contract("orders")["dictionary"]
    assert dictionary.count("starts_with") == 1
    assert {"status: all", "name: all", "country: all"} <= set(column_lines(dictionary))


def test_cycles_do_not_repeat_columns(driver, new_database):
    tables, policy = chained(["a", "b", "c", "d"], is_open=False)
    for resource in policy["resources"].values():
        resource["relations"] = {f"to_{name}": {"resource": name, "match": {"parent_id": "id"}} for name in "abcd"}
    agent = Agent(driver, create_tables(new_database(), tables)).load(policy, limits={"relation_depth": 10})
    contract = agent.contract("a")
    assert len(column_lines(contract["dictionary"])) == 80
    assert len(compact(contract)) < 30_000
    deep = {"resource": "a", "select": [{"column": "to_b.to_c.to_d.to_a.to_b.name"}]}
    assert driver.rows(deep) == [] and fits(deep, contract["schema"])


def test_every_route_in_the_dictionary_can_be_used(agent):
    dictionary = agent.contract("customers")["dictionary"]
    assert re.findall(r"^(\S+)\.\* \((\w+)\)", dictionary, re.MULTILINE) == [("orders", "many")]
    assert agent.driver.rows({"resource": "customers", "select": [{"column": "orders.total"}]}, CLERK)


def test_an_operators_line_breaks_cannot_forge_a_line(agent):
    agent.load(resources={"orders": {"columns": {"note": {"description": "Free text\r\n- secret: sort\n"}}}})
    assert "note (Free text - secret: sort): = is_null" in column_lines(agent.contract("orders")["dictionary"])


def test_each_caller_is_told_only_what_they_see(agent):
    assert "cost" in agent.contract("orders", MANAGER)["dictionary"]
    assert "cost" not in compact(agent.contract("orders"))
    hidden, absent = agent.contract("payroll"), agent.contract("payrolx")
    assert hidden["error"] == "unknown_resource" and compact(hidden).replace("payroll", "payrolx") == compact(absent)


@pytest.mark.parametrize("style", ["two_tools", "per_resource", "table"])
def test_hidden_gives_the_same_bytes_as_absent(agent, style):
    def told():
        return compact([agent.contract("orders"), agent.definitions(), agent.definitions(CLERK, "openai", True)])

    lacking = json.loads(json.dumps(CLOSED))
    del lacking["resources"]["payroll"], lacking["resources"]["orders"]["columns"]["cost"]
    agent.load(toolset={"style": style})
    hiding = told()
    agent.load(lacking, toolset={"style": style})
    assert told() == hiding


def test_the_fingerprint_is_the_dictionarys_sha256(agent):
    contract = agent.contract("orders")
    assert contract["fingerprint"] == hashlib.sha256(contract["dictionary"].encode()).hexdigest()
    assert contract["fingerprint"] != agent.contract("orders", MANAGER)["fingerprint"]
    assert contract["fingerprint"] in describe(agent, "orders", "--cost")


@pytest.mark.parametrize("base", [CLOSED, OPEN], ids=["closed", "open"])
@pytest.mark.parametrize(
    "command",
    [
        ["describe", "orders"],
        ["describe", "orders", "--json"],
        ["describe", "--language"],
        ["tools", "--for", "openai"],
    ],
    ids=" ".join,
)
def test_the_bytes_depend_on_no_process_clock_locale_or_attribute(agent, base, command):
    recent = {"type": "window", "default": "last_7_days"}
    within = {"column": "placed_at", "operator": "within", "value": {"parameter": "period"}}
    plan = {"resource": "orders", "select": [{"column": "id"}], "filters": within}
    agent.load(base, tools={"recent": {"description": "Recent.", "parameters": {"period": recent}, "plan": plan}})
    printed = {
        run(*command, "-p", agent.driver.policy_path, "--caller", json.dumps(caller), *clock, env=env).stdout
        for caller, clock, env in [
            (CLERK, [], {}),
            (OTHER_TENANT, ["--now", "2031-02-03T04:05:06Z"], {"TZ": "Asia/Tokyo", "LC_ALL": "tr_TR.UTF-8"}),
        ]
    }
    assert len(printed) == 1 and len(printed.pop()) > 500


def test_the_contract_is_the_same_on_every_engine(agent, driver, new_database, server_engine):
    other = Agent(driver, create_tables(new_database(server_engine))).load()
    assert other.contract("orders")["dictionary"] == agent.contract("orders")["dictionary"]
    assert other.definitions() == agent.definitions()


def ordered(**clauses):
    return {"resource": "orders", "select": [{"column": "id"}]} | clauses


def where(column, operator, value):
    return ordered(
        filters={"operator": "and", "conditions": [{"column": column, "operator": operator, "value": value}]}
    )


def nested(depth):
    group = {"column": "id", "operator": "=", "value": 1}
    for _ in range(depth):
        group = {"operator": "or", "conditions": [group]}
    return ordered(filters=group)


WRONG_FORM = [ordered(resource="customers"), {"select": [{"column": "id"}]}, ordered(sql="1"), ordered(limit="ten")]
WRONG_NAME = [
    ordered(select=[{"column": "cost"}]),
    ordered(select=[{"column": "margin"}]),
    where("status", ">", "paid"),
    where("status", "=", "lost"),
    where("priority", "in", [1, 4]),
    where("customer.country", "like", "D%"),
]
RIGHT = [
    where("placed_at", "within", "today"),
    where("customer.name", "like", "A%"),
    where("margin", ">", 1),
    nested(5),
]


def test_the_standalone_schema_comes_enumerated_and_generic(agent):
    enumerated = json.loads(describe(agent, "orders", "--json"))
    generic = json.loads(describe(agent, "orders", "--json", "--generic"))
    assert enumerated == agent.contract("orders")["schema"]
    assert "placed_at" not in compact(generic)
    for schema in (enumerated, generic):
        jsonschema.Draft202012Validator.check_schema(schema)
        assert schema["$schema"] == "https://json-schema.org/draft/2020-12/schema"
        assert [plan for plan in RIGHT if not fits(plan, schema)] == []
        assert [plan for plan in WRONG_FORM if fits(plan, schema)] == []
    assert [plan for plan in WRONG_NAME if fits(plan, enumerated) or not fits(plan, generic)] == []
    assert [plan for plan in RIGHT + WRONG_NAME if "error" not in agent.driver.run(plan, CLERK)] == RIGHT


def test_a_policy_that_opens_nothing_is_offered_no_join(agent):
    joined = ordered(join=[{"resource": "customers", "as": "c"}])
    assert not fits(joined, agent.contract("orders")["schema"])
    assert not re.search("join|combine|subplan|language", compact(agent.definitions()))
    assert fits(joined, agent.load(OPEN).contract("orders")["schema"])


def test_a_tool_schema_leaves_out_clauses_that_cannot_be_used(agent):
    tools = agent.load(toolset={"style": "per_resource"}).tools(MANAGER)
    assert {"filters", "group_by"} <= set(tools["query_orders"]["inputSchema"]["properties"])
    assert not {"filters", "group_by", "similar", "resource"} & set(tools["query_payroll"]["inputSchema"]["properties"])


def test_an_enumerated_tool_schema_ties_operators_and_values_to_their_column(agent):
    few = {name: CLOSED["resources"]["orders"]["columns"][name] for name in ("status", "total")}
    orders = {"scope": "public", "columns": few | {"id": {}}}
    agent.load({"resources": {"orders": orders}}, toolset={"style": "per_resource"})
    schema = agent.tools()["query_orders"]["inputSchema"]
    right = [where("status", "=", "paid"), where("status", "in", ["paid"]), where("total", ">", 5)]
    wrong = [where("status", ">", "paid"), where("status", "=", "lost"), where("total", "=", 5), where("id", "=", 1)]
    assert [plan for plan in right + wrong if fits(plan, schema)] == right


def test_where_the_tie_is_dear_columns_and_operators_are_still_listed(agent):
    schema = agent.load(toolset={"style": "per_resource"}).tools()["query_orders"]["inputSchema"]
    assert fits(where("status", ">", "lost"), schema)
    assert not fits(where("status", "<", "paid"), schema)
    generic = agent.load(toolset={"style": "per_resource", "detail": "generic"}).tools()["query_orders"]["inputSchema"]
    assert "placed_at" in compact(schema) and "placed_at" not in compact(generic)


@pytest.mark.parametrize("depth", [1, 2, 3, 5])
def test_filter_depth_shapes_the_schema_and_not_what_is_accepted(agent, depth):
    agent.load(toolset={"filter_depth": depth, "detail": "enumerated"})
    schema = agent.definitions(provider="anthropic")[1]["input_schema"]
    assert fits(nested(depth), schema) and not fits(nested(depth + 1), schema)
    assert agent.column("query_data", nested(5)) == [1]


def test_cost_weighs_each_property_and_each_filter_depth(agent):
    agent.load(toolset={"style": "per_resource"})
    tool = agent.definitions(provider="anthropic")[0]
    cost = json.loads(describe(agent, "orders", "--cost", "--json"))
    assert cost["dictionary"] == len(agent.contract("orders")["dictionary"].encode())
    assert cost["schema"] == len(compact(tool["input_schema"])) == cost["filter_depth"]["3"]
    assert cost["total"] == cost["dictionary"] + cost["schema"]
    assert cost["properties"] == {key: len(compact(part)) for key, part in tool["input_schema"]["properties"].items()}
    by_depth = list(cost["filter_depth"].values())
    assert len(by_depth) == 5 and by_depth == sorted(set(by_depth))
    assert re.search(
        rf"^  filters +{cost['properties']['filters']}$", describe(agent, "orders", "--cost"), re.MULTILINE
    )


def test_measures_and_computed_columns_are_listed(agent):
    double = {"term": {"function": "multiply", "args": [{"column": "total"}, {"value": 2}]}}
    revenue = {"term": {"function": "sum", "column": "total"}, "unit": "currency:USD"}
    agent.load(
        merged(CLOSED, {"resources": {"orders": {"computed": {"twice": double}, "measures": {"sales": revenue}}}})
    )
    contract = agent.contract("orders")
    assert {"twice", "sales in currency:USD: a measure, already aggregated; sort; having"} <= set(
        column_lines(contract["dictionary"])
    )
    assert fits(ordered(select=[{"column": "sales"}]), contract["schema"])
