"""Every ordinary column type comes back in one spelling, and a value that was shown can be filtered by."""

import json
from typing import NamedTuple

import pytest

from support.database import ENGINES
from support.servers import missing
from support.workloads import policy, resource, select, where

ALL = "sqlite postgres mysql mariadb"
SERVERS = "postgres mysql mariadb"
MYSQL = "mysql mariadb"
UUID = "123e4567-e89b-12d3-a456-426614174000"


class Case(NamedTuple):
    engines: str
    type: str
    literal: str
    shown: object
    comparable: bool = True
    settings: dict | None = None


def only_shown(*fields, settings=None):
    return Case(*fields, comparable=False, settings=settings)


CASES = [
    Case(ALL, "smallint", "-32768", -32768),
    Case(ALL, "integer", "2147483647", 2147483647),
    Case(ALL, "bigint", "9007199254740992", 2**53),
    Case(ALL, "bigint", "9007199254740993", "9007199254740993"),
    Case(ALL, "bigint", "9223372036854775807", "9223372036854775807"),
    Case(ALL, "bigint", "-9223372036854775808", "-9223372036854775808"),
    Case(MYSQL, "tinyint", "-128", -128),
    Case(MYSQL, "tinyint unsigned", "255", 255),
    Case(MYSQL, "mediumint unsigned", "16777215", 16777215),
    Case(MYSQL, "int unsigned", "4294967295", 4294967295),
    Case(MYSQL, "int(6) zerofill", "42", 42),
    Case(MYSQL, "bigint unsigned", "18446744073709551615", "18446744073709551615"),
    Case(MYSQL, "year", "2026", 2026),
    Case(ALL, "decimal(10,2)", "19.90", 19.9),
    Case(ALL, "decimal(10,2)", "100.00", 100),
    Case(ALL, "decimal(10,4)", "-0.0001", -0.0001),
    Case(ALL, "decimal(20,2)", "1234567890123.45", 1234567890123.45),
    Case(SERVERS, "decimal(20,2)", "12345678901234.56", "12345678901234.56"),
    Case(SERVERS, "decimal(40,12)", "-1234567890123456789012345.6789", "-1234567890123456789012345.6789"),
    Case(MYSQL, "decimal(8,2) zerofill", "1.50", 1.5),
    Case("postgres", "money", "1234.5", 1234.5),
    Case(ALL, "double", "0.30000000000000004", 0.30000000000000004),
    Case(ALL, "double", "-1.5e300", -1.5e300),
    Case("postgres", "real", "0.1", 0.1),
    Case(MYSQL, "float", "0.1", 0.1),
    only_shown("postgres", "numeric", "'NaN'", "NaN"),
    only_shown("postgres", "double", "'NaN'", "NaN"),
    only_shown("postgres", "double", "'-Infinity'", "-Infinity"),
    only_shown("sqlite", "double", "9e999", "Infinity"),
    Case(ALL, "boolean", "true", True),
    Case(ALL, "boolean", "false", False),
    Case(MYSQL, "tinyint(1) unsigned", "1", 1),
    Case(MYSQL, "bit(12)", "b'100000000001'", 2049),
    Case(MYSQL, "bit(1)", "b'1'", True),
    Case(ALL, "integer", "1", True, settings={"type": "boolean"}),
    Case(ALL, "string", "'Zoë 日本 😀 it''s \"a\\b\"\n'", 'Zoë 日本 😀 it\'s "a\\b"\n'),
    Case(ALL, "text", "''", ""),
    Case(ALL, "string", "'007'", "007"),
    Case(ALL, "char(5)", "'ab'", "ab"),
    Case(MYSQL, "varchar(10) CHARACTER SET latin1", "'Zoë €'", "Zoë €"),
    Case(MYSQL, "varchar(10) CHARACTER SET utf16", "'Zoë 😀'", "Zoë 😀"),
    Case(MYSQL, "varchar(10) COLLATE utf8mb4_bin", "'Zoë'", "Zoë"),
    only_shown("sqlite", "text", "CAST(x'61ff62' AS TEXT)", "a\ufffdb"),
    Case(ALL, "uuid", f"'{UUID}'", UUID),
    Case(MYSQL, "binary(16)", f"x'{UUID.replace('-', '')}'", UUID, settings={"type": "uuid"}),
    Case("postgres", "mood", "'so so'", "so so"),
    Case("postgres", "positive", "7", 7),
    Case(MYSQL, "enum('sad','so so','it''s, fine')", "'it''s, fine'", "it's, fine"),
    Case(MYSQL, "enum('2','1')", "'1'", "1"),
    Case(MYSQL, "set('a','b','c')", "'c,a'", "a,c"),
    Case(ALL, "date", "'2024-02-29'", "2024-02-29"),
    Case(ALL, "date", "'0001-01-01'", "0001-01-01"),
    Case(ALL, "date", "'9999-12-31'", "9999-12-31"),
    Case(ALL, "datetime", "'2026-08-06 12:00:00'", "2026-08-06T12:00:00+00:00"),
    Case(ALL, "datetime", "'1899-12-31 23:59:59.999999'", "1899-12-31T23:59:59.999999+00:00"),
    Case(ALL, "timestamptz", "'2026-08-06 12:00:00.123456'", "2026-08-06T12:00:00.123456+00:00"),
    Case("sqlite postgres", "timestamptz", "'2026-08-06T12:00:00+05:30'", "2026-08-06T06:30:00+00:00"),
    Case(ALL, "datetime", "'2026-08-06 12:00'", "2026-08-06T10:00:00+00:00", settings={"stored_zone": "Europe/Berlin"}),
    Case(
        ALL,
        "bigint",
        "1786017600",
        "2026-08-06T12:00:00+00:00",
        settings={"type": "datetime", "stored_as": "unix_seconds"},
    ),
    Case(ALL, "time", "'23:59:58'", "23:59:58"),
    Case(ALL, "time", "'01:02:03.000004'", "01:02:03.000004"),
    only_shown(MYSQL, "time", "'-838:59:59'", "-838:59:59"),
    only_shown(MYSQL, "date", "'0000-00-00'", None),
    only_shown(MYSQL, "date", "'2026-00-00'", None),
    only_shown(MYSQL, "datetime", "'0000-00-00 00:00:00'", None),
    only_shown(MYSQL, "timestamptz", "'0000-00-00 00:00:00'", None),
    only_shown("postgres", "date", "'infinity'", "infinity"),
    only_shown("postgres", "timestamptz", "'-infinity'", "-infinity"),
    only_shown("postgres", "interval", "'1 year 2 mons 3 days 04:05:06'", "P1Y2M3DT4H5M6S"),
    Case("postgres", "interval", "'3 days 04:05:06.5'", "P3DT4H5M6.5S"),
    only_shown(ALL, "json", """'{"a": [1, 2.5, null, true], "b": "é\\n"}'""", {"a": [1, 2.5, None, True], "b": "é\n"}),
    only_shown(ALL, "json", "'\"text\"'", "text"),
    only_shown("postgres", "pg_catalog.json", "'{\"a\" :\n 1}'", {"a": 1}),
    only_shown("postgres", "int[]", "'{{1,2},{3,NULL}}'", [[1, 2], [3, None]]),
    only_shown("postgres", "text[]", """ARRAY['a,b', 'say "hi"', 'NULL', '']""", ["a,b", 'say "hi"', "NULL", ""]),
    only_shown("postgres", "bool[]", "'{}'", []),
    only_shown("postgres", "mood[]", "'{sad}'", ["sad"]),
    only_shown("postgres", "date[]", "'{2026-08-06}'", ["2026-08-06"]),
    only_shown("postgres", "bigint[]", "'{1,9007199254740993}'", [1, "9007199254740993"]),
    only_shown("sqlite mysql mariadb", "binary", "x'00ff5c41'", "AP9cQQ=="),
    only_shown("sqlite mysql mariadb", "binary", "x''", ""),
    only_shown(MYSQL, "varbinary(8)", "x'6162'", "YWI="),
    only_shown("postgres", "binary", "'\\x00ff5c41'", "AP9cQQ=="),
    # Types that querygate does not know.
    Case("postgres", "inet", "'192.0.2.0/24'", "192.0.2.0/24"),
    Case("postgres", "point", "'(1,2)'", "(1,2)"),
    Case("postgres", "int4range", "'[1,5)'", "[1,5)"),
    Case("postgres", "daterange", "'[2026-01-02,2026-03-04)'", "[2026-01-02,2026-03-04)"),
    Case("postgres", "pair", "ROW(1, 'x')", "(1,x)"),
    Case("postgres", "xml", "'<a>b</a>'", "<a>b</a>"),
    Case("postgres", "bit(3)", "B'101'", "101"),
    Case("postgres", "timetz", "'12:00:00+02'", "12:00:00+02"),
    Case("postgres", "tsvector", "'cat'", "'cat'"),
    only_shown(MYSQL, "point", "point(1, 2)", "POINT(1 2)"),
    Case("mariadb", "inet6", "'2001:db8::1'", "2001:db8::1"),
    Case("sqlite", "WHATEVER", "'as it is'", "as it is"),
]


def column_of(case):
    return f"c{CASES.index(case)}"


def cases(keep=lambda case: True):
    return [
        pytest.param(engine, case, id=f"{engine}-{case.type}-{CASES.index(case)}")
        for engine in ENGINES
        for case in CASES
        if engine in case.engines.split() and keep(case)
    ]


@pytest.fixture(scope="module")
def samples(engine, new_module_database, module_driver):
    """One table with a column per case: a row of values and a row of nulls."""
    database = new_module_database(engine)
    own = [case for case in CASES if engine in case.engines.split()]
    if engine == "postgres":
        database.execute(
            "CREATE TYPE mood AS ENUM ('sad', 'so so')",
            "CREATE TYPE pair AS (n int, s text)",
            "CREATE DOMAIN positive AS integer CHECK (VALUE > 0)",
        )
    database.create_table("samples", {"id": "integer"} | {column_of(case): case.type for case in own}, key="id")
    database.execute(f"INSERT INTO samples VALUES (1, {', '.join(case.literal for case in own)})")
    database.insert("samples", [{"id": 2}])
    columns = {column_of(case): case.settings or {} for case in own}
    module_driver.load(policy(database.url, {"samples": resource("id", columns)}), check=True)
    return module_driver


def spelled(rows):
    """As text, since in Python 1 == 1.0 == True."""
    return json.dumps([list(row.values()) for row in rows], sort_keys=True)


@pytest.mark.parametrize(("engine", "case"), cases(), indirect=["engine"], scope="module")
def test_value_is_shown_in_the_one_spelling(samples, case):
    rows = samples.rows(select("samples", column_of(case), sort=[{"column": "id"}]))
    assert spelled(rows) == json.dumps([[case.shown], [None]], sort_keys=True)


@pytest.mark.parametrize(("engine", "case"), cases(lambda case: case.comparable), indirect=["engine"], scope="module")
def test_shown_value_filters_and_groups(samples, case):
    column = column_of(case)
    assert samples.rows(select("samples", "id", filters=where(column, "=", case.shown))) == [{"id": 1}]
    assert samples.rows(select("samples", "id", filters=where(column, "!=", case.shown))) == []
    groups = select("samples", column, group_by=[{"column": column}], filters=where(column, "is_not_null"))
    assert spelled(samples.rows(groups)) == json.dumps([[case.shown]])


def test_neighbouring_big_integers_stay_apart(database, driver):
    big = 2**62
    database.create_table("t", {"id": "integer", "n": "bigint"}, [(1, big), (2, big + 1), (3, big + 2)], key="id")
    driver.load(policy(database.url, {"t": resource("id", "n")}), check=True)
    for operator, value in [("=", big + 1), ("=", str(big + 1)), ("in", [big + 1, 5]), ("between", [big + 1] * 2)]:
        assert driver.rows(select("t", "id", filters=where("n", operator, value))) == [{"id": 2}], operator
    total = {"function": "sum", "column": "n", "as": "total"}
    assert driver.rows(select("t", total, filters=where("id", "<", 2))) == [{"total": str(big)}]


def test_long_decimals_stay_exact(server_engine, new_database, driver):
    database = new_database(server_engine)
    low, high = "12345678901234567890.0000000001", "12345678901234567890.0000000002"
    database.create_table("t", {"id": "integer", "n": "decimal(40,10)"}, [(1, low), (2, high)], key="id")
    driver.load(policy(database.url, {"t": resource("id", "n")}), check=True)
    for operator, value in [("=", high), (">", low), ("in", [high, "1"])]:
        assert driver.rows(select("t", "id", filters=where("n", operator, value))) == [{"id": 2}], operator
    total = {"function": "sum", "column": "n", "as": "total"}
    assert driver.rows(select("t", total)) == [{"total": "24691357802469135780.0000000003"}]


def test_a_value_outside_the_columns_range_matches_nothing(database, driver):
    database.create_table("t", {"id": "smallint"}, [[1]], key="id")
    driver.load(policy(database.url, {"t": resource("id")}), check=True)
    assert driver.rows(select("t", "id", filters=where("id", "=", 2**32 + 1))) == []
    assert driver.rows(select("t", "id", filters=where("id", "<", 2**62))) == [{"id": 1}]


@pytest.mark.parametrize("engine", ["mysql", "mariadb"])
def test_a_zero_date_is_null_in_every_clause(database, driver):
    database.create_table("t", {"id": "integer", "day": "date"}, [(1, "0000-00-00"), (2, "2026-01-02")], key="id")
    driver.load(policy(database.url, {"t": resource("id", "day")}), check=True)
    assert driver.rows(select("t", "id", filters=where("day", "is_null"))) == [{"id": 1}]
    assert driver.rows(select("t", "id", filters=where("day", "<", "2027-01-01"))) == [{"id": 2}]
    assert driver.rows(select("t", "id", sort=[{"column": "day"}])) == [{"id": 2}, {"id": 1}]
    earliest = {"function": "min", "column": "day", "as": "earliest"}
    assert driver.rows(select("t", earliest)) == [{"earliest": "2026-01-02"}]


@pytest.mark.parametrize("storage", ["json", "text"])
def test_json_fields_and_labelled_enums_are_columns(database, driver, storage):
    if (database.engine, storage) == ("postgres", "text") and database.connection.info.server_version < 160000:
        missing("PostgreSQL 16", "put micromamba on PATH and run `make test`")
    documents = [
        (1, 2, {"billing": {"tier": "gold", "seats": 5}, "card": "4111"}),
        (2, 0, {"billing": {"tier": None, "seats": "many"}}),
        (3, 0, [1] if storage == "json" else "{not json"),
    ]
    database.create_table("t", {"id": "integer", "state": "integer", "settings": storage}, documents, key="id")
    columns = {
        "state": {"enum": {"todo": 0, "done": 2}},
        "tier": {"from": "settings", "path": ["billing", "tier"], "type": "string"},
        "seats": {"from": "settings", "path": ["billing", "seats"], "type": "integer"},
    }
    driver.load(policy(database.url, {"t": resource("id", columns)}), check=True)
    empty = {"state": "todo", "tier": None, "seats": None}
    assert driver.rows(select("t", *columns, sort=[{"column": "id"}])) == [
        {"state": "done", "tier": "gold", "seats": 5},
        empty,
        empty,
    ]
    for condition in [where("state", "=", "done"), where("tier", "=", "gold"), where("seats", ">", 4)]:
        assert driver.rows(select("t", "id", filters=condition)) == [{"id": 1}], condition


def test_a_large_value_arrives_whole(database, driver):
    body = "".join(f"{number:07} é " for number in range(30_000))
    database.create_table("t", {"id": "integer", "body": "text"}, [(1, "short"), (2, body), (3, "end")], key="id")
    driver.load(policy(database.url, {"t": resource("id", "body")}, limits={"max_result_bytes": 2**20}), check=True)
    rows = driver.rows(select("t", "body", sort=[{"column": "id"}]))
    assert [row["body"] for row in rows] == ["short", body, "end"]


def test_long_texts_that_differ_at_the_end_stay_apart(database, driver):
    """By default, MySQL and MariaDB sort by as few as the first 256 characters."""
    texts = ["x" * 990 + end for end in "cabc"]
    database.create_table("t", {"id": "integer", "body": "text"}, enumerate(texts), key="id")
    driver.load(policy(database.url, {"t": resource("id", "body")}), check=True)
    assert [row["id"] for row in driver.rows(select("t", "id", sort=[{"column": "body"}]))] == [1, 2, 0, 3]
    groups = driver.rows(select("t", "body", {"function": "count"}, group_by=[{"column": "body"}]))
    assert {row["body"][-1]: row["count"] for row in groups} == {"a": 1, "b": 1, "c": 2}


@pytest.mark.parametrize("engine", ["sqlite", "mysql", "mariadb"])
def test_another_number_in_a_boolean_column_is_neither_true_nor_false(database, driver):
    database.create_table("t", {"id": "integer", "flag": "boolean"}, key="id")
    database.execute("INSERT INTO t VALUES (0, 0), (1, 1), (2, 2)")
    driver.load(policy(database.url, {"t": resource("id", "flag")}), check=True)
    assert spelled(driver.rows(select("t", "flag", sort=[{"column": "id"}]))) == "[[false], [true], [2]]"
    assert driver.rows(select("t", "id", filters=where("flag", "=", True))) == [{"id": 1}]
