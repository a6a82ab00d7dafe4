"""The schema changes under a running gate, or before one starts. What depends on the change closes, and no more."""

import json

import pytest

from support import cli
from support.serving import soon, write_policy
from support.workloads import policy, resource, select, where

OWN = where("tenant_id", "=", {"caller": "tenant_id"})
CALLER = {"tenant_id": 1}
ATTRIBUTES = {"tenant_id": "integer"}


def fill(database):
    orders = {"id": "integer", "tenant_id": "integer", "total": "integer", "currency": "string", "gone": "integer"}
    rows = [(1, 1, 10, "EUR", 0), (2, 2, 20, "EUR", 0), (3, 1, 30, "EUR", 1)]
    database.create_table("orders", orders, rows, key="id")
    items = {"id": "integer", "order_id": "integer", "label": "string"}
    database.create_table("items", items, [(1, 1, "own"), (2, 2, "other")], key="id")
    database.create_table("tags", {"code": "integer", "name": "string"}, [(1, "red")])
    return database


def shop(database):
    orders = resource(
        "id",
        {"total": {"unit_column": "currency"}},
        scope=OWN,
        soft_delete="gone",
        computed={"twice": {"term": {"function": "add", "args": [{"column": "total"}] * 2}}},
        relations={"items": {"resource": "items", "many": True, "match": {"id": "order_id"}}},
    )
    to_order = {"order": {"resource": "orders", "match": {"order_id": "id"}}}
    items = resource("id", "label", scope={"through": "order"}, relations=to_order)
    labels = {"description": "Labels.", "plan": select("items", "id", filters=where("label", "!=", "x"))}
    return policy(
        database.url,
        {"orders": orders, "items": items, "tags": resource("name", key="code")},
        caller=ATTRIBUTES,
        tools={"labels": labels},
        toolset={"resources": ["orders", "items", "tags"], "tools": ["labels"]},
    )


PLANS = {
    "orders": (select("orders", "id"), [{"id": 1}]),
    "orders.columns.total": (select("orders", "total"), [{"total": 10}]),
    "orders.computed.twice": (select("orders", "twice"), [{"twice": 20}]),
    "items": (select("items", "id"), [{"id": 1}]),
    "items.columns.label": (select("items", "label"), [{"label": "own"}]),
    "tags": (select("tags", "name"), [{"name": "red"}]),
}
WITH_ITEMS = {"items", "labels"}
WITH_ORDERS = {"orders", "items.relations.order", *WITH_ITEMS}
CLOSES = {
    "orders.tenant_id": WITH_ORDERS,
    "orders.gone": WITH_ORDERS,
    "orders.total": {"orders.columns.total", "orders.computed.twice"},
    "orders.currency": {"orders.columns.total", "orders.computed.twice"},
    "items.order_id": {"orders.relations.items", "items.relations.order", *WITH_ITEMS},
    "items.label": {"items.columns.label", "labels"},
    "tags.code": {"tags"},
}


def closed(driver):
    return {path.partition(".")[2] for path in driver.request("degraded")}


def comes_to_close(driver, parts):
    """A failed request makes the gate look sooner."""

    def has_closed():
        for plan, _ in PLANS.values():
            driver.run(plan, CALLER)
        return closed(driver) == parts

    return soon(has_closed) or pytest.fail(str(driver.request("degraded")))


def assert_only_these_are_closed(driver, parts):
    assert closed(driver) == parts
    for name, (plan, rows) in PLANS.items():
        reply = driver.run(plan, CALLER)
        if name in parts or plan["resource"] in parts:
            assert reply["errors"][0]["code"] in ("unknown_column", "unknown_resource"), reply
        else:
            assert [{key: row[key] for key in rows[0]} for row in reply["rows"]] == rows, reply
    tools = [tool["name"] for tool in driver.request("tools", caller=CALLER)["tools"]]
    assert ("labels" in tools) == ("labels" not in parts)


def start(driver, loaded):
    return driver.request("load", policy=str(write_policy(driver.folder, loaded)), partial=True)


def rename(database, table, old, new):
    database.execute(f"ALTER TABLE {table} RENAME COLUMN {old} TO {new}")


def retype(database, table, column, native):
    database.execute(f"ALTER TABLE {table} DROP COLUMN {column}", f"ALTER TABLE {table} ADD {column} {native}")


@pytest.mark.parametrize("column", CLOSES)
def test_a_gate_starts_without_what_needs_a_missing_column(new_database, driver, column):
    database = fill(new_database())
    rename(database, *column.split("."), "elsewhere")
    assert driver.load(shop(database))["error"] == "invalid_policy"
    assert start(driver, shop(database)) == {"ok": True}
    assert_only_these_are_closed(driver, CLOSES[column])


@pytest.mark.concurrent
@pytest.mark.parametrize("column", ["orders.tenant_id", "orders.total"])
def test_a_running_gate_closes_what_needs_a_column_until_it_returns(database, driver, column):
    driver.load(shop(fill(database)), check=True)
    table, name = column.split(".")
    rename(database, table, name, "elsewhere")
    assert comes_to_close(driver, CLOSES[column])
    assert_only_these_are_closed(driver, CLOSES[column])
    assert "elsewhere" not in driver.request_text("contract", resource="orders", caller=CALLER)
    rename(database, table, "elsewhere", name)
    assert comes_to_close(driver, set())
    assert_only_these_are_closed(driver, set())


def test_a_table_or_a_view_that_is_gone_closes_its_resource(new_database, driver):
    database = fill(new_database())
    database.execute("CREATE VIEW labelled AS SELECT name FROM tags", "DROP TABLE tags")
    loaded = shop(database)
    loaded["resources"]["labelled"] = resource("name")
    assert start(driver, loaded) == {"ok": True}
    assert_only_these_are_closed(driver, {"tags", "labelled"})


@pytest.mark.parametrize("column", ["orders.tenant_id", "orders.gone", "items.order_id", "tags.code"])
def test_a_retyped_column_closes_its_conditions_until_it_is_changed_back(new_database, driver, column):
    database = fill(new_database())
    driver.load(shop(database), check=True)
    table, name = column.split(".")
    rename(database, table, name, "kept")
    database.execute(f"ALTER TABLE {table} ADD {name} TEXT", f"UPDATE {table} SET {name} = kept")
    assert comes_to_close(driver, CLOSES[column])
    assert_only_these_are_closed(driver, CLOSES[column])
    database.execute(f"ALTER TABLE {table} DROP COLUMN {name}")
    rename(database, table, "kept", name)
    assert comes_to_close(driver, set())


def test_a_retyped_column_closes_its_units_and_terms_and_is_still_shown(new_database, driver):
    database = fill(new_database())
    loaded = shop(database)
    loaded["resources"]["orders"]["columns"]["currency"] = {}
    loaded["resources"]["orders"]["computed"]["money"] = {"term": {"column": "currency"}}
    driver.load(loaded, check=True)
    retype(database, "orders", "currency", "INTEGER DEFAULT 978")
    assert comes_to_close(driver, {*CLOSES["orders.currency"], "orders.computed.money"})
    assert driver.rows(select("orders", "currency"), CALLER) == [{"currency": 978}]


def test_a_gate_that_starts_over_the_wrong_type_recovers_when_that_is_undone(new_database, driver):
    database = new_database()
    database.create_table("notes", {"id": "integer", "path": "integer"}, [(1, 5)], key="id")
    notes = {"notes": resource("id", scope=where("path", "starts_with", "/a"))}
    assert start(driver, policy(database.url, notes)) == {"ok": True}
    assert closed(driver) == {"notes"}
    retype(database, "notes", "path", "TEXT DEFAULT '/a/b'")
    assert soon(lambda: driver.run(select("notes", "id")).get("rows") == [{"id": 1}])


def test_what_reads_a_closed_column_does_not_get_round_its_entry(new_database, driver):
    """The table still has the column. Without its entry it would have no mask, and the scope no labels."""
    database = new_database()
    columns = {"id": "integer", "email": "string", "state": "string"}
    database.create_table("people", columns, [(1, "ann@example.com", "B")], key="id")
    state = {"state": {"enum": {"banned": "B"}, "unit_column": "left"}}
    email = {"email": {"mask": "email", "unit_column": "left"}}
    resources = {
        "people": resource("id", email, computed={"address": {"term": {"column": "email"}}}),
        "members": resource("id", state, table="people", scope=where("state", "!=", "banned")),
    }
    assert start(driver, policy(database.url, resources)) == {"ok": True}
    assert driver.run(select("people", "address"))["errors"][0]["code"] == "unknown_column"
    assert driver.run(select("members", "id"))["errors"][0]["code"] == "unknown_resource"


def aliased(database, driver, **columns):
    """A policy in which `org` is exposed as `tenant_id`."""
    database.create_table("notes", {"id": "integer", "org": "integer", "body": "string"} | columns, key="id")
    notes = resource("id", "body", {"org": {"as": "tenant_id"}}, scope=OWN)
    driver.load(policy(database.url, {"notes": notes}, caller=ATTRIBUTES), check=True)


def notices(driver, database):
    """Waits until the gate has read the catalog again, which a column that leaves makes plain."""
    database.execute("ALTER TABLE notes DROP COLUMN body")
    return soon(lambda: driver.run(select("notes", "body"), CALLER) and closed(driver))


def test_a_new_column_is_not_shown_and_takes_over_no_scope(new_database, driver):
    database = new_database()
    aliased(database, driver)
    database.execute("INSERT INTO notes (id, org) VALUES (1, 1), (2, 2)")
    database.execute("ALTER TABLE notes ADD tenant_id INTEGER DEFAULT 1", "ALTER TABLE notes ADD salary INTEGER")
    assert notices(driver, database)
    assert driver.rows(select("notes", "id", "tenant_id"), CALLER) == [{"id": 1, "tenant_id": 1}]
    assert driver.run(select("notes", "salary"), CALLER)["errors"][0]["code"] == "unknown_column"


def test_a_scope_whose_column_left_does_not_turn_to_an_exposed_name(new_database, driver):
    database = new_database()
    aliased(database, driver, tenant_id="integer")
    database.execute("INSERT INTO notes (id, org, tenant_id) VALUES (1, 1, 2)", "ALTER TABLE notes DROP tenant_id")
    assert notices(driver, database)
    assert driver.run(select("notes", "id"), CALLER)["errors"][0]["code"] == "unknown_resource"


def test_a_new_label_of_an_enum_can_be_asked_for(new_database, server_engine, driver):
    database, postgres = new_database(server_engine), server_engine == "postgres"
    database.execute(*["CREATE TYPE mood AS ENUM ('low')"] * postgres)
    mood = "mood" if postgres else "enum('low')"
    database.execute(f"CREATE TABLE days (id integer PRIMARY KEY, mood {mood})")
    driver.load(policy(database.url, {"days": resource("id", "mood")}), check=True)
    high = select("days", "id", filters=where("mood", "=", "high"))
    assert driver.run(high)["errors"][0]["code"] == "value_not_in_enum"
    database.execute(
        "ALTER TYPE mood ADD VALUE 'high'" if postgres else "ALTER TABLE days MODIFY mood enum('low', 'high')",
        "INSERT INTO days VALUES (1, 'low'), (2, 'high')",
    )
    assert soon(lambda: driver.run(high).get("rows") == [{"id": 2}])


def test_refused_requests_do_not_each_read_the_catalog(new_database, driver):
    database = fill(new_database())
    rename(database, "tags", "code", "elsewhere")
    assert start(driver, shop(database)) == {"ok": True}
    # Were the catalog read for each, the gate would follow every one of these changes at once.
    followed = 0
    for number in range(20):
        rename(database, "tags", *(("code", "elsewhere") if number % 2 else ("elsewhere", "code")))
        driver.run(select("tags", "name"))
        followed += bool(closed(driver)) == bool(number % 2)
    assert followed < 20


@pytest.mark.parametrize(
    "mistake",
    [{"scope": None}, {"scope": where("code", "==", 1)}, {"max_limit": 0}, {"colums": {}}],
    ids=["no scope", "no such operator", "a bad number", "a misspelt key"],
)
def test_a_mistake_that_no_schema_explains_still_stops_a_start(new_database, driver, mistake):
    database = fill(new_database())
    rename(database, "orders", "total", "elsewhere")
    loaded = shop(database)
    loaded["resources"]["tags"] |= mistake
    refusal = start(driver, loaded)
    assert {error["path"].split(".")[1] for error in refusal["errors"]} == {"tags"}


def test_query_answers_and_says_what_is_closed_while_check_fails(new_database, tmp_path):
    database = fill(new_database())
    rename(database, "orders", "total", "elsewhere")
    options = ["-p", write_policy(tmp_path, shop(database)), "--caller", json.dumps(CALLER)]
    done = cli.run("query", "-", *options, stdin=json.dumps(select("orders", "id")))
    assert json.loads(done.stdout)["rows"] == [{"id": 1}]
    assert done.returncode == 0 and "resources.orders.columns.total" in done.stderr
    checked = cli.run("check", *options)
    assert checked.returncode == 2 and "resources.orders.columns.total" in checked.stderr
