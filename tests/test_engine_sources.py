"""Several sources in one policy, a replica per run, and the bounded pool of each."""

import contextlib
import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

import pytest

from support import cli
from support.database import ENGINES
from support.driver import policy_text
from support.servers import free_port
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
def serving(settings, folder):
    """Gives a function that posts a plan. Only a server puts several requests to one gate at once."""
    port = free_port()
    (folder / "querygate.yaml").write_text(policy_text(settings))

    def post(plan):
        with contextlib.closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
            path = f"/ai-query/{plan['resource']}/query"
            connection.request("POST", path, json.dumps(plan), {"Content-Type": "application/json"})
            response = connection.getresponse()
            return response.status, json.load(response)

    def answers():
        with contextlib.suppress(ConnectionError):
            return post(ALL_ITEMS)[0] == 200

    command = [cli.BINARY, "serve", "--listen", f"127.0.0.1:{port}", "--caller", '{"id": "test"}']
    with subprocess.Popen(command, cwd=folder) as process:
        try:
            assert eventually(lambda: process.poll() is not None or answers(), patience=30)
            assert process.poll() is None
            yield post
        finally:
            process.kill()


def test_the_pool_and_the_wait_for_it_are_bounded(server_engine, new_database, tmp_path):
    database = new_database(server_engine)
    source = {"url": database.url, "pool_size": 2, "pool_wait_ms": 100}
    settings = policy(source, add_items(database) | add_slow(database), limits={"timeout_ms": 30_000})
    with ThreadPoolExecutor(6) as threads, serving(settings, tmp_path) as post:
        holders = [threads.submit(post, SLOW) for _ in range(2)]
        assert eventually(lambda: len(busy(database)) == 2)
        with promptly():
            turned_away = list(threads.map(post, [ALL_ITEMS] * 4))
        assert [(status, body["error"]) for status, body in turned_away] == [(503, "unavailable")] * 4
        assert len(database.sessions()) == 2

        # Both connections are lost, and their places in the pool must not be.
        assert eventually(lambda: database.end_sessions() or all(holder.done() for holder in holders))
        assert [holder.result()[0] for holder in holders] == [503, 503]
        assert post(ALL_ITEMS)[1]["rows"] == ITEMS


def test_requests_share_a_small_pool(database, tmp_path):
    source = {"url": database.url, "pool_size": 2, "pool_wait_ms": 30_000}
    settings = policy(source, add_items(database), limits={"timeout_ms": 30_000})
    wanted = ITEMS * 30
    plans = [select("items", "id", "name", filters=where("id", "=", item["id"])) for item in wanted]
    with ThreadPoolExecutor(6) as threads, serving(settings, tmp_path) as post:
        assert [body.get("rows") for _, body in threads.map(post, plans)] == [[item] for item in wanted]
        assert not database.server or eventually(lambda: len(database.sessions()) <= 2)
