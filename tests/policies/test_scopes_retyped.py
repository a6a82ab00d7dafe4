"""A column that a scope reads changes its type under a running gate. The scope must not admit more than it did."""

import pytest

from support.workloads import policy, resource, select, told_to_agent, where

OWN = where("tenant_id", "=", {"caller": "tenant_id"})
CALLER = {"tenant_id": 1}
IDS = select("notes", "id", sort=[{"column": "id"}])


def retype(database, table, column, portable):
    native = database.native_type(portable)
    if database.engine == "postgres":
        database.execute(f"ALTER TABLE {table} ALTER {column} TYPE {native} USING {column}::text::{native}")
    elif database.engine == "duckdb":
        database.execute(f"ALTER TABLE {table} ALTER {column} TYPE {native}")
    elif database.engine == "sqlite":
        database.execute(
            f"ALTER TABLE {table} RENAME {column} TO earlier",
            f"ALTER TABLE {table} ADD {column} {native}",
            f"UPDATE {table} SET {column} = earlier",
        )
    else:
        database.execute(f"ALTER TABLE {table} MODIFY {column} {native}")


def assert_not_widened(driver, ids):
    """Twice, since a server may answer a prepared statement otherwise than a new one."""
    for _ in range(2):
        reply = driver.run(IDS, CALLER)
        refused = reply.get("error") == "unavailable" or "resources.notes" in driver.request("degraded")
        assert (refused and "rows" not in reply) or [row["id"] for row in reply["rows"]] in (ids, []), reply


@pytest.mark.parametrize(
    ("column", "old", "settings", "new"),
    [
        ("tenant_id", "integer", {"scope": OWN}, "1-other-org"),
        ("tenant_id", "integer", {"scope": where("tenant_id", "between", [1, 1])}, "1 more"),
        ("folder_id", "integer", {"scope": {"through": "folder"}}, "1x"),
        ("hidden", "boolean", {"scope": where("hidden", "=", False)}, "yes"),
        ("hidden", "integer", {"soft_delete": "hidden"}, "deleted"),
    ],
    ids=["equal", "between", "through", "a flag", "soft delete"],
)
def test_a_number_that_becomes_text_admits_no_more(database, driver, column, old, settings, new):
    database.create_table("folders", {"id": "integer", "tenant_id": "integer"}, [(1, 1)], key="id")
    database.create_table("notes", {"id": "integer", column: old}, [(1, int(column != "hidden"))], key="id")
    relations = {"folder": {"resource": "folders", "match": {column: "id"}}} if column == "folder_id" else {}
    resources = {"folders": resource(scope=OWN), "notes": resource("id", relations=relations, **settings)}
    driver.load(policy(database.url, resources, caller={"tenant_id": "integer"}), check=True)
    for _ in range(3):
        assert driver.rows(IDS, CALLER) == [{"id": 1}]
    retype(database, "notes", column, "string")
    database.execute(f"INSERT INTO notes (id, {column}) VALUES (2, '{new}')")
    assert_not_widened(driver, [1])


def test_a_date_that_gains_a_time_admits_no_more(database, driver):
    database.create_table("notes", {"id": "integer", "day": "date"}, [(1, "2026-03-02")], key="id")
    driver.load(policy(database.url, {"notes": resource("id", scope=where("day", ">", "2026-03-01"))}), check=True)
    assert driver.rows(IDS) == [{"id": 1}]
    retype(database, "notes", "day", "datetime")
    database.execute("INSERT INTO notes (id, day) VALUES (2, '2026-03-01 10:00:00')")
    assert_not_widened(driver, [1])


@pytest.mark.parametrize("engine", ["mysql", "mariadb"])
def test_the_operator_is_told_which_column_changed_and_a_wider_number_is_no_change(database, driver):
    database.create_table("notes", {"id": "integer", "tenant_id": "integer"}, [(1, 1), (2, 2)], key="id")
    loaded = policy(database.url, {"notes": resource("id", scope=OWN)}, caller={"tenant_id": "integer"})
    driver.load(loaded, check=True)
    retype(database, "notes", "tenant_id", "bigint")
    assert driver.rows(IDS, CALLER) == [{"id": 1}]
    retype(database, "notes", "tenant_id", "string")
    refusal = driver.run(IDS, CALLER)
    assert '"tenant_id" of "notes", whose type has changed' in refusal["detail"]
    assert "tenant_id" not in told_to_agent(refusal)
    driver.load(loaded, check=True)
    assert driver.rows(IDS, CALLER) == [{"id": 1}]


def test_a_key_that_becomes_text_frees_no_row_of_a_ban(database, driver):
    database.create_table("notes", {"id": "integer"}, [[1], [2]], key="id")
    database.create_table("bans", {"id": "integer", "note_id": "integer"}, [(1, 2)], key="id")
    bans = {"bans": {"resource": "bans", "many": True, "match": {"id": "note_id"}}}
    notes = resource("id", scope={"relation": "bans", "operator": "none"}, relations=bans)
    driver.load(policy(database.url, {"notes": notes, "bans": resource()}), check=True)
    assert driver.rows(IDS) == [{"id": 1}]
    retype(database, "bans", "note_id", "string")
    assert_not_widened(driver, [1])
