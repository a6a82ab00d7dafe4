"""Reloads, drains, outages of the database, and instances side by side."""

import contextlib
import signal
import threading

import pytest
import yaml

from support import cli
from support.serving import ANN, BOB, IDS, IDS_OF, PATIENCE, fill_shop, shop_policy, soon, write_policy


def capped(policy, rows):
    return policy | {"limits": {"max_rows": rows}}


@pytest.mark.parametrize("how", ["replace", "overwrite", "relink"])
def test_the_policy_reloads_when_its_file_changes(serve, shop, how):
    server = serve(shop_policy(shop))
    for rows in (2, 1):
        text = yaml.safe_dump(capped(server.policy, rows))
        if how == "replace":
            write_policy(server.folder, text)
        elif how == "overwrite":
            server.policy_file.write_text(text)
        else:
            (server.folder / f"{rows}.yaml").write_text(text)
            (server.folder / "link").symlink_to(f"{rows}.yaml")
            (server.folder / "link").replace(server.policy_file)
        assert soon(lambda rows=rows: server.query().rows == IDS_OF[1][:rows])
    assert soon(lambda: len(server.log("policy_reloaded")) == 2)
    assert server.audit()[-1]["policy"] == server.log("policy_reloaded")[-1]["fingerprint"]


def test_included_files_are_watched_too(serve, shop):
    server = serve(shop_policy(shop))
    part, resources = server.folder / "part.yaml", server.policy["resources"]
    part.write_text("resources: [")
    split = server.policy | {"include": ["part.yaml"], "resources": {"invoices": resources["invoices"]}}
    assert "part.yaml" in server.edit(split, "reload_failed")["cause"]
    for name in ("wages", "salaries"):
        visible = {"table": "payroll", "scope": "public", "open": True, "columns": {"id": {}}}
        part.write_text(yaml.safe_dump({"resources": {name: visible}}))
        assert soon(lambda name=name: server.query(resource=name).status == 200)


def test_sighup_reloads_an_unchanged_file(serve, new_database):
    database = fill_shop(new_database())
    server = serve(shop_policy(database))
    edited = shop_policy(database)
    edited["resources"]["invoices"]["columns"]["region"] = {}
    assert "region" in server.edit(edited, "degraded")["parts"][0]["cause"]
    database.execute("ALTER TABLE tbl_billing ADD region TEXT")
    server.process.send_signal(signal.SIGHUP)
    assert soon(lambda: len(server.log("policy_reloaded")) == 2)
    assert server.query({"select": [{"column": "region"}]}).status == 200


def test_a_broken_edit_is_reported_and_the_old_policy_stays(serve, shop):
    server = serve(shop_policy(shop))
    unscoped = shop_policy(shop)
    del unscoped["resources"]["invoices"]["scope"]
    edits = [("version: 1\nresources: [", "Not valid YAML"), ("", "empty"), (unscoped, "scope")]
    for edit, cause in [*edits, (shop_policy(shop, server={"auth": None}), "server.auth")]:
        assert cause in server.edit(edit, "reload_failed")["cause"]
        assert (server.query().rows, server.query(by=None).status) == (IDS_OF[1], 401)
    assert server.metric('querygate_policy_reloads_total{result="failed"}') == 4
    server.policy_file.unlink()
    assert soon(lambda: len(server.log("reload_failed")) == 5)
    assert server.get("/readyz").status == 200
    server.edit(capped(server.policy, 1))
    assert server.query().rows == IDS_OF[1][:1]


def test_reloads_drop_no_request_and_no_connection(serve, shop):
    server = serve(shop_policy(shop))
    finished = threading.Event()

    def ask(credential, tenant):
        count = 0
        with contextlib.closing(server.connect()) as connection:
            connection.connect()
            connection.auto_open = False
            while not finished.wait(0.005):
                assert server.query(by=credential, connection=connection).rows == IDS_OF[tenant]
                count += 1
        return count

    clients = [server.background.submit(ask, *caller) for caller in [(ANN, 1), (BOB, 2)] * 2]
    try:
        for number in range(10):
            write_policy(server.folder, capped(server.policy, 100 + number))
            server.process.send_signal(signal.SIGHUP)
            assert soon(lambda number=number: len(server.log("policy_reloaded")) > number)
    finally:
        finished.set()
    assert sum(client.result() for client in clients) == len(server.audit())
    assert len({record["policy"] for record in server.audit()}) > 2


def test_a_request_ends_under_the_policy_it_began_with(serve, turnstile):
    server = serve(turnstile.policy())
    held = server.background.submit(server.query, IDS, "held")
    assert turnstile.holds(1)
    server.edit(shop_policy(turnstile.database))
    assert server.query(IDS, "held").status == 404
    turnstile.open()
    assert held.result().rows == [{"id": 1}]
    assert server.record_of(held.result())["policy"] == server.log("listening")[0]["fingerprint"]


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_drain_answers_what_is_under_way(serve, turnstile, stop):
    server = serve(turnstile.policy(server={"workers": 1}))
    held = [server.background.submit(server.query, IDS, "held") for _ in range(3)]
    assert turnstile.holds(1) and soon(lambda: server.metric("querygate_requests_queued") == 2)
    with contextlib.closing(server.connect()) as idle:
        assert server.get("/healthz", connection=idle).status == 200
        server.process.send_signal(stop)
        assert idle.sock.recv(1) == b""
    assert server.process.poll() is None
    turnstile.open()
    for each in held:
        assert (each.result().rows, each.result().headers["Connection"]) == ([{"id": 1}], "close")
    assert server.process.wait(PATIENCE) == 0
    assert len(server.audit()) == 3 and server.log("stopped")


@pytest.mark.postgres
def test_an_outage_of_the_database_is_503_until_it_is_back(serve, new_database, private_servers):
    database = fill_shop(new_database("postgres", private_servers["postgres"]))
    server = serve(shop_policy(database))
    assert server.query().status == server.get("/readyz").status == 200
    database.server.stop()
    try:
        refused = server.query()
        assert refused.refusal == (503, "unavailable") and str(database.server.port) not in refused.json["message"]
        assert (server.get("/healthz").status, server.get("/readyz").refusal) == (200, (503, "not_ready"))
        assert server.edit(capped(server.policy, 1), "reload_failed")["will_retry"] is True
    finally:
        database.server.start()
    assert soon(lambda: server.log("policy_reloaded") and server.get("/readyz").status == 200)
    assert server.query().rows == IDS_OF[1][:1]
    assert database.server.password not in server.log_file.read_text() + server.audit_file.read_text()


def test_instances_share_nothing(serve, shop):
    policy = shop_policy(shop, cursor_secret="one secret for every instance", server={"rate_limit": {"per_minute": 2}})
    first, second = serve(policy), serve(policy)
    cursor = first.query(IDS | {"limit": 2}).json["next_cursor"]
    assert second.query(IDS | {"limit": 2, "cursor": cursor}).rows == [{"id": 4}]
    tag = first.get("/ai-query/tools").headers["ETag"]
    assert first.query().status == 429
    assert second.get("/ai-query/tools", headers={"If-None-Match": tag}).status == 304


def test_a_port_in_use_is_named(server):
    done = cli.run("serve", "-p", server.policy_file, "--listen", f"127.0.0.1:{server.port}")
    assert done.returncode == 2 and str(server.port) in done.stderr and "in use" in done.stderr
