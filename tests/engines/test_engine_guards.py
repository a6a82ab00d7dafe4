"""What the database itself enforces: no writes, and limits on time, memory and cost."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from support.driver import Driver
from support.workloads import (
    ALL_ITEMS,
    ITEMS,
    SLOW,
    add_items,
    add_numbers,
    add_slow,
    add_wide,
    busy,
    eventually,
    policy,
    promptly,
    resource,
    select,
    told_to_agent,
    where,
)

WRITES = [
    "INSERT INTO items VALUES (3, 'cog')",
    "UPDATE items SET name = 'cog'",
    "DELETE FROM items",
    "CREATE TABLE other (id integer)",
    "CREATE TEMPORARY TABLE other (id integer)",
    "ALTER TABLE items ADD extra integer",
    "DROP TABLE items",
]


def test_the_connection_refuses_writes_that_its_account_may_make(database, driver, tmp_path):
    driver.load(policy(database.url, add_items(database)), check=True)
    own = {
        "sqlite": [f"ATTACH '{tmp_path}/other.db' AS other", f"VACUUM INTO '{tmp_path}/other.db'"],
        "postgres": ["TRUNCATE items", "WITH gone AS (DELETE FROM items RETURNING id) SELECT * FROM gone"],
    }
    assert driver.request("raw", sql="SELECT id FROM items") == {"rows": 2}
    for sql in WRITES + own.get(database.engine, ["TRUNCATE items", "REPLACE INTO items VALUES (1, 'cog')"]):
        assert driver.request("raw", sql=sql).get("error") == "unavailable", sql
    driver.request("raw", sql="COMMIT; DELETE FROM items")
    assert database.query("SELECT * FROM items ORDER BY id") == [(1, "bolt"), (2, "nut")]
    assert not (tmp_path / "other.db").exists()


def test_sqlite_refuses_to_leave_its_file_or_change_its_session(new_database, driver):
    """SQLite counts none of these as a write."""
    database, other = new_database(), new_database()
    driver.load(policy(database.url, add_items(database)), check=True)
    for sql in (f"ATTACH '{other.path}' AS other", "PRAGMA query_only = 0", "BEGIN", "SAVEPOINT here"):
        assert "not authorized" in driver.request("raw", sql=sql).get("detail", ""), sql


def test_a_view_that_writes_is_refused(server_engine, new_database, driver):
    database = new_database(server_engine)
    add_items(database)
    database.create_table("visits", {"id": "integer"})
    postgres = server_engine == "postgres"
    create = "CREATE OR REPLACE FUNCTION" if postgres else "CREATE FUNCTION"
    harmless, writing = (
        ("LANGUAGE sql AS 'SELECT 1'", "LANGUAGE sql AS 'INSERT INTO public.visits VALUES (1) RETURNING 1'")
        if postgres
        else ("DETERMINISTIC RETURN 1", "DETERMINISTIC BEGIN INSERT INTO visits VALUES (1); RETURN 1; END")
    )
    database.execute(
        f"{create} visit() RETURNS integer {harmless}", "CREATE VIEW watched AS SELECT visit() AS id FROM items"
    )
    driver.load(policy(database.url, {"watched": resource("id")}), check=True)
    database.execute(*["DROP FUNCTION visit"] * (not postgres), f"{create} visit() RETURNS integer {writing}")
    assert driver.run(select("watched", "id")).get("error") == "unavailable"
    assert database.query("SELECT * FROM visits") == []
    database.query("SELECT id FROM watched")
    assert database.query("SELECT * FROM visits") != []


@pytest.mark.parametrize(("option", "error"), [("timeout_ms", "timeout"), ("cancel_after_ms", "cancelled")])
@pytest.mark.concurrent
def test_a_stopped_statement_ends_in_the_database(database, driver, option, error):
    source = {"url": database.url, "pool_size": 1}
    driver.load(policy(source, add_items(database) | add_slow(database), limits={"timeout_ms": 30_000}), check=True)
    with ThreadPoolExecutor() as threads, promptly():
        reply = threads.submit(driver.run, SLOW, **{option: 500})
        assert not database.server or eventually(lambda: busy(database))
        assert reply.result().get("error") == error
    assert not database.server or eventually(lambda: not busy(database))
    assert driver.rows(ALL_ITEMS) == ITEMS


def test_the_server_enforces_the_timeout_when_querygate_is_gone(server_engine, new_database, driver):
    """MySQL limits the time of a SELECT only, so this statement starts with WITH."""
    database = new_database(server_engine)
    resources = add_items(database) | add_slow(database)
    driver.load(policy(database.url, resources, limits={"timeout_ms": 1000}), check=True)
    with ThreadPoolExecutor() as threads:
        threads.submit(driver.run, select("step", "id") | {"with": [{"as": "step", "plan": SLOW}]})
        assert eventually(lambda: busy(database))
        driver.process.kill()
    assert eventually(lambda: not busy(database))


def test_waiting_for_a_lock_counts_as_time(database, driver):
    if database.engine == "duckdb":
        pytest.skip("nothing can lock a file that DuckDB has open")
    driver.load(policy(database.url, add_items(database)), check=True)
    lock, unlock = {
        "sqlite": (["BEGIN EXCLUSIVE"], "ROLLBACK"),
        "postgres": (["BEGIN", "LOCK TABLE items"], "ROLLBACK"),
    }.get(database.engine, (["LOCK TABLES items WRITE"], "UNLOCK TABLES"))
    database.execute(*lock)
    with promptly():
        assert driver.run(ALL_ITEMS, timeout_ms=200).get("error") == "timeout"
    assert not database.server or eventually(lambda: not busy(database))
    database.execute(unlock)
    assert driver.rows(ALL_ITEMS) == ITEMS


def test_a_short_timeout_does_not_stay_with_the_connection(server_engine, new_database, driver):
    database = new_database(server_engine)
    add_items(database)
    nap = "pg_sleep(0.5) IS NOT NULL" if server_engine == "postgres" else "sleep(0.5) = 0"
    database.execute(f"CREATE VIEW nap AS SELECT id FROM items WHERE id = 1 AND {nap}")
    driver.load(policy({"url": database.url, "pool_size": 1}, {"nap": resource("id")}), check=True)
    assert driver.run(select("nap", "id"), timeout_ms=100).get("error") == "timeout"
    assert driver.rows(select("nap", "id")) == [{"id": 1}]


def test_the_servers_own_timeout_follows_each_request(server_engine, new_database, driver):
    """One session runs one cached statement, which reads the setting in force, in milliseconds."""
    database = new_database(server_engine)
    setting = {"mysql": "@@max_execution_time", "mariadb": "@@max_statement_time * 1000"}.get(server_engine)
    body = f"DETERMINISTIC RETURN {setting}"
    if server_engine == "postgres":
        body = "LANGUAGE sql RETURN (SELECT setting::integer FROM pg_settings WHERE name = 'statement_timeout')"
    database.execute(f"CREATE FUNCTION allowed() RETURNS integer {body}", "CREATE VIEW own AS SELECT allowed() AS ms")
    source = {"url": database.url, "pool_size": 1}
    driver.load(policy(source, {"own": resource("ms")}, limits={"timeout_ms": 90_000}), check=True)
    sessions = [session.id for session in database.sessions()]
    for timeout in (90_000, 3000, 40_500, 3000):
        (row,) = driver.rows(select("own", "ms"), timeout_ms=timeout)
        assert timeout - 1000 <= row["ms"] <= timeout + 2000
    assert [session.id for session in database.sessions()] == sessions


def test_memory_follows_the_cap_and_not_the_table(database, tmp_path):
    """The row cap admits all 60 MB of the view; the byte budget admits 256 kB."""
    if database.engine == "duckdb":
        pytest.skip("DuckDB sorts in this process, within its own memory_limit")
    resources = add_items(database) | add_wide(database, digits=4, width=6000)
    # AddressSanitizer would otherwise hold on to what was freed.
    with Driver(tmp_path, env={"ASAN_OPTIONS": "quarantine_size_mb=1"}) as driver:
        driver.load(policy(database.url, resources, limits={"max_rows": 10**6, "timeout_ms": 30_000}), check=True)
        assert driver.rows(ALL_ITEMS) == ITEMS
        before = driver.request("memory")["peak_kb"]
        answer = driver.run(select("wide", "n", "body", limit=10**6))
        assert answer.get("truncated") and 40 < answer["row_count"] < 44, answer.get("detail")
        assert driver.request("memory")["peak_kb"] - before < 20_000
        assert not database.server or eventually(lambda: not busy(database))
        assert driver.rows(ALL_ITEMS) == ITEMS


def prepared_statements(database, driver):
    if database.engine == "postgres":
        return driver.rows(select("prepared", "n"))[0]["n"]
    return int(database.query("SHOW GLOBAL STATUS LIKE 'Prepared_stmt_count'")[0][1])


def test_the_statement_cache_is_bounded(server_engine, private_servers, new_database, driver):
    database = new_database(server_engine, private_servers[server_engine])
    resources = add_items(database)
    if server_engine == "postgres":
        database.execute("CREATE VIEW prepared AS SELECT count(*) AS n FROM pg_prepared_statements")
        resources["prepared"] = resource("n")
    driver.load(policy({"url": database.url, "pool_size": 1}, resources), check=True)

    def run_shapes(numbers):
        for number in numbers:
            columns = [("id", "name")[number >> bit & 1] for bit in range(8)]
            plan = select("items", *({"column": name, "as": f"c{at}"} for at, name in enumerate(columns)))
            # PostgreSQL's statements are prepared when they come again, if they were quick.
            for _ in range(2):
                rows = driver.rows(plan | {"filters": where("id", "=", 1)})
                assert [list(row.values()) for row in rows] == [[ITEMS[0][name] for name in columns]]

    run_shapes(range(150))
    cached = prepared_statements(database, driver)
    assert 0 < cached <= 128
    run_shapes([*range(150, 200), *range(5), *range(5)])
    assert prepared_statements(database, driver) <= (128 if server_engine == "postgres" else cached + 1)


@pytest.mark.postgres
def test_postgres_prepares_a_statement_that_comes_again_unless_it_was_slow(new_database, driver):
    database = new_database("postgres")
    database.create_table("pauses", {"id": "integer", "seconds": "double"}, [(1, 0), (2, 0.02)], key="id")
    database.execute(
        "CREATE VIEW nap AS SELECT id, pg_sleep(seconds)::text AS slept FROM pauses",
        "CREATE VIEW prepared AS SELECT coalesce(sum(generic_plans + custom_plans), 0)::integer AS runs "
        "FROM pg_prepared_statements WHERE statement LIKE '%slept%'",
    )
    resources = {"nap": resource("id", "slept", key="id"), "prepared": resource("runs")}
    driver.load(policy({"url": database.url, "pool_size": 1}, resources), check=True)

    def prepared_runs_after(row):
        assert driver.rows(select("nap", "slept", filters=where("id", "=", row))) == [{"slept": ""}]
        return driver.rows(select("prepared", "runs"))[0]["runs"]

    quick, slow = 1, 2
    assert [prepared_runs_after(row) for row in (slow, slow, slow, quick)] == [0] * 4
    # On a busy machine any one run may count as slow.
    assert eventually(lambda: prepared_runs_after(quick) >= 2)
    runs = prepared_runs_after(slow)
    assert [prepared_runs_after(row) for row in (slow, quick)] == [runs] * 2
    assert eventually(lambda: prepared_runs_after(quick) > runs)


def test_a_scope_whose_column_was_dropped_gives_no_rows(database, driver):
    """To SQLite, a bare name in double quotes that matches no column is a text."""
    database.create_table("notes", {"id": "integer", "state": "string"}, [(1, "open"), (2, "secret")], key="id")
    driver.load(policy(database.url, {"notes": resource("id", scope=where("state", "!=", "secret"))}), check=True)
    assert driver.rows(select("notes", "id")) == [{"id": 1}]
    database.execute("ALTER TABLE notes DROP COLUMN state")
    assert driver.run(select("notes", "id")).get("error") == "unavailable"


def test_a_cached_statement_survives_a_change_of_its_table(database, driver):
    driver.load(policy({"url": database.url, "pool_size": 1}, add_items(database)), check=True)
    for _ in range(3):
        assert driver.rows(ALL_ITEMS) == ITEMS
    database.execute("DROP TABLE items")
    assert driver.run(ALL_ITEMS).get("error") == "unavailable"
    database.create_table("items", {"name": "varchar(30)", "extra": "date", "id": "bigint"}, ITEMS, key="id")
    assert driver.rows(ALL_ITEMS) == ITEMS


@pytest.fixture
def costly(server_engine, new_database):
    """A scan of `big` is estimated at thousands of units, and a look-up by key at under ten."""
    database = new_database(server_engine)
    add_numbers(database, digits=5)
    database.create_table("big", {"id": "integer", "amount": "integer"}, key="id")
    analyze = "ANALYZE big" if server_engine == "postgres" else "ANALYZE TABLE big"
    database.execute("INSERT INTO big SELECT n, n FROM numbers WHERE n < 30000", analyze)
    return database


def test_a_plan_estimated_above_max_cost_is_refused(costly, driver):
    resources = {"orders": resource("id", "amount", table="big")}
    total = select("orders", {"function": "sum", "column": "amount", "as": "total"})
    driver.load(policy(costly.url, resources, limits={"max_cost": 100}), check=True)
    refusal = driver.run(total)
    assert refusal.get("error") == "too_costly"
    assert "filter" in refusal["message"]
    assert "big" not in told_to_agent(refusal)
    assert driver.rows(total | {"filters": where("id", "=", 7)}) == [{"total": 7}]

    driver.load(policy({"url": costly.url, "max_cost": 10**7}, resources, limits={"max_cost": 100}), check=True)
    assert driver.rows(total) == [{"total": sum(range(30_000))}]


def test_sqlite_has_no_estimate_to_refuse_a_plan_by(new_database, driver):
    database = new_database()
    add_numbers(database, digits=4)
    numbers = resource({"n": {"type": "integer"}}, key="n")
    driver.load(policy(database.url, {"numbers": numbers}, limits={"max_cost": 1}), check=True)
    assert driver.rows(select("numbers", {"function": "count"})) == [{"count": 10_000}]


def test_a_costly_plan_is_refused_before_it_runs(costly, driver):
    stall = "pg_sleep(60 + amount) IS NULL" if costly.engine == "postgres" else "sleep(60 + amount) = 2"
    costly.execute(f"CREATE VIEW stalled AS SELECT id, amount FROM big WHERE {stall}")
    driver.load(policy(costly.url, {"stalled": resource("amount")}, limits={"max_cost": 100}), check=True)
    total = select("stalled", {"function": "sum", "column": "amount"})
    assert driver.run(total).get("error") == "too_costly"


def test_a_subplan_costs_once_for_every_row(costly, driver):
    driver.load(policy(costly.url, {"big": resource("id", "amount")}, limits={"max_cost": 10**6}), check=True)
    count = {"function": "count"}
    smaller = select("big", count, filters={"column": "amount", "operator": "<", "right": {"outer": "amount"}})
    assert driver.rows(select("big", count)) == [{"count": 30_000}]
    plan = select("big", count, filters={"column": "id", "operator": ">", "right": {"plan": smaller}})
    assert driver.run(plan).get("error") == "too_costly"
