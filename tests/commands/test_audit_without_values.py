"""With `audit.values: false` no value is recorded, wherever an agent puts it."""

import json

import pytest

from support.invoices import NORTH, Invoices
from support.workloads import policy, resource, select, where

VALUES = ("harbor", "4111222233")
NAME = {"column": "name"}


@pytest.fixture
def shop(tmp_path):
    shop = Invoices(tmp_path)
    with shop.editing() as settings:
        settings["audit"]["values"] = False
        plan = select("customers", "name", filters=where("name", "=", {"parameter": "name"}))
        settings["tools"] = {
            "find": {"description": "Finds.", "parameters": {"name": {"type": "string"}}, "plan": plan}
        }
    return shop


def only_record(shop):
    (record,) = shop.records()
    assert [value for value in VALUES if value in json.dumps(record).lower()] == []
    return record


@pytest.mark.parametrize(
    "clauses",
    [
        {"filters": NAME | {"operator": "=", "valeu": "Harbor", "vals": [4111222233]}},
        {"filter": NAME | {"operator": "=", "right": {"column": "Harbor"}}},
        {"filters": {"name": "Harbor"}},
        {"filters": ["name", "Harbor"]},
        {"filters": ["Harbor", "=", "name"]},
        {"filters": ["name", "=", "Harbor", 4111222233]},
        {"filters": ["name", "=", ["lower", "Harbor"]]},
        {"filters": ["or", [["name", "=", "Harbor"], ["id", "=", 4111222233]]]},
        {"select": [["Harbor", 4111222233, {"Harbor": 1}]], "sort": ["-Harbor", 4111222233]},
        {"select": [["json_key", "name", "Harbor"]], "with": {"Harbor": {}}},
        {"filters": {"Harbor": True, "a.Harbor": 1, "4111222233": 1}},
        {"filters": "name = 'Harbor'"},
        {"filters": '{"column": "name", "operator": "=", "value": "Harbor"'},
        {"filters": NAME | {"operator": "= Harbor"}},
        {"filters": NAME | {"operator": "=", "right": "Harbor"}},
        {"filters": NAME | {"operator": "=", "right": {"column": "Harbor"}}},
        {"filters": {"column": "name.Harbor", "operator": "is_null"}},
        {"select": [{"function": "concat", "args": [NAME, "Harbor", 4111222233]}]},
        {"select": [{"cases": [{"when": "Harbor", "then": "Harbor"}], "else": 4111222233, "as": "Harbor"}]},
        {"select": [{"column": ["Harbor"]}]},
        {"resource": "Harbor"},
        {"limit": 4111222233, "distinct": "Harbor", "cursor": "Harbor"},
    ],
    ids=json.dumps,
)
def test_a_value_in_the_wrong_place_is_not_recorded(shop, clauses):
    shop.query(select("customers", "name") | clauses, *NORTH, status=1)
    assert only_record(shop)["stage"] == "rejected"


@pytest.mark.parametrize(
    ("tool", "arguments", "recorded"),
    [
        ("Harbor", "{}", "?"),
        ("find", '{"Harbor": "x", "name": ["Harbor"]}', "find"),
        ("query_data", '{"resource": "Harbor"}', "query_data"),
        ("query_data", '{"filters": {"Harbor": 1, "Harbor": 2}}', "query_data"),
        ("describe_query_resource", '{"resource": "Harbor"}', "describe_query_resource"),
    ],
)
def test_a_value_in_a_call_is_not_recorded(shop, tool, arguments, recorded):
    shop.run("call", tool, arguments, *NORTH, status=1)
    assert only_record(shop)["tool"] == recorded


def test_a_refusal_keeps_the_names_that_the_policy_declares(shop):
    filters = {"column": "customer.name", "operator": "=", "valeu": "Harbor"}
    shop.query(select("invoices", {"function": "sum", "column": "total"}, "totl", filters=filters), *NORTH, status=1)
    record = only_record(shop)
    assert record["plan"] == {
        "resource": "invoices",
        "select": [{"function": "sum", "column": "total"}, {"column": "?"}],
        "filters": {"column": "customer.name", "operator": "=", "?": "?"},
    }
    assert record["error"]["errors"][:2] == [
        {"path": "select.1.column", "code": "unknown_column"},
        {"path": "filters.?", "code": "unknown_key"},
    ]


def test_a_json_key_is_not_recorded_as_its_default_alias(shop):
    shop.execute("ALTER TABLE customers ADD COLUMN custom JSON")
    with shop.editing() as settings:
        settings["resources"]["customers"] |= {"open": True, "columns": {"name": {}, "custom": {"any_key": True}}}
    step = {"resource": "customers", "select": [["json_key", "custom", "harbor"]], "sort": ["HARBOR"]}
    shop.query({"with": {"s": step}, "resource": "s", "select": [["max", "harbor"]], "sort": ["max_harbor"]}, *NORTH)
    assert only_record(shop)["stage"] == "executed"


def test_an_alias_does_not_repeat_a_value(shop):
    def plan(alias, value):
        terms = NAME | {"as": alias}, NAME | {"as": "shop"}
        return select("customers", *terms, filters=where("name", "=", value), sort=[{"column": alias}], limit=5)

    shop.query(plan("harbor_name", "Harbor Bakery"), *NORTH)
    assert only_record(shop)["plan"] == plan("alias_1", "?")


@pytest.mark.postgres
def test_a_value_that_the_database_repeats_is_not_recorded(new_database, driver):
    database = new_database("postgres")
    database.execute(
        "CREATE TABLE notes (id integer PRIMARY KEY, body text)",
        "CREATE VIEW numbers AS SELECT id, body::integer AS n FROM notes",
    )
    settings = policy(database.url, {"numbers": resource("id", "n")}, audit={"file": "audit.jsonl", "values": False})
    driver.load(settings, check=True)
    database.execute("""INSERT INTO notes VALUES (1, 'the "Harbor" inn')""")
    assert "Harbor" in driver.run(select("numbers", "n"))["detail"]
    text = (driver.folder / "audit.jsonl").read_text()
    assert "Harbor" not in text and "invalid input syntax for type integer: ?" in text
