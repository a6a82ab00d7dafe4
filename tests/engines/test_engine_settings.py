"""The host's and the server's time zone, locale and SQL mode change no answer, and neither does a pooler."""

import contextlib
import datetime as dt
import signal
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from zoneinfo import ZoneInfo

import pytest

from support.driver import Driver
from support.servers import PgBouncer
from support.workloads import SLOW, add_items, add_slow, busy, eventually, policy, promptly, resource, select, where

COLUMNS = {
    "id": "integer",
    "name": "string",
    "price": "decimal",
    "ratio": "double",
    "day": "date",
    "wall": "datetime",
    "instant": "timestamptz",
    "data": "binary",
}
ROWS = [
    (1, 'é\\ "%', "1", 0.1 + 0.2, "2027-01-03", "2026-03-28T23:30", "2026-03-29T01:30", b"\0\\\xff"),
    (2, "", "1", 1234.5, "2026-02-01", None, None, None),
    (3, "Ii", "2", None, None, None, None, None),
]
BY_ID = [{"column": "id"}]


def term(function, *arguments):
    return {"function": function, "args": [{"column": each} for each in arguments], "as": "x"}


def ids(condition):
    return select("t", {"column": "id", "as": "x"}, filters=condition, sort=BY_ID)


def column(name):
    return select("t", {"column": name, "as": "x"}, sort=BY_ID)


def bucket(name, period):
    return select("t", {"column": name, "bucket": period, "as": "x"}, sort=BY_ID)


# Each plan's answer would change under some setting that these tests make.
QUESTIONS = [
    (column("name"), ['é\\ "%', "", "Ii"]),
    (column("ratio"), [0.30000000000000004, 1234.5, None]),
    (column("day"), ["2027-01-03", "2026-02-01", None]),
    (column("wall"), ["2026-03-29T00:30:00+01:00", None, None]),
    (column("instant"), ["2026-03-29T03:30:00+02:00", None, None]),
    (column("data"), ["AFz/", None, None]),
    (bucket("day", "week"), ["2026-W53", "2026-W05", None]),
    (bucket("wall", "day"), ["2026-03-29", None, None]),
    (select("t", term("hour", "instant"), sort=BY_ID), [3, None, None]),
    (select("t", term("to_string", "day"), sort=BY_ID), ["2027-01-03", "2026-02-01", None]),
    (select("t", term("lower", "name"), sort=BY_ID), ['é\\ "%', "", "ii"]),
    (select("t", term("concat", "name", "name"), filters=where("id", "=", 2)), [""]),
    (select("t", term("avg", "id"), filters=where("id", "<", 3)), [1.5]),
    (select("t", term("divide", "price", "id"), sort=BY_ID), [1, 0.5, pytest.approx(2 / 3, rel=1e-14)]),
    (select("t", term("join_text", "name"), filters=where("id", "!=", 2)), ['Ii, é\\ "%']),
    (ids(where("name", "=", "")), [2]),
    (ids(where("name", "like", '%\\\\ "\\%')), [1]),
    (ids(where("name", "contains", "\\")), [1]),
    (ids(where("name", "like", "iI")), [3]),
    (ids(where("ratio", "=", 1234.5)), [2]),
    (ids(where("day", "=", "2026-02-01")), [2]),
    (ids(where("instant", "=", "2026-03-29T03:30:00")), [1]),
    (ids(where("wall", "=", "2026-03-29")), [1]),
    (ids({"operator": "not", "conditions": [where("id", "between", [2, 3])]}), [1]),
]


def prepare(database, url=None):
    database.create_table("t", COLUMNS, ROWS, key="id")
    return policy(
        url or database.url, {"t": resource(*COLUMNS, {"id": {"aggregatable": ["avg"]}})}, timezone="Europe/Berlin"
    )


def assert_right_answers(driver):
    for plan, expected in QUESTIONS:
        assert [row["x"] for row in driver.rows(plan)] == expected, plan


def test_the_hosts_zone_and_locale_change_nothing(database, tmp_path):
    host = {
        "TZ": "Asia/Kathmandu",
        "LC_ALL": "tr_TR.ISO-8859-9",
        "PGTZ": "America/St_Johns",
        "PGDATESTYLE": "German",
        "PGCLIENTENCODING": "LATIN1",
    }
    with Driver(tmp_path, env=host) as driver:
        driver.load(prepare(database), check=True)
        assert_right_answers(driver)


@pytest.mark.postgres
def test_postgres_defaults_change_nothing(new_database, driver):
    database = new_database("postgres")
    settings = prepare(database)
    database.execute(
        "CREATE SCHEMA shadow",
        "CREATE FUNCTION shadow.lower(text) RETURNS text LANGUAGE sql AS $$ SELECT 'shadowed' $$",
    )
    defaults = [
        "standard_conforming_strings = off",
        "client_encoding = 'LATIN1'",
        "TimeZone = 'America/St_Johns'",
        "DateStyle = 'German'",
        "extra_float_digits = -10",
        "bytea_output = 'escape'",
        "search_path = shadow, public, pg_catalog",
    ]
    database.execute(*(f"ALTER DATABASE {database.name} SET {default}" for default in defaults))
    driver.load(settings, check=True)
    assert_right_answers(driver)


@contextlib.contextmanager
def global_settings(server, settings):
    with contextlib.closing(server.connect()) as connection, connection.cursor() as cursor:
        cursor.execute(f"SELECT {', '.join(f'@@GLOBAL.{name}' for name in settings)}")
        before = cursor.fetchone()
        assignments = "SET " + ", ".join(f"GLOBAL {name} = %s" for name in settings)
        cursor.execute(assignments, list(settings.values()))
        try:
            yield
        finally:
            cursor.execute(assignments, before)


@pytest.mark.parametrize(
    ("engine", "mode"),
    [("mysql", ""), ("mysql", "ANSI,TRADITIONAL"), ("mariadb", "ANSI,TRADITIONAL"), ("mariadb", "ORACLE")],
)
def test_mysql_defaults_change_nothing(engine, mode, private_servers, new_database, driver):
    database = new_database(engine, private_servers[engine])
    settings = prepare(database)
    defaults = {
        "sql_mode": mode,
        "time_zone": "-03:30",
        "sql_select_limit": 1,
        "group_concat_max_len": 4,
        "autocommit": 0,
        "init_connect": "SET NAMES latin1",
    }
    with global_settings(database.server, defaults):
        driver.load(settings, check=True)
        assert_right_answers(driver)
        # Without autocommit, a session that never ended its transaction would go on seeing the old rows.
        database.execute("DELETE FROM t WHERE id = 2")
        assert driver.rows(column("id")) == [{"x": 1}, {"x": 3}]


@pytest.mark.parametrize("zone", ["Europe/Berlin", "America/Sao_Paulo", "Australia/Lord_Howe"])
def test_days_follow_the_callers_zone_across_its_clock_changes(database, driver, zone):
    """The test servers have no time-zone tables. São Paulo skipped midnight; Lord Howe shifts by half an hour."""
    changes = ["2018-02-18", "2018-03-25", "2018-04-01", "2018-10-07", "2018-10-28", "2018-11-04", "2040-07-01"]
    instants = [
        dt.datetime.fromisoformat(f"{day}T00:00Z") + dt.timedelta(minutes=30 * step)
        for day in changes
        for step in range(-30, 60)
    ]
    database.create_table("t", {"id": "integer", "moment": "datetime"}, enumerate(instants), key="id")
    settings = {"caller": {"zone": "string"}, "timezone": {"caller": "zone"}}
    driver.load(policy(database.url, {"t": resource("id", "moment")}, **settings), check=True)
    local = [instant.astimezone(ZoneInfo(zone)) for instant in instants]
    per_day = Counter(each.date().isoformat() for each in local)
    caller, count = {"zone": zone}, {"function": "count"}

    shown = driver.rows(select("t", "moment", sort=BY_ID, limit=1000), caller)
    assert [row["moment"] for row in shown] == [each.isoformat() for each in local]
    days = driver.rows(select("t", "moment", count, group_by=[{"column": "moment", "bucket": "day"}]), caller)
    assert {row["moment"]: row["count"] for row in days} == per_day
    for day in changes:
        now = dt.datetime.fromisoformat(f"{day}T12:00").replace(tzinfo=ZoneInfo(zone)).isoformat()
        today = driver.rows(select("t", count, filters=where("moment", "within", "today")), caller, now=now)
        assert today == [{"count": per_day[day]}], day


@pytest.fixture
def pooled(new_database):
    """A database, and PgBouncer in transaction mode with two server connections to it."""
    database = new_database("postgres")
    bouncer = PgBouncer(database.server).create()
    try:
        # Two transactions at once open both, and from then on every transaction gets the other one.
        with bouncer.connect(database.name) as first, bouncer.connect(database.name) as second:
            first.execute("BEGIN")
            second.execute("BEGIN")
        yield database, bouncer
    finally:
        bouncer.remove()


@pytest.mark.postgres
def test_answers_are_right_behind_pgbouncer(pooled, tmp_path):
    database, bouncer = pooled
    settings = prepare(database, bouncer.url(database.name))
    with Driver(tmp_path) as first, Driver(tmp_path) as second:
        first.load(settings, check=True)
        second.load(settings, check=True)
        for driver in (first, first, second, first):
            assert_right_answers(driver)
        assert "read-only" in first.request("raw", sql="DELETE FROM t")["detail"]


@pytest.mark.postgres
def test_nothing_is_left_for_the_poolers_next_client(pooled, driver):
    database, bouncer = pooled
    probe = (
        "SELECT current_setting('default_transaction_read_only'), current_setting('statement_timeout'), "
        "current_setting('search_path'), current_setting('bytea_output'), "
        "(SELECT count(*) FROM pg_prepared_statements)"
    )
    with bouncer.connect(database.name) as neighbour:
        before = neighbour.execute(probe).fetchone()
        driver.load(prepare(database, bouncer.url(database.name)), check=True)
        for _ in range(2):
            assert_right_answers(driver)
        assert [neighbour.execute(probe).fetchone() for _ in range(2)] == [before] * 2


@pytest.mark.postgres
@pytest.mark.parametrize(("option", "error"), [("timeout_ms", "timeout"), ("cancel_after_ms", "cancelled")])
def test_statements_stop_behind_pgbouncer(pooled, driver, option, error):
    database, bouncer = pooled
    resources = add_items(database) | add_slow(database)
    driver.load(policy(bouncer.url(database.name), resources, limits={"timeout_ms": 30_000}), check=True)
    with promptly():
        assert driver.run(SLOW, **{option: 300})["error"] == error
    assert eventually(lambda: not busy(database))
    assert len(driver.rows(select("items", "id"))) == 2


@pytest.mark.postgres
def test_the_timeout_reaches_the_server_behind_pgbouncer(pooled, driver):
    """querygate is stopped, not killed, so that the pooler has no lost client to act on."""
    database, bouncer = pooled
    resources = add_items(database) | add_slow(database)
    driver.load(policy(bouncer.url(database.name), resources, limits={"timeout_ms": 1000}), check=True)
    with ThreadPoolExecutor() as threads:
        reply = threads.submit(driver.run, SLOW)
        assert eventually(lambda: busy(database))
        driver.process.send_signal(signal.SIGSTOP)
        try:
            assert eventually(lambda: not busy(database))
        finally:
            driver.process.send_signal(signal.SIGCONT)
        assert reply.result().get("error") == "timeout"
    assert len(driver.rows(select("items", "id"))) == 2
