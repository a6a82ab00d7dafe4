"""A scope decides on the stored value. What cannot be read as its column's type never lets a row in."""

import pytest

from support.database import ENGINES
from support.workloads import policy, resource, select, where

MYSQL = "mysql mariadb"
ALL = "sqlite postgres mysql mariadb"
DAYS = ("'2026-01-01'", "'2026-09-01'", "2026-01-01")
MEMBER = {"from": "v", "path": ["n"], "type": "integer"}
# Engines, the column's type and settings, two readable literals, the first as a scope spells it, an unreadable one.
KINDS = [
    ("sqlite", "INTEGER", {}, "1", "5", 1, "''"),
    ("sqlite", "INTEGER", {}, "1", "5", 1, "1.5"),
    ("sqlite", "REAL", {}, "1.5", "5", 1.5, "'N/A'"),
    ("sqlite", "DECIMAL(9,2)", {}, "1.5", "5", 1.5, "x'31'"),
    ("sqlite", "DATE", {}, *DAYS, "'never'"),
    ("sqlite", "DATETIME", {}, *DAYS, "1767225600000"),
    ("sqlite", "BOOLEAN", {}, "1", "0", True, "'maybe'"),
    ("sqlite", "TEXT", {}, "'a'", "'b'", "a", "x'61'"),
    ("sqlite mysql mariadb", "boolean", {}, "1", "0", True, "2"),
    (ALL, "integer", {"type": "boolean"}, "1", "0", True, "-1"),
    (MYSQL, "date", {}, *DAYS, "'0000-00-00'"),
    (MYSQL, "datetime", {}, *DAYS, "'2026-02-00 00:00:00'"),
    ("postgres", "decimal", {}, "1.5", "5", 1.5, "'NaN'"),
    (ALL, "string", {"type": "integer"}, "'1'", "'5'", 1, "'1x'"),
    (ALL, "string", {"type": "date"}, *DAYS, "'01/01/2026'"),
    (ALL, "bigint", {"type": "date", "stored_as": "unix_seconds"}, "1767225600", "1788220800", "2026-01-01", "1" * 15),
    (ALL, "json", MEMBER, """'{"n": 1}'""", """'{"n": 5}'""", 1, """'{"n": "many"}'"""),
    ("sqlite mysql mariadb", "text", MEMBER, """'{"n": 1}'""", """'{"n": 5}'""", 1, """'{"n": 1'"""),
]
FIRST, SECOND, NULL, UNREADABLE = 1, 2, 3, 4


def negation(rule):
    return {"operator": "not", "conditions": [rule]}


def ids(driver, name, caller=None):
    return sorted(row["id"] for row in driver.rows(select(name, "id"), caller))


@pytest.mark.parametrize(
    ("engine", "kind"),
    [
        pytest.param(engine, kind[1:], id=f"{engine}-{kind[1]}-{kind[-1]}")
        for engine in ENGINES
        for kind in KINDS
        if engine in kind[0].split()
    ],
    indirect=["engine"],
    scope="module",
)
def test_an_unreadable_value_admits_no_row(database, driver, kind):
    declared, settings, first, second, value, unreadable = kind
    database.create_table("t", {"id": "integer", "v": declared}, key="id")
    if database.engine in MYSQL:
        database.execute("SET sql_mode = 'ANSI_QUOTES'")
    database.execute(f"INSERT INTO t VALUES (1, {first}), (2, {second}), (3, NULL), (4, {unreadable})")
    name = "n" if "path" in settings else "v"
    # Each test, with the rows where it is true and those where it is false.
    tests = [
        (where(name, "is_null"), {NULL}, {FIRST, SECOND}),
        (where(name, "is_not_null"), {FIRST, SECOND}, {NULL}),
        (where(name, "=", value), {FIRST}, {SECOND}),
        (where(name, "!=", value), {SECOND}, {FIRST}),
        (where(name, "not_in", [value]), {SECOND}, {FIRST}),
        (where(name, "in", {"caller": "nothing"}), set(), {FIRST, SECOND, NULL}),
    ]
    if value is not True:
        tests.append((where(name, ">=", value), {FIRST, SECOND}, set()))
    own = {"own": {"resource": "plain", "many": True, "match": {"id": "id"}}}
    resources, expected = {"plain": resource({name: settings}, table="t")}, {}
    for number, (test, true, false) in enumerate(tests):
        some, none, every = ({"relation": "own", "operator": word} for word in ("any", "none", "all"))
        forms = [
            (test, true),
            (negation(test), false),
            (some | {"filters": test}, true),
            (every | {"filters": test}, true),
            (every | {"filters": negation(test)}, false),
            (none | {"filters": test}, {FIRST, SECOND, NULL} - true),
            (none | {"filters": negation(test)}, {FIRST, SECOND, NULL} - false),
            (negation(some | {"filters": test}), {FIRST, SECOND, NULL} - true),
            (negation(every | {"filters": test}), {FIRST, SECOND, NULL} - true),
        ]
        for form, (scope, rows) in enumerate(forms):
            resources[f"r{number}_{form}"] = resource("id", {name: settings}, table="t", scope=scope, relations=own)
            expected[f"r{number}_{form}"] = sorted(rows)
    driver.load(policy(database.url, resources, caller={"nothing": ["string"]}), check=True)
    assert {key: ids(driver, key, {"nothing": []}) for key in expected} == expected


@pytest.mark.parametrize("engine", ["mysql", "mariadb"])
def test_a_zero_date_is_not_null_in_a_column_that_refuses_null(database, driver):
    database.create_table("t", {"id": "integer", "ends": "date not null"}, key="id")
    database.execute("SET sql_mode = ''", "INSERT INTO t VALUES (1, '0000-00-00'), (2, '2026-01-01')")
    resources = {op: resource("id", table="t", scope=where("ends", op)) for op in ("is_null", "is_not_null")}
    driver.load(policy(database.url, resources), check=True)
    assert [ids(driver, name) for name in resources] == [[], [2]]


def test_an_unreadable_link_or_deletion_mark_frees_no_row_of_a_ban(new_database, driver):
    database = new_database()
    database.create_table("posts", {"id": "integer", "author": "integer"}, enumerate([1, 2, 3, 4, "?", None]), key="id")
    bans = [(1, None), (2, "2026-01-01 00:00:00"), (3, "")]
    database.create_table("bans", {"author": "integer", "lifted_at": "TIMESTAMP"}, bans)
    banned = {"bans": {"resource": "bans", "many": True, "match": {"author": "author"}}}
    resources = {
        "bans": resource("author", soft_delete="lifted_at"),
        "posts": resource("id", scope={"relation": "bans", "operator": "none"}, relations=banned),
    }
    driver.load(policy(database.url, resources), check=True)
    assert ids(driver, "posts") == [1, 3, 5]
    assert driver.rows(select("bans", "author")) == [{"author": 1}]


def test_text_is_ordered_against_a_number_as_the_number_that_it_spells(database, driver):
    database.create_table("t", {"id": "integer", "level": "string"}, enumerate(["2", "3", "10", "high", ""]), key="id")
    resources = {
        "fixed": resource("id", table="t", scope=where("level", ">=", 3)),
        "cleared": resource("id", table="t", scope=where("level", "<=", {"caller": "level"})),
        "others": resource("id", table="t", scope=negation(where("level", "<", 3))),
        "t": resource("id", "level"),
    }
    driver.load(policy(database.url, resources, caller={"level": "integer"}), check=True)
    assert [ids(driver, name, {"level": 3}) for name in ("fixed", "cleared", "others")] == [[1, 2], [0, 1], [1, 2]]
    assert driver.rows(select("t", "id", filters=where("level", ">", 3))) == [{"id": 2}]
    assert driver.rows(select("t", "id", filters=where("level", ">", "3"))) == [{"id": 3}]


@pytest.mark.parametrize("declared", ["", "STRING"])
def test_sqlite_converts_nothing_for_a_scope_on_a_column_without_a_type(new_database, driver, declared):
    database = new_database()
    database.execute(f"CREATE TABLE t (id INTEGER PRIMARY KEY, v {declared})")
    database.execute("INSERT INTO t VALUES (1, 7), (2, 'seven'), (3, 9), (4, x'37')")
    scopes = {"own": where("v", "=", {"caller": "name"}), "other": where("v", "!=", {"caller": "name"})}
    scopes |= {"high": where("v", ">", 8), "not_nine": where("v", "!=", 9)}
    resources = {name: resource("id", table="t", scope=scope) for name, scope in scopes.items()}
    driver.load(policy(database.url, resources, caller={"name": "string"}), check=True)
    assert [ids(driver, name, {"name": "7"}) for name in scopes] == [[1], [2, 3], [3], [1]]
    assert [ids(driver, "own", {"name": name}) for name in ("07", "7.0", " 7")] == [[], [], []]


def test_sqlite_converts_nothing_for_a_link_from_text_to_a_number(new_database, driver):
    database = new_database()
    database.create_table("teams", {"id": "integer"}, [[7]], key="id")
    database.create_table("t", {"id": "integer", "team": "string"}, enumerate(["7", "07", "7.0", "7e0"]), key="id")
    team = {"team": {"resource": "teams", "match": {"team": "id"}}}
    resources = {"teams": resource("id"), "t": resource("id", scope={"through": "team"}, relations=team)}
    driver.load(policy(database.url, resources), check=True)
    assert ids(driver, "t") == [0]


def test_a_callers_uuid_is_the_same_in_any_spelling(database, driver):
    own, other = "0a1b2c3d-4e5f-4a6b-8c7d-9e0f1a2b3c4d", "ffffffff-4e5f-4a6b-8c7d-9e0f1a2b3c4d"
    stored = [own, own.upper(), own.replace("-", ""), other.upper(), own[:9].upper() + own[9:]]
    database.create_table("t", {"id": "integer", "tenant": "string"}, enumerate(stored), key="id")
    resources = {
        name: resource("id", table="t", scope=where("tenant", operator, {"caller": "tenant"}))
        for name, operator in {"own": "=", "others": "!="}.items()
    }
    driver.load(policy(database.url, resources, caller={"tenant": "uuid"}), check=True)
    assert [ids(driver, name, {"tenant": own}) for name in resources] == [[0, 1, 2], [3]]
