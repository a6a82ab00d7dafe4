"""A draft shows the rows that the application would: none that are deleted, and all that the tenant owns."""

import re

import pytest

from support import cli
from support.workloads import policy, resource, select


def load_draft(driver, database, *options):
    """Gives the notes of `init`."""
    done = cli.run("init", database.url, "-o", "-", *options)
    assert done.returncode == 0, done.stderr
    text = re.sub(r"(?m)^      # ", "      ", done.stdout)
    driver.load(text.replace("${QUERYGATE_DATABASE_URL}", database.url), check=True)
    return done.stderr


def ids(driver, name, tenant=1):
    return [row["id"] for row in driver.rows(select(name, "id"), {"tenant_id": tenant})]


def warnings_of(driver):
    return set(re.findall(r"\d: (\w+): ", cli.run("check", "-p", driver.policy_path).stdout))


@pytest.mark.parametrize("options", [[], ["--open"]])
def test_deleted_rows_are_left_out(database, driver, options):
    time = database.native_type("datetime")
    marks = {
        "flagged": ("is_deleted boolean NOT NULL", "false", "true"),
        "camel": ('"isDeleted" boolean', "NULL", "true"),
        "numbered": ("deleted integer NOT NULL", "0", "2"),
        "decimals": ("del_flag numeric(1) NOT NULL", "0", "1"),
        "timed": (f"deleted_on {time}", "NULL", "'2026-01-01 00:00:00'"),
        "archived": (f"deleted_at {time}, is_deleted boolean NOT NULL", "'2026-01-01 00:00:00', false", "NULL, true"),
    }
    for table, (columns, live, deleted) in marks.items():
        database.execute(
            f"CREATE TABLE {table} (id integer PRIMARY KEY, tenant_id integer NOT NULL, {columns})",
            f"INSERT INTO {table} VALUES (1, 1, {live}), (2, 1, {deleted})",
        )
    assert "flagged.is_deleted" in load_draft(driver, database, *options)
    assert {table: ids(driver, table) for table in marks} == {table: [1] for table in marks}
    assert not warnings_of(driver) & {"no_rows", "deleted_rows_visible"}


def test_what_only_looks_like_a_mark_hides_no_row(new_database, driver):
    database = new_database("sqlite")
    database.execute(
        "CREATE TABLE commits (id INTEGER PRIMARY KEY, added INTEGER, deleted INTEGER)",
        "CREATE TABLE removals (id INTEGER PRIMARY KEY, deleted_at DATETIME NOT NULL)",
        "CREATE TABLE lettered (id INTEGER PRIMARY KEY, is_deleted CHAR(1))",
        "INSERT INTO commits VALUES (1, 3, 4)",
        "INSERT INTO removals VALUES (1, '2026-01-01 00:00:00')",
        "INSERT INTO lettered VALUES (1, 'N')",
    )
    assert "cannot read their type: lettered.is_deleted." in load_draft(driver, database, "--open")
    assert [ids(driver, table) for table in ("commits", "removals", "lettered")] == [[1], [1], [1]]


@pytest.mark.parametrize(
    ("scope", "warned"), [("public", True), ({"column": "is_deleted", "operator": "=", "value": False}, False)]
)
def test_check_warns_of_a_flag_that_the_policy_does_not_use(new_database, driver, scope, warned):
    database = new_database("sqlite")
    database.execute("CREATE TABLE notes (id INTEGER PRIMARY KEY, is_deleted BOOLEAN NOT NULL)")
    driver.load(policy(database.url, {"notes": resource("id", scope=scope)}), check=True)
    assert ("deleted_rows_visible" in warnings_of(driver)) == warned


def owned(table, *links):
    columns = [f"{link}_id integer" for link in links]
    keys = [f"FOREIGN KEY ({link}_id) REFERENCES {link}s (id)" for link in links]
    return f"CREATE TABLE {table} (id integer PRIMARY KEY, {', '.join(columns + keys)})"


def test_a_row_with_several_optional_owners(database, driver):
    database.execute(
        "CREATE TABLE invoices (id integer PRIMARY KEY, tenant_id integer NOT NULL)",
        "CREATE TABLE colours (id integer PRIMARY KEY)",
        # This owner gets its own scope over an optional link, and its name comes after that of its heir.
        owned("subscriptions", "invoice"),
        owned("fees", "invoice", "subscription", "colour", "fee"),
        owned("taxes", "fee"),
        "INSERT INTO invoices VALUES (1, 1), (2, 2)",
        "INSERT INTO colours VALUES (1)",
        "INSERT INTO subscriptions VALUES (1, 1), (2, 2)",
        """INSERT INTO fees VALUES (1, 1, NULL, 1, NULL), (2, NULL, 1, NULL, NULL),
           (4, 2, NULL, NULL, NULL), (5, NULL, 2, NULL, NULL), (6, 1, 2, NULL, NULL), (7, NULL, NULL, 1, NULL)""",
        "INSERT INTO fees VALUES (3, 1, 1, NULL, 1)",
        "INSERT INTO taxes VALUES (1, 2), (2, 5), (3, 6)",
    )
    load_draft(driver, database)
    assert (ids(driver, "fees", 1), ids(driver, "fees", 2)) == ([1, 2, 3], [4, 5])
    assert (ids(driver, "taxes", 1), ids(driver, "taxes", 2)) == ([1], [2])


def test_owners_that_own_each_other(new_database, driver):
    database = new_database("sqlite")
    database.execute(
        "CREATE TABLE invoices (id integer PRIMARY KEY, tenant_id integer NOT NULL)",
        owned("alerts", "invoice", "refund"),
        owned("payments", "invoice", "refund"),
        owned("refunds", "invoice", "payment"),
        "INSERT INTO invoices VALUES (1, 1), (2, 2)",
        "INSERT INTO payments VALUES (1, 1, NULL), (2, 2, NULL)",
        "INSERT INTO refunds VALUES (1, NULL, 1), (2, NULL, 2), (3, 1, NULL)",
        "INSERT INTO alerts VALUES (1, NULL, 1), (2, NULL, 2)",
    )
    load_draft(driver, database)
    assert [ids(driver, table) for table in ("payments", "refunds", "alerts")] == [[1], [1, 3], [1]]


def test_every_scope_of_a_long_chain_of_optional_owners_runs(new_database, driver):
    database = new_database("sqlite")
    database.execute(
        "CREATE TABLE invoices (id integer PRIMARY KEY, tenant_id integer NOT NULL)",
        owned("t0s", "invoice"),
        "INSERT INTO invoices VALUES (1, 1)",
        "INSERT INTO t0s VALUES (1, 1)",
    )
    for level in range(1, 9):
        database.execute(owned(f"t{level}s", "invoice", f"t{level - 1}"), f"INSERT INTO t{level}s VALUES (1, NULL, 1)")
    load_draft(driver, database)
    shown = [ids(driver, f"t{level}s") for level in range(9)]
    assert (shown[:3], shown[-1]) == ([[1]] * 3, [])
