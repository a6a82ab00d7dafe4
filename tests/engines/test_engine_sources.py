"""Several sources in one policy, a replica per run, and the bounded pool of each."""

import contextlib
import itertools
import json
import subprocess
import time

import pytest

from support import cli
from support.database import ENGINES
from support.driver import policy_text
from support.workloads import (
    ALL_ITEMS,
    ITEMS,
    SLOW,
    add_items,
    add_slow,
    busy,
    eventually,
    policy,
    promptly,
    resource,
    select,
    where,
)


@pytest.mark.postgres
@pytest.mark.mysql
@pytest.mark.mariadb
def test_one_policy_reads_every_engine(new_database, driver):
    sources, resources = {}, {}
    for engine in ENGINES:
        database = new_database(engine)
        database.create_table("items", {"id": "integer", "name": "string"}, [(1, engine)], key="id")
        sources[engine] = database.url
        resources[f"{engine}_items"] = resource("id", "name", table="items", source=engine)
    driver.load({"version": 1, "sources": sources, "resources": resources}, check=True)
    for engine in ENGINES * 2:
        assert driver.rows(select(f"{engine}_items", "name")) == [{"name": engine}]


def test_a_server_may_be_reached_by_its_socket_file(server_engine, private_servers, new_database, driver):
    server = private_servers[server_engine]
    database = new_database(server_engine, server)
    if server_engine == "postgres":
        url = f"postgres://{server.user}:{server.password}@/{database.name}?host={server.folder}&port={server.port}"
    else:
        url = server.url(database.name, host="localhost", options=f"socket={server.folder}/socket")
    driver.load(policy(url, add_items(database)), check=True)
    assert driver.rows(ALL_ITEMS) == ITEMS


@pytest.fixture
def two_sources(engine, new_database):
    """Both have `items`. Only the replica has a third row, of another tenant, and a fourth."""
    main, replica = new_database(engine), new_database(engine)
    add_items(main)
    add_items(replica)
    replica.insert("items", [(3, "foreign"), (4, "washer")])
    items = resource("id", "name", table="items", scope=where("name", "!=", "foreign"))
    resources = {"items": items, "far": items | {"source": "replica"}}
    return policy("main", resources, sources={"main": main.url, "replica": replica.url})


def test_a_run_may_choose_a_replica(two_sources, driver):
    driver.load(two_sources, check=True)
    for _ in range(2):
        assert driver.rows(ALL_ITEMS) == ITEMS
        assert driver.rows(ALL_ITEMS, source="replica") == [*ITEMS, {"id": 4, "name": "washer"}]
    refusal = driver.run(ALL_ITEMS, source="replika")
    assert refusal.get("error") == "invalid_usage"
    assert "replika" in refusal["detail"]


@pytest.mark.parametrize(("main", "other"), [("sqlite", "postgres"), ("postgres", "mysql")])
def test_a_replica_on_another_engine_is_refused(new_database, driver, main, other):
    databases = {"main": new_database(main), "other": new_database(other)}
    for database in databases.values():
        resources = add_items(database)
    driver.load(policy("main", resources, sources={name: each.url for name, each in databases.items()}), check=True)
    assert driver.run(ALL_ITEMS, source="other").get("error") == "invalid_usage"


@pytest.mark.parametrize("engine", ["sqlite"])
def test_one_statement_never_spans_two_sources(two_sources, driver):
    """The table exists in both, so a statement sent to either would give a plausible wrong answer."""
    driver.load(two_sources, check=True)
    far = select("far", "id")
    same_id = {"column": "id", "operator": "=", "right": {"column": "far.id"}}
    for clause in [
        {"filters": {"column": "id", "operator": "in", "right": {"plan": far}}},
        {"combine": [{"operator": "union", "plan": far}]},
        {"join": [{"resource": "far", "as": "far", "on": same_id}]},
    ]:
        refusal = driver.run(select("items", "id", **clause))
        assert refusal.get("error") == "invalid_query_plan", clause
        assert "source" in refusal["detail"], clause

    two_sources["resources"]["items"]["relations"] = {"twin": {"resource": "far", "match": {"id": "id"}}}
    refusal = driver.load(two_sources)
    assert refusal.get("error") == "invalid_policy"
    assert "source" in refusal["detail"]


@contextlib.contextmanager
def side_by_side(settings, folder):
    """Gives `send(plans)` and `receive(count)`. An MCP session puts its calls to one gate at the same time."""
    (folder / "querygate.yaml").write_text(policy_text(settings))
    numbers = itertools.count()

    def write(method, params, **envelope):
        print(
            json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **envelope}),
            file=process.stdin,
            flush=True,
        )

    def send(plans):
        for plan in plans:
            write("tools/call", {"name": "query_data", "arguments": plan}, id=next(numbers))

    def receive(count):
        replies = sorted((json.loads(process.stdout.readline()) for _ in range(count)), key=lambda reply: reply["id"])
        return [json.loads(reply["result"]["content"][0]["text"]) for reply in replies]

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([cli.BINARY, "mcp"], cwd=folder, **pipes) as process:
        try:
            client = {"name": "test", "version": "1"}
            write("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}, id="first")
            assert "result" in json.loads(process.stdout.readline())
            write("notifications/initialized", {})
            yield send, receive
        finally:
            process.kill()


def test_the_pool_and_the_wait_for_it_are_bounded(server_engine, new_database, tmp_path):
    database = new_database(server_engine)
    source = {"url": database.url, "pool_size": 2, "pool_wait_ms": 100}
    settings = policy(source, add_items(database) | add_slow(database), limits={"timeout_ms": 30_000})
    with side_by_side(settings, tmp_path) as (send, receive):
        send([SLOW] * 2)
        assert eventually(lambda: len(busy(database)) == 2)
        with promptly():
            send([ALL_ITEMS] * 4)
            assert [reply.get("error") for reply in receive(4)] == ["unavailable"] * 4
        assert len(database.sessions()) == 2

        # Both connections are lost, too late to be tried again, and their places in the pool must not be.
        time.sleep(0.3)
        database.end_sessions()
        assert [reply.get("error") for reply in receive(2)] == ["unavailable"] * 2
        send([ALL_ITEMS])
        assert receive(1)[0]["rows"] == ITEMS


def test_requests_share_a_small_pool(database, tmp_path):
    source = {"url": database.url, "pool_size": 2, "pool_wait_ms": 30_000}
    settings = policy(source, add_items(database), limits={"timeout_ms": 30_000})
    wanted = ITEMS * 20
    with side_by_side(settings, tmp_path) as (send, receive):
        send(select("items", "id", "name", filters=where("id", "=", item["id"])) for item in wanted)
        assert [reply.get("rows") for reply in receive(len(wanted))] == [[item] for item in wanted]
        assert not database.server or len(database.sessions()) <= 2
