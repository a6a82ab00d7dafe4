"""Types, encodings, collations and extensions as they are found on other people's servers."""

import base64
import contextlib

import pytest
import yaml

from support.cli import run
from support.workloads import account, policy, resource, select, where

ID, V = {"column": "id"}, {"column": "v"}
MYSQL = pytest.mark.parametrize("engine", ["mysql", "mariadb"])
POSTGRES = pytest.mark.parametrize("engine", ["postgres"])


def load(database, driver, declared, stored, reading=None, **settings):
    """Makes `t` with `id`, from 0, and `v`."""
    database.create_table("t", {"id": "integer", "v": declared}, enumerate(stored), key="id")
    driver.load(policy(database.url, {"t": resource("id", {"v": reading or {}})}, **settings), check=True)


def values(driver, *columns, **clauses):
    rows = [list(row.values()) for row in driver.rows(select("t", *columns, **clauses))]
    return [row[0] for row in rows] if len(columns) == 1 else rows


def matching(driver, operator, value):
    return values(driver, "id", filters=where("v", operator, value), sort=[ID])


@pytest.mark.parametrize(("bare", "whole"), [("char(32)", "char(36)"), ("varchar(40)", "varchar(40)")])
def test_a_uuid_without_hyphens_is_read_filtered_and_joined(database, driver, bare, whole):
    uuid = "1b9d6bcd-bbfd-4b2d-9b5d-ab8dfbbd4bed"
    database.create_table("t", {"id": "integer", "v": bare}, [(0, uuid.replace("-", "")), (1, "a" * 32)], key="id")
    database.create_table("bare", {"v": bare, "n": "integer"}, [(uuid.replace("-", ""), 1)], key="v")
    database.create_table("whole", {"v": whole, "n": "integer"}, [(uuid, 2)], key="v")
    typed = {"v": {"type": "uuid"}}
    relations = {name: {"resource": name, "match": {"v": "v"}} for name in ("bare", "whole")}
    resources = {"t": resource("id", typed, relations=relations), "bare": resource("n"), "whole": resource("n", typed)}
    driver.load(policy(database.url, resources), check=True)
    assert values(driver, "v", "bare.n", "whole.n", filters=where("v", "=", uuid.upper())) == [[uuid, 1, 2]]
    assert matching(driver, "not_in", [uuid]) == [1]


@MYSQL
def test_a_float_keeps_the_digits_that_were_written(database, driver):
    written = [0.1, 52.520008, -1234.567, 16777216, 7654321, 1.1754944e-10, 3e38, 0]
    load(database, driver, "float", written)
    assert values(driver, "v", sort=[ID]) == written
    assert [matching(driver, "=", value) for value in written] == [[id] for id in range(len(written))]


@POSTGRES
@pytest.mark.parametrize(
    ("declared", "shown", "spellings"),
    [
        ("inet", "192.0.2.7", ["192.0.2.7/32"]),
        ("inet", "2001:db8::1", ["2001:0DB8:0:0:0:0:0:1", "2001:db8::1/128"]),
        ("inet", "192.0.2.7/24", []),
        ("cidr", "192.0.2.7/32", ["192.0.2.7"]),
        ("macaddr", "08:00:2b:0a:02:03", ["08-00-2B-0A-02-03", "0800.2b0a.0203"]),
        ("macaddr8", "08:00:2b:0a:02:03:04:05", ["08-00-2B-0A-02-03-04-05"]),
    ],
)
def test_an_address_is_shown_as_psql_shows_it_and_found_in_any_spelling(database, driver, declared, shown, spellings):
    load(database, driver, declared, [shown])
    assert values(driver, "v") == [shown]
    for spelling in [shown, *spellings]:
        assert matching(driver, "=", spelling) == matching(driver, "in", [spelling, "nonsense"]) == [0], spelling
        assert matching(driver, "!=", spelling) == []
    assert matching(driver, "=", "999.1.1.1") == []


def test_a_binary_key_is_filtered_and_grouped_by_the_value_shown(database, driver):
    keys = [bytes(range(16)), bytes(range(240, 256)), bytes(range(16))]
    first, second = (base64.b64encode(key).decode() for key in keys[:2])
    load(database, driver, "binary(16)" if database.engine in ("mysql", "mariadb") else "binary", keys)
    assert [matching(driver, "=", second), matching(driver, "not_in", [second])] == [[1], [0, 2]]
    assert values(driver, "v", {"function": "count"}, group_by=[V], sort=[V]) == [[first, 2], [second, 1]]
    assert driver.run(select("t", "id", filters=where("v", "=", "no base64!")))["errors"][0]["path"] == "filters.value"


@POSTGRES
def test_an_escape_that_stands_for_no_character_spoils_no_other_field(database, driver):
    documents = [r'{"k": "a", "x": "\u0000"}', r'{"k": "b", "x": "\ud83d"}', r'{"k": "\\u0000 \ud83d\ude00 \u0000"}']
    load(database, driver, "pg_catalog.json", documents, {"from": "v", "path": ["k"], "type": "string"})
    assert values(driver, "v", sort=[ID]) == ["a", "b", "\\u0000 😀 \ufffd"]


LEVELS = ["low", "medium", "high"]


@pytest.fixture(params=["an enum", "a domain over one"])
def levels(request, server_engine, new_database, driver):
    database, declared = new_database(server_engine), f"enum{tuple(LEVELS)}"
    if server_engine == "postgres":
        database.execute(f"CREATE TYPE level AS ENUM {tuple(LEVELS)}", "CREATE DOMAIN wrapped AS level")
        declared = "level" if request.param == "an enum" else "wrapped"
    load(database, driver, declared, ["high", "low", "medium", None, "low"], cursor_secret="s" * 16)
    return database


def test_a_databases_enum_has_its_declared_order_in_every_clause(levels, driver):
    assert values(driver, "id", sort=[V]) == [1, 4, 2, 0, 3]
    assert values(driver, "v", distinct=True, sort=[V | {"direction": "desc"}]) == ["high", "medium", "low", None]
    assert values(driver, "v", group_by=[V], sort=[V]) == [*LEVELS, None]
    assert values(driver, {"function": "min", "column": "v"}, {"function": "max", "column": "v"}) == [["low", "high"]]
    assert [matching(driver, ">", "low"), matching(driver, "between", ["low", "medium"])] == [[0, 2], [1, 2, 4]]
    assert [matching(driver, "=", "high"), matching(driver, "contains", "IU")] == [[0], [2]]
    assert values(driver, {"function": "dense_rank", "over": {"sort": [V]}}, sort=[ID]) == [3, 1, 2, 4, 1]
    capped = {"function": "least", "args": [V, {"value": "medium"}]}
    assert values(driver, capped, sort=[ID]) == ["medium", "low", "medium", None, "low"]
    highest = {"plan": select("t", {"function": "max", "column": "v"})}
    assert values(driver, "id", filters={"column": "v", "operator": "<", "right": highest}, sort=[ID]) == [1, 2, 4]
    lowest = {"as": "two", "plan": select("t", "v", distinct=True, sort=[V], limit=2)}
    assert driver.rows(select("two", "v", sort=[V | {"direction": "desc"}]) | {"with": [lowest]})[0] == {"v": "medium"}
    both = [{"operator": "union", "plan": select("t", "v")}]
    assert values(driver, "v", combine=both, sort=[V]) == [*LEVELS, None]
    first = driver.run(plan := select("t", "id", sort=[V], limit=2))
    assert driver.rows(plan | {"cursor": first["next_cursor"]}) == [{"id": 2}, {"id": 0}]
    assert driver.run(select("t", "id", filters=where("v", ">", "m")))["errors"][0]["code"] == "value_not_in_enum"


def test_a_scope_orders_an_enum_as_declared_and_admits_no_newer_member(levels, driver):
    cleared = {"operator": "not", "conditions": [where("v", ">", {"caller": "level"})]}
    driver.load(policy(levels.url, {"t": resource("id", scope=cleared)}, caller={"level": "string"}), check=True)
    postgres = levels.engine == "postgres"
    levels.execute(
        "ALTER TYPE level ADD VALUE 'above'" if postgres else f"ALTER TABLE t MODIFY v enum{(*LEVELS, 'above')}",
        "INSERT INTO t VALUES (5, 'above')",
    )
    assert driver.rows(select("t", "id", sort=[ID]), {"level": "medium"}) == [{"id": 1}, {"id": 2}, {"id": 4}]
    assert driver.run(select("t", "id"), {"level": "zzz"})["error"] == "caller_incomplete"
    refusal = driver.load(policy(levels.url, {"t": resource("id", scope=where("v", "<", "m"))}))
    assert [error["code"] for error in refusal["errors"]] == ["value_type_mismatch"]


@pytest.fixture
def encoded(servers, new_database):
    """`encoded(name)` is a PostgreSQL database in that encoding, which the test talks to in UTF-8."""

    def make(encoding):
        database = new_database("postgres")
        database.connection.close()
        options = f"ENCODING '{encoding}' LOCALE 'C' TEMPLATE template0"
        servers["postgres"].execute(f"DROP DATABASE {database.name}", f"CREATE DATABASE {database.name} {options}")
        database.reconnect()
        database.execute("SET client_encoding = 'UTF8'")
        return database

    return make


@pytest.mark.postgres
@pytest.mark.parametrize("encoding", ["LATIN1", "WIN1252"])
def test_a_text_that_the_database_cannot_hold_matches_nothing(encoded, driver, encoding):
    load(database := encoded(encoding), driver, "text", ["Århus", "5 µm", None])
    assert [matching(driver, "=", "Łódź"), matching(driver, "in", ["東京", "Århus"])] == [[], [0]]
    assert [matching(driver, "!=", "Łódź"), matching(driver, "not_like", "%ł%")] == [[0, 1], [0, 1]]
    assert [matching(driver, "starts_with", "år"), matching(driver, "contains", "Μ")] == [[0], [1]]
    joined = {"function": "concat", "args": [V, {"value": "→"}]}
    assert driver.run(select("t", joined))["errors"][0]["code"] == "unsupported_on_engine"
    scoped = {"t": resource("id", scope=where("v", "=", {"caller": "id"}))}
    driver.load(policy(database.url, scoped), check=True)
    assert [driver.rows(select("t", "id"), {"id": name}) for name in ("Århus", "Łukasz")] == [[{"id": 0}], []]


@pytest.mark.postgres
def test_a_database_without_an_encoding_gives_whatever_it_holds(encoded, driver):
    load(database := encoded("SQL_ASCII"), driver, "text", ["Évora"])
    database.execute(r"INSERT INTO t VALUES (1, E'na\357ve')")
    assert values(driver, "v", sort=[ID]) == ["Évora", "na\ufffdve"]
    assert [matching(driver, "=", "Évora"), matching(driver, "contains", "év")] == [[0], [0]]


@MYSQL
@pytest.mark.parametrize("names", ["utf8mb4 COLLATE utf8mb4_unicode_ci", "latin1", "utf8mb3"])
def test_a_views_literals_may_have_any_collation(database, driver, names):
    database.create_table("rows_", {"id": "integer", "word": "string"}, [(0, "even"), (1, "even")], key="id")
    database.execute(f"SET NAMES {names}", "CREATE VIEW t AS SELECT id, word, if(id = 0, 'even', 'odd') v FROM rows_")
    resources = {"t": resource("id", "v", "word"), "own": resource("id", table="t", scope=where("v", "=", "odd"))}
    driver.load(policy(database.url, resources), check=True)
    assert [matching(driver, "=", "ODD"), matching(driver, ">", "f"), matching(driver, "in", ["odd", "😀"])] == [
        [1]
    ] * 3
    assert values(driver, "id", filters={"column": "v", "operator": "=", "right": {"column": "word"}}) == [0]
    assert values(driver, {"function": "concat", "args": [V, {"value": "!"}]}, sort=[V]) == ["even!", "odd!"]
    assert driver.rows(select("own", "id")) == [{"id": 1}]


@pytest.mark.parametrize("engine", ["mariadb"])
def test_a_views_column_may_have_no_collation(database, driver):
    columns = {"id": "integer", "a": "char(1) COLLATE utf8mb4_unicode_ci", "b": "char(1) COLLATE utf8mb4_general_ci"}
    database.create_table("parts", columns, [(0, "x", "1"), (1, "y", "2")], key="id")
    database.execute("CREATE VIEW t AS SELECT id, concat(a, b) v FROM parts")
    same = {"same": {"resource": "t", "match": {"v": "v"}}}
    driver.load(policy(database.url, {"t": resource("id", "v", relations=same)}), check=True)
    assert values(driver, "same.id", filters=where("v", "=", "y2")) == [1]
    assert values(driver, "v", group_by=[V], sort=[V]) == ["x1", "y2"]


@pytest.fixture(params=[True, False], ids=["with usage", "without usage"])
def apart(request, new_database):
    """A database whose extensions have a schema of their own, and a function that gives a plain reader's URL."""
    database = new_database("postgres")
    database.execute(
        "CREATE SCHEMA extensions", "CREATE EXTENSION citext", "ALTER EXTENSION citext SET SCHEMA extensions"
    )
    with contextlib.ExitStack() as stack:

        def reader():
            grants = ["SELECT ON t", *["USAGE ON SCHEMA extensions"] * request.param]
            user, password = stack.enter_context(account(database, *grants))
            return database.server.url(database.name, user=user, password=password)

        yield database, reader


@pytest.mark.postgres
def test_citext_ignores_case_wherever_it_is_installed(apart, driver):
    database, reader = apart
    database.create_table("t", {"id": "integer", "v": "extensions.citext"}, enumerate(["Ann", "ANN", "bo"]), key="id")
    same = {"same": {"resource": "t", "many": True, "match": {"v": "v"}}}
    resources = {
        "t": resource("id", "v", relations=same),
        "own": resource("id", table="t", scope=where("v", "=", "Ann")),
    }
    driver.load(policy(reader(), resources), check=True)
    assert [matching(driver, "=", "ann"), matching(driver, "in", ["BO"]), matching(driver, "<", "B")] == [
        [0, 1],
        [2],
        [0, 1],
    ]
    assert values(driver, "same.id", filters=where("id", "=", 0)) == [0, 1]
    assert values(driver, {"function": "join_text", "column": "v"}) == ["ANN, Ann, bo"]
    assert driver.rows(select("own", "id")) == [{"id": 0}]


@pytest.mark.postgres
def test_an_extensions_own_views_and_schema_stay_out_of_a_draft(new_database):
    database = new_database("postgres")
    database.execute(
        "CREATE EXTENSION pg_buffercache", "CREATE SCHEMA extensions", "CREATE EXTENSION citext SCHEMA extensions"
    )
    database.execute("CREATE TABLE t (id int)", "CREATE TABLE extensions.theirs (id int)")
    done = run("init", database.url, "--open", "-o", "-", env={"PGOPTIONS": ""})
    assert list(yaml.safe_load(done.stdout)["resources"]) == ["t"]
    assert "Left out tables that belong to a database extension: pg_buffercache" in done.stderr


def test_long_texts_that_start_alike_are_different_groups_and_partitions(database, driver):
    load(database, driver, "text", ["x" * 6000 + end for end in "abab" + "a"])
    alike = {"function": "count", "over": {"partition_by": [V]}}
    assert values(driver, alike, sort=[ID]) == [3, 2, 3, 2, 3]
    assert len(set(values(driver, {"function": "dense_rank", "over": {"sort": [V]}}))) == 2
    assert sorted(values(driver, {"function": "count_distinct", "column": "id"}, group_by=[V])) == [2, 3]


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "America/Los_Angeles"])
@pytest.mark.parametrize("reading", [{}, {"stored_zone": "Asia/Tokyo"}, {"stored_zone": "America/Lima"}])
def test_the_ends_of_the_calendar_stay_in_it(database, driver, zone, reading):
    load(database, driver, "datetime", ["0001-01-01 00:00:00", "9999-12-31 23:59:59"], reading, timezone=zone)
    periods = [{"column": "v", "bucket": bucket, "as": bucket} for bucket in ("year", "month")]
    assert values(driver, *periods, {"function": "year", "column": "v"}, sort=[V]) == [
        ["0001", "0001-01", 1],
        ["9999", "9999-12", 9999],
    ]
    assert [matching(driver, "<", "2026-01-01"), matching(driver, ">", "2026-01-01")] == [[0], [1]]
