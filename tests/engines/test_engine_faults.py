"""A database that refuses us, dies, hangs or crawls gives a prompt error, never part of an answer, and is recovered."""

import contextlib
import socket
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote

import pytest

from support import cli
from support.proxy import Proxy
from support.workloads import (
    ALL_ITEMS,
    ITEMS,
    SLOW,
    account,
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
)

PASSWORD = "s3cret p@ss:/%?#'é"
ALL_WIDE = select("wide", "n", "body", limit=1000)


@pytest.fixture
def database(server_engine, new_database):
    return new_database(server_engine)


@pytest.fixture
def proxy(database):
    with Proxy(database.server) as started:
        yield started


def assert_no_password(text):
    assert "s3cret" not in text
    assert quote(PASSWORD[6:], safe="") not in text


def assert_init_fails(url, *causes):
    done = cli.run("init", url, "-o", "-")
    assert done.returncode == 3, done.stderr
    assert any(cause in done.stderr for cause in causes), done.stderr
    assert_no_password(done.stdout + done.stderr)


def test_a_password_may_hold_any_character(database, driver):
    resources = add_items(database)
    with account(database, "SELECT ON items", password=PASSWORD) as (user, password):
        driver.load(policy(database.server.url(database.name, user=user, password=password), resources), check=True)
        assert driver.rows(ALL_ITEMS) == ITEMS


def test_a_wrong_password_is_named_and_not_shown(database):
    with account(database) as (user, _):
        url = database.server.url(database.name, user=user, password=PASSWORD)
        assert_init_fails(url, "password authentication failed", "Access denied")


def test_a_changed_password_is_named_to_the_operator_alone(database, driver):
    resources = add_items(database)
    with account(database, "SELECT ON items", password=PASSWORD) as (user, password):
        driver.load(policy(database.server.url(database.name, user=user, password=password), resources), check=True)
        database.execute(f"ALTER USER {user} {'PASSWORD' if database.engine == 'postgres' else 'IDENTIFIED BY'} 'new'")
        database.end_sessions()
        assert eventually(lambda: not database.sessions())
        refusal = driver.run(ALL_ITEMS)
    assert (refusal.get("error"), refusal["message"]) == ("unavailable", "The data source is unavailable.")
    assert user in refusal["detail"] and user not in told_to_agent(refusal)
    assert_no_password(str(refusal))


def test_a_missing_database_is_named(database):
    assert_init_fails(database.server.url(f"{database.name}_absent"), f"{database.name}_absent")


@pytest.mark.parametrize("scheme", ["postgres", "mysql"])
def test_an_unreachable_port_is_named(scheme):
    # Bound and not listening, so that the port is ours and refuses.
    with socket.socket() as closed, promptly():
        closed.bind(("127.0.0.1", 0))
        port = closed.getsockname()[1]
        url = f"{scheme}://app:{quote(PASSWORD, safe='')}@127.0.0.1:{port}/app"
        assert_init_fails(url, "127.0.0.1")
        assert_init_fails(url, "refused")


@pytest.mark.parametrize("form", ["app:s3cret%zz@{}/app", "app:s3cret@{}/app?colour=red", "app:s3cret%00@{}/app"])
def test_a_malformed_url_is_refused_without_its_password(database, driver, form):
    server = database.server
    url = f"{server.scheme}://" + form.format(f"{server.host}:{server.port}")
    refusal = driver.load(policy(url, add_items(database)))
    assert "error" in refusal
    assert_no_password(str(refusal))


def test_a_missing_privilege_is_named_to_the_operator_alone(database, driver):
    resources = add_items(database)
    database.create_table("other", {"id": "integer"})
    with account(database, "SELECT ON items", "SELECT ON other", password=PASSWORD) as (user, password):
        settings = policy(database.server.url(database.name, user=user, password=password), resources)
        driver.load(settings | {"audit": {"file": "audit.jsonl"}}, check=True)
        database.execute(f"REVOKE SELECT ON items FROM {user}")
        refusal = driver.run(ALL_ITEMS)
        assert refusal.get("error") == "unavailable"
        assert "denied" in refusal["detail"]
        assert not any(word in told_to_agent(refusal) for word in ("denied", "items", user, database.name))
        audited = (driver.folder / "audit.jsonl").read_text()
        assert "denied" in audited
        assert_no_password(str(refusal) + audited)

        refusal = driver.load(settings)
        assert "items" in refusal["detail"] and "account" in refusal["detail"]
        assert_no_password(str(refusal))


def test_a_dropped_idle_connection_costs_no_request(database, driver):
    driver.load(policy(database.url, add_items(database)), check=True)
    for _ in range(2):
        assert driver.rows(ALL_ITEMS) == ITEMS
        assert database.sessions()
        database.end_sessions()
        assert eventually(lambda: not database.sessions())
    assert driver.rows(ALL_ITEMS) == ITEMS


@pytest.mark.skipif(not Path("/proc/net/tcp").exists(), reason="It reads Linux's table of sockets")
def test_an_idle_connection_is_probed_within_minutes(database, proxy, driver):
    """A firewall forgets a silent connection without telling either end."""
    driver.load(policy(proxy.url(database), add_items(database)), check=True)
    assert driver.rows(ALL_ITEMS) == ITEMS

    def seconds_to_probes():
        sockets = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()[1:]]
        timers = [fields[5].split(":") for fields in sockets if fields[2].endswith(f":{proxy.port:04X}")]
        return [int(ticks, 16) / 100 for kind, ticks in timers if kind == "02"]

    assert eventually(seconds_to_probes)
    assert max(seconds_to_probes()) <= 60


def test_a_server_may_crash_in_mid_query_and_restart(server_engine, private_servers, new_database, driver):
    server = private_servers[server_engine]
    database = new_database(server_engine, server)
    resources = add_items(database) | add_slow(database)
    driver.load(policy(database.url, resources, limits={"timeout_ms": 30_000}), check=True)
    assert driver.rows(ALL_ITEMS) == ITEMS

    # An orderly restart, which also puts the table safely on disk.
    server.restart()
    database.reconnect()
    assert driver.rows(ALL_ITEMS) == ITEMS

    with ThreadPoolExecutor() as threads:
        reply = threads.submit(driver.run, SLOW)
        assert eventually(lambda: busy(database))
        server.kill()
        try:
            with promptly():
                assert reply.result().get("error") == "unavailable"
                assert driver.run(ALL_ITEMS).get("error") == "unavailable"
        finally:
            server.start()
    assert driver.rows(ALL_ITEMS) == ITEMS


@pytest.mark.parametrize("connected", [True, False], ids=["in a statement", "while connecting"])
@pytest.mark.parametrize("option", ["timeout_ms", "cancel_after_ms"])
@pytest.mark.concurrent
def test_a_database_that_hangs_is_given_up(database, proxy, driver, connected, option):
    source = {"url": proxy.url(database), "pool_size": 1}
    driver.load(policy(source, add_items(database), limits={"timeout_ms": 30_000}), check=True)
    assert driver.rows(ALL_ITEMS) == ITEMS
    if not connected:
        proxy.drop_connections()
    proxy.hanging = True
    with promptly():
        refusal = driver.run(ALL_ITEMS, **{option: 200})
    assert refusal.get("error") in ("timeout" if option == "timeout_ms" else "cancelled", "unavailable")
    proxy.hanging = False
    assert driver.rows(ALL_ITEMS) == ITEMS


@pytest.mark.slow
def test_loading_from_a_database_that_hangs_ends(database, proxy, driver):
    proxy.hanging = True
    assert driver.load(policy(proxy.url(database), add_items(database))).get("error") == "unavailable"


@pytest.mark.parametrize("reset", [True, False], ids=["reset", "closed"])
def test_a_result_that_breaks_off_gives_no_rows(database, proxy, driver, reset):
    driver.load(policy(proxy.url(database), add_wide(database, digits=3, width=100)), check=True)
    proxy.cut_after, proxy.reset = 50_000, reset
    with promptly():
        refusal = driver.run(ALL_WIDE)
    assert refusal.get("error") == "unavailable"
    proxy.cut_after = None
    assert sorted(row["n"] for row in driver.rows(ALL_WIDE)) == list(range(1000))


def test_a_statement_that_fails_after_some_rows_gives_none(engine, new_database, driver):
    """The key's index gives the order, so the first rows are sent before the last is computed."""
    database = new_database(engine)
    add_numbers(database, digits=3)
    database.create_table("t", {"id": "integer"}, key="id")
    overflow = "abs(-9223372036854774809 - id)"
    database.execute(
        "INSERT INTO t SELECT n FROM numbers",
        f"CREATE VIEW fragile AS SELECT id, CASE WHEN id < 999 THEN id ELSE {overflow} END AS n FROM t",
    )
    fragile = resource("id", {"n": {"type": "integer"}}, key="id")
    driver.load(policy(database.url, {"fragile": fragile}), check=True)
    plan = select("fragile", "id", "n", limit=1000)
    refusal = driver.run(plan)
    assert refusal.get("error") == "unavailable" and "rows" not in refusal
    assert "out of range" in refusal["detail"].lower() or "overflow" in refusal["detail"]
    # Had the engine computed every row before it sent one, this would fail too. DuckDB computes 2,048 at a time.
    assert engine == "duckdb" or len(driver.rows(plan | {"limit": 998})) == 998


def test_a_sqlite_writer_that_died_in_mid_commit_shows_no_uncommitted_row(new_database, driver):
    """A reader cannot roll a journal back. The files are put back as they were while the transaction was open."""
    database = new_database()
    driver.load(policy(database.url, add_items(database)), check=True)
    assert driver.rows(ALL_ITEMS) == ITEMS
    database.execute("PRAGMA cache_size = 1", "BEGIN", "UPDATE items SET name = hex(zeroblob(100000))")
    left = {path: path.read_bytes() for path in (database.path, Path(f"{database.path}-journal"))}
    database.execute("ROLLBACK")
    for path, content in left.items():
        path.write_bytes(content)
    assert driver.run(ALL_ITEMS).get("error") == "unavailable"
    assert {path: path.read_bytes() for path in left} == left
    with contextlib.closing(sqlite3.connect(database.path)) as writer:
        writer.execute("SELECT * FROM items").fetchall()
    assert driver.rows(ALL_ITEMS) == ITEMS


def test_a_result_in_fragments_is_whole(database, proxy, driver):
    driver.load(policy(proxy.url(database), add_items(database)), check=True)
    proxy.chunk, proxy.pause = 3, 0.0002
    assert driver.rows(ALL_ITEMS) == ITEMS


def test_a_result_that_trickles_meets_the_deadline(database, proxy, driver):
    """No single read waits long, so only a deadline for the whole request can end it."""
    driver.load(policy(proxy.url(database), add_items(database) | add_wide(database, digits=3, width=100)), check=True)
    assert driver.rows(ALL_ITEMS) == ITEMS
    proxy.chunk, proxy.pause = 100, 0.02
    with promptly():
        assert driver.run(ALL_WIDE, timeout_ms=300).get("error") == "timeout"
    proxy.chunk, proxy.pause = 65536, 0
    assert driver.rows(ALL_ITEMS) == ITEMS
