"""SQLite as applications fill it: each form is read in every clause, drafted from a sample, or refused."""

import datetime as dt

import pytest
import yaml

from support.cli import run
from support.workloads import policy, promptly, resource, select, told_to_agent, where

ID = {"column": "id"}
MOMENTS = [dt.datetime(2026, month, 2, 23, 30, tzinfo=dt.UTC) for month in (3, 1, 2)]
SPELLINGS = {
    "unix_seconds": lambda at: int(at.timestamp()),
    "unix_milliseconds": lambda at: int(at.timestamp()) * 10**3,
    "unix_microseconds": lambda at: int(at.timestamp()) * 10**6,
    "unix_nanoseconds": lambda at: int(at.timestamp()) * 10**9,
    "core_data": lambda at: at.timestamp() - 978_307_200,
    "julian_day": lambda at: at.timestamp() / 86_400 + 2_440_587.5,
}
TEXTS = {
    "Go": lambda at: f"{at:%F %T} +0000 UTC",
    "Go with its clock": lambda at: f"{at + dt.timedelta(hours=1):%F %T}.000000000 +0100 CET m=+0.5",
    "Go in a zone without a name": lambda at: f"{at - dt.timedelta(hours=3):%F %T} -0300 -03",
    "Ruby": lambda at: f"{at:%F %T} UTC",
}


@pytest.fixture
def table(new_database):
    """`table(type, values)` makes `t` with `id` and `v`, and gives the database."""

    def make(declared, values, more="", name="v"):
        database = new_database()
        database.execute(f"CREATE TABLE t (id INTEGER PRIMARY KEY, {name} {declared} {more})")
        for row in enumerate(values, 1):
            database.query(f"INSERT INTO t (id, {name}) VALUES (?, ?)", row)
        return database

    return make


def drafted(database, *options):
    done = run("init", database.url, "--open", "-o", "-", *options)
    assert done.returncode == 0, done.stderr
    return yaml.safe_load(done.stdout)


def values(driver, *columns, **clauses):
    rows = [list(row.values()) for row in driver.rows(select("t", *columns, **clauses))]
    return [row[0] for row in rows] if len(columns) == 1 else rows


def assert_reads_the_moments(driver):
    assert values(driver, "v", sort=[{"column": "v"}]) == [at.isoformat() for at in sorted(MOMENTS)]
    assert values(driver, "id", filters=where("v", "between", ["2026-02-02", "2026-03-01"])) == [3]
    assert values(driver, "id", filters=where("v", "<", "2026-02-02 23:30"), sort=[ID]) == [2]
    assert values(driver, "id", filters=where("v", ">=", "2026-02-02 23:30"), sort=[ID]) == [1, 3]
    months = {"group_by": [{"column": "v", "bucket": "month"}], "sort": [{"column": "v"}]}
    assert values(driver, "v", **months) == ["2026-01", "2026-02", "2026-03"]


@pytest.mark.parametrize("mixed", [False, True], ids=["alone", "beside text"])
@pytest.mark.parametrize("unit", SPELLINGS)
def test_a_count_of_time_is_drafted_and_read(table, driver, unit, mixed):
    stored = [SPELLINGS[unit](at) for at in MOMENTS]
    stored[2] = f"{MOMENTS[2]:%F %T}" if mixed else stored[2]
    draft = drafted(table("DATETIME", stored, ", Z_ENT INTEGER" * (unit == "core_data")))
    assert draft["resources"]["t"]["columns"]["v"] == {"type": "datetime", "stored_as": unit}
    driver.load(draft, check=True)
    assert_reads_the_moments(driver)


@pytest.mark.parametrize("storage", ["bigint", "string"])
@pytest.mark.parametrize("unit", [unit for unit in SPELLINGS if unit != "julian_day"])
def test_every_engine_reads_every_count(database, driver, unit, storage):
    spelled = str if storage == "string" else int
    rows = enumerate((spelled(int(SPELLINGS[unit](at))) for at in MOMENTS), 1)
    database.create_table("t", {"id": "integer", "v": storage}, rows, key="id")
    reading = {"v": {"type": "datetime", "stored_as": unit}}
    driver.load(policy(database.url, {"t": resource("id", reading)}), check=True)
    assert_reads_the_moments(driver)


@pytest.mark.parametrize("settings", [{}, {"stored_zone": "Asia/Tokyo"}], ids=["plain", "stored_zone"])
@pytest.mark.parametrize("writer", TEXTS)
def test_a_time_that_names_its_zone_is_read(table, driver, writer, settings):
    database = table("DATETIME", map(TEXTS[writer], MOMENTS))
    driver.load(policy(database.url, {"t": resource("id", {"v": settings})}), check=True)
    assert_reads_the_moments(driver)


def test_a_time_of_day_may_follow_a_day_that_means_nothing(table, driver):
    driver.load(drafted(table("time", ["2000-01-01 18:15:00.000000", "07:00", "2000-01-01 12:00:00"])), check=True)
    assert values(driver, "v", sort=[{"column": "v"}]) == ["07:00:00", "12:00:00", "18:15:00"]
    assert values(driver, "id", filters=where("v", ">", "12:00")) == [1]


@pytest.mark.parametrize("declared", ["INTEGER", "REAL", "DECIMAL(9,2)"])
def test_text_among_numbers_is_null_in_every_clause(table, driver, declared):
    database = table(declared, [4, "", 8, "N/A", " ", "NULL", 6, "lost"])
    database.execute("CREATE INDEX by_v ON t (v)")
    same = {"same": {"resource": "t", "many": True, "match": {"v": "v"}}}
    driver.load(
        policy(
            database.url,
            {"t": resource("id", {"v": {"aggregatable": ["avg", "max", "count", "count_distinct"]}}, relations=same)},
        ),
        check=True,
    )
    assert values(driver, "v", sort=[ID]) == [4, None, 8, None, None, None, 6, "lost"]
    totals = [{"function": name, "column": "v"} for name in ("count", "count_distinct", "avg", "max")]
    assert values(driver, *totals) == [[3, 3, 6, 8]]
    assert values(driver, "id", sort=[{"column": "v", "direction": "desc"}], limit=3) == [3, 7, 1]
    assert values(driver, "v", group_by=[{"column": "v"}], sort=[{"column": "v"}]) == [4, 6, 8, None]
    for test, rows in [
        (where("v", ">", 5), [3, 7]),
        (where("v", "!=", 4), [3, 7]),
        ({"operator": "not", "conditions": [where("v", "<", 5)]}, [3, 7]),
        (where("v", "is_not_null"), [1, 3, 7]),
        ({"column": "v", "operator": ">", "right": ID}, [1, 3]),
        ({"column": "v", "operator": "in", "right": {"plan": select("t", "v")}}, [1, 3, 7]),
        ({"relation": "same", "operator": "any"}, [1, 3, 7]),
    ]:
        assert values(driver, "id", filters=test, sort=[ID]) == rows, test
    assert values(driver, {"function": "coalesce", "args": [{"column": "v"}, {"value": 0}]}, limit=2) == [4, 0]


UUIDS = ["1b9d6bcd-bbfd-4b2d-9b5d-ab8dfbbd4bed", "6ec0bd7f-11c0-43da-975e-2a8ad9ebae0b"]


@pytest.mark.parametrize(
    ("name", "declared", "stored", "drafts"),
    [
        ("price", "TEXT", ["9.5", "100.0", ""], "number"),
        ("owner", "TEXT", [uuid.upper() for uuid in UUIDS], "uuid"),
        ("owner", "char(32)", [uuid.replace("-", "") for uuid in UUIDS], "uuid"),
        ("seen", "TEXT", ["2026-01-02 03:04:05.1234567"], "datetime"),
        ("opens", "TEXT", ["09:30:00.0000000"], "time"),
        ("born", "TEXT", ["1990-01-02", "N/A"], "date"),
        ("state", "BOOLEAN", [0, 1, 1, 2], "integer"),
        ("size", "INTEGER", [1, 2, 2.5], "number"),
        ("size", "INTEGER", ["small", "large", 1], "string"),
        ("size", "INTEGER", ["small", 2, 1, "", "", ""], "integer"),
        ("owner", "TEXT", UUIDS, "string"),
        ("digest", "char(32)", ["0123456789abcdef0123456789abcdef"], "string"),
        ("version", "TEXT", ["1.10", "1.9"], "string"),
        ("anything", "TEXT", ["1.5", "4"], "string"),
        ("amount", "TEXT", ["12345678901234567.5"], "string"),
        ("price", "TEXT", ["9.5", "free"], "string"),
    ],
)
def test_init_drafts_the_type_that_a_sample_shows(table, name, declared, stored, drafts):
    assert drafted(table(declared, stored, name=name))["resources"]["t"]["columns"][name] == {"type": drafts}


def test_init_drafts_the_numbers_of_an_import_unless_told_not_to_look(new_database):
    database = new_database()
    rows = [("1", "12", "10115", "007"), ("2", "N/A", "80331", "008")]
    database.create_table("t", dict.fromkeys(["id", "rain", "zip", "agent"], "string"), rows)
    for options, types in [([], ["integer", "number", "string", "string"]), (["--no-sample"], ["string"] * 4)]:
        columns = drafted(database, *options)["resources"]["t"]["columns"]
        assert [column["type"] for column in columns.values()] == types


def test_the_newest_rows_are_sampled_too(table):
    database = table("DATETIME", ["2020-01-01 00:00:00"] * 1200 + [1767225600000])
    assert drafted(database)["resources"]["t"]["columns"]["v"]["stored_as"] == "unix_milliseconds"


@pytest.mark.parametrize("child_spelling", [str.upper, lambda uuid: uuid.replace("-", "")], ids=["capitals", "bare"])
def test_a_relation_matches_a_uuid_however_each_table_spells_it(new_database, driver, child_spelling):
    database = new_database()
    database.create_table("owners", {"id": "uuid", "name": "string"}, zip(UUIDS, "ab", strict=True), key="id")
    database.create_table("t", {"id": "integer", "owner_id": "uuid"}, [(1, child_spelling(UUIDS[1]))], key="id")
    owner = {"owner": {"resource": "owners", "match": {"owner_id": "id"}}}
    driver.load(policy(database.url, {"owners": resource("name"), "t": resource("id", relations=owner)}), check=True)
    assert values(driver, "owner.name") == ["b"]


def test_a_collation_of_the_applications_own_is_done_without(new_database, driver):
    database = new_database()
    database.connection.create_collation("backwards", lambda a, b: (a < b) - (a > b))
    database.create_table("t", {"id": "integer", "v": "TEXT COLLATE backwards"}, enumerate("bcab"), key="id")
    database.execute("CREATE INDEX by_v ON t (v)")
    same = {"same": {"resource": "own", "many": True, "match": {"v": "v"}}}
    resources = {"t": resource("id", "v", relations=same), "own": resource("id", table="t", scope=where("v", "=", "b"))}
    driver.load(policy(database.url, resources), check=True)
    assert values(driver, "id", filters=where("v", ">=", "b"), sort=[{"column": "v"}]) == [0, 3, 1]
    assert values(driver, "v", distinct=True, sort=[{"column": "v"}]) == ["a", "b", "c"]
    assert values(driver, {"function": "max", "column": "v"}, {"function": "count", "column": "same.id"}) == [["c", 2]]
    assert values(driver, "id", filters=where("v", "starts_with", "C")) == [1]


MILLISECONDS = [1767225600000, 1769904000000, None, ""]
REMEDY = "v: {type: datetime, stored_as: unix_milliseconds"


@pytest.mark.parametrize("settings", [{}, {"stored_as": "unix_seconds"}, {"stored_as": "unix_microseconds"}])
def test_a_misread_column_is_refused_and_the_rest_is_answered(table, driver, settings):
    year = {"year": {"term": {"function": "year", "column": "v"}}}
    resources = {"t": resource("id", {"v": settings}, computed=year)}
    driver.load(policy(table("DATETIME", MILLISECONDS).url, resources), check=True)
    for plan in select("t", "v"), select("t", "id", filters=where("v", "is_null")), select("t", "year"):
        refusal = driver.run(plan)
        assert [error["code"] for error in refusal["errors"]] == ["column_unreadable"]
        assert REMEDY in refusal["detail"] and "stored_as" not in told_to_agent(refusal)
    assert values(driver, {"function": "count"}) == [4]
    checked = run("check", "-p", driver.policy_path)
    assert checked.returncode == 1 and REMEDY in checked.stdout


def test_a_scope_on_a_misread_column_is_refused_and_its_remedy_mends_it(table, driver):
    source, scope = table("DATETIME", MILLISECONDS).url, where("v", ">", "2026-01-15")
    driver.load(policy(source, {"t": resource("id", scope=scope)}), check=True)
    refusal = driver.run(select("t", "id"))
    assert refusal["error"] == "unavailable" and "t.v" not in told_to_agent(refusal)
    assert run("check", "-p", driver.policy_path).returncode == 1
    remedy = yaml.safe_load(refusal["detail"].rpartition("add: ")[2])
    driver.load(policy(source, {"t": resource("id", remedy, scope=scope)}), check=True)
    assert values(driver, "id") == [2]
    assert "error" in driver.run(select("t", "v"))


@pytest.mark.parametrize("settings", [{"soft_delete": "v"}, {"scope": where("v", "is_null")}, {}])
def test_a_column_that_is_only_tested_for_null_needs_no_reading(table, driver, settings):
    driver.load(policy(table("DATETIME", MILLISECONDS).url, {"t": resource("id", **settings)}), check=True)
    assert values(driver, "id") == ([3] if settings else [1, 2, 3, 4])
    assert run("check", "-p", driver.policy_path).returncode == 0


@pytest.mark.parametrize("stored", [["", "", "N/A", "2026-01-01"], ["soon", None], ["soon", "x", *["2026-01-01"] * 2]])
def test_blanks_and_odd_rows_refuse_nothing(table, driver, stored):
    driver.load(policy(table("DATE", stored).url, {"t": resource("v")}), check=True)
    assert values(driver, {"function": "count", "column": "v"}) == [stored.count("2026-01-01")]


def test_a_view_that_never_answers_does_not_hold_up_the_load(table, driver):
    database = table("DATE", ["2026-01-01"])
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n"
    database.execute(f"CREATE VIEW slow AS SELECT v FROM t WHERE ({endless}) = 0")
    with promptly():
        driver.load(policy(database.url, {"slow": resource("v"), "t": resource("v")}), check=True)
    assert values(driver, "v") == ["2026-01-01"]
