"""PostgreSQL's own row security must never empty or thin an answer in silence."""

import contextlib
import re

import pytest
import yaml

from support.cli import run
from support.workloads import account, policy, resource, select

pytestmark = pytest.mark.postgres

COUNT = {"function": "count"}
SETTING = "current_setting('app.shop', true)"
FUNCTIONS = [
    f"CREATE FUNCTION shop() RETURNS text LANGUAGE sql STABLE AS $$ SELECT {SETTING} $$",
    "CREATE FUNCTION is_own(s text) RETURNS boolean LANGUAGE plpgsql AS $$ BEGIN RETURN s = shop(); END $$",
]


@pytest.fixture
def secured(new_database):
    """`secured(statements)` gives a reader's URL. READER in a statement is that account."""
    database = new_database("postgres")
    database.create_table("notes", {"id": "integer", "shop": "string"}, [(1, "north"), (2, "south")], key="id")
    database.create_table("shops", {"id": "integer"}, [[1]], key="id")
    database.execute("ALTER TABLE notes ENABLE ROW LEVEL SECURITY", *FUNCTIONS)
    database.execute("CREATE VIEW as_owner AS SELECT * FROM notes")
    with contextlib.ExitStack() as stack:
        user, password = stack.enter_context(account(database, "SELECT ON notes, shops, as_owner"))

        def prepare(*statements):
            database.execute(*(statement.replace("READER", user) for statement in statements))
            return database.server.url(database.name, user=user, password=password)

        prepare.database = database
        yield prepare
        database.execute("DROP TABLE notes CASCADE")


@pytest.mark.parametrize(
    ("statements", "cause"),
    [
        ([], "no policy"),
        (["CREATE POLICY p ON notes TO pg_monitor USING (true)"], "no policy"),
        (["CREATE POLICY p ON notes FOR UPDATE USING (true)"], "no policy"),
        (["CREATE POLICY p ON notes AS RESTRICTIVE USING (true)"], "no policy"),
        ([f"CREATE POLICY p ON notes USING (id = 1 OR shop = {SETTING})"], '"app.shop"'),
        (["CREATE POLICY p ON notes USING (id = 1 OR is_own(shop))"], '"app.shop"'),
        (
            ["CREATE POLICY p ON notes USING (true)", "CREATE POLICY q ON notes AS RESTRICTIVE USING (is_own(shop))"],
            '"q"',
        ),
        (["CREATE POLICY p ON notes USING (shop = current_user)"], "none of its rows"),
        (["ALTER TABLE notes OWNER TO READER", "ALTER TABLE notes FORCE ROW LEVEL SECURITY"], "no policy"),
    ],
)
def test_a_table_whose_rows_row_security_withholds_does_not_load(secured, driver, statements, cause):
    (error,) = driver.load(policy(secured(*statements), {"notes": resource("id")}))["errors"]
    assert (error["code"], error["path"]) == ("row_security", "resources.notes")
    assert all(words in error["message"] for words in (cause, "row security", "BYPASSRLS", "CREATE POLICY"))


@pytest.mark.parametrize(
    ("statements", "count"),
    [
        (["CREATE POLICY p ON notes USING (is_own(shop))", "CREATE POLICY q ON notes TO READER USING (true)"], 2),
        (["ALTER ROLE READER BYPASSRLS"], 2),
        (["ALTER TABLE notes OWNER TO READER"], 2),
        (["CREATE POLICY p ON notes USING (is_own(shop))", "ALTER ROLE READER SET app.shop = 'north'"], 1),
        (["CREATE POLICY p ON notes USING (id > 1)"], 1),
        (["CREATE POLICY p ON notes USING (id > 1)", "TRUNCATE notes"], 0),
    ],
)
def test_row_security_that_serves_this_account_is_no_obstacle(secured, driver, statements, count):
    driver.load(policy(secured(*statements), {"notes": resource("id")}), check=True)
    assert driver.rows(select("notes", COUNT)) == [{"count": count}]


def test_a_view_is_judged_by_whom_it_reads_as(secured, driver):
    view = {"as_owner": resource("id")}
    driver.load(policy(secured(), view), check=True)
    assert driver.rows(select("as_owner", COUNT)) == [{"count": 2}]
    refusal = driver.load(policy(secured("ALTER VIEW as_owner OWNER TO READER"), view))
    assert [error["code"] for error in refusal["errors"]] == ["row_security"]


def test_init_leaves_such_a_table_out_and_says_why(secured):
    done = run("init", secured(), "--open", "-o", "-")
    assert list(yaml.safe_load(done.stdout)["resources"]) == ["as_owner", "shops"]
    assert "Left out notes. The database's row security" in done.stderr


def test_the_grants_that_check_prints_let_their_reader_see_the_rows(secured, driver):
    driver.load(policy(secured.database.url, {"notes": resource("id")}), check=True)
    printed = run("check", "-p", driver.policy_path).stdout
    url = secured(*(line.replace("querygate_reader", "READER") for line in re.findall(r"CREATE POLICY .*", printed)))
    driver.load(policy(url, {"notes": resource("id")}), check=True)
    assert driver.rows(select("notes", COUNT)) == [{"count": 2}]
