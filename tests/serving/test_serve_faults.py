"""A client that leaves, or a log that is not read, costs a server nothing that the next request needs."""

import contextlib
import http.client
import json
import socket
import struct
import subprocess
import threading

import pytest

from support import cli
from support.serving import (
    IDS,
    IDS_OF,
    PATIENCE,
    fill_shop,
    query_call,
    read_lines,
    rpc,
    shop_policy,
    soon,
    write_policy,
)
from support.stdio import send, stdio
from support.workloads import add_items, add_slow, busy, eventually


def with_slow_view(database, **settings):
    policy = shop_policy(fill_shop(database), **settings)
    policy["resources"] |= add_items(database) | add_slow(database)
    return policy


def test_a_client_that_leaves_gives_back_its_worker_connection_and_allowance(serve, database):
    """There is one of each, so the next query needs all three."""
    only_one = {"source": {"url": database.url, "pool_size": 1}, "server": {"rate_limit": {"concurrent": 1}}}
    server = serve(with_slow_view(database, **only_one))
    for reset in (0, 1):
        with contextlib.closing(server.connect()) as connection:
            server.send(connection, "POST", "/ai-query/slow/query", IDS)
            connection.sock.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", reset, 0))
            assert soon(lambda: busy(database) if database.server else server.metric("querygate_requests_running"))
        assert soon(lambda: server.query().status == 200)
        assert not database.server or soon(lambda: not busy(database))
    assert server.query().rows == IDS_OF[1]
    assert [record["error"]["error"] for record in server.audit() if record["stage"] == "failed"] == ["cancelled"] * 2


@pytest.mark.concurrent
def test_a_host_that_stops_reading_ends_its_calls_and_the_process(new_database, tmp_path):
    with stdio(with_slow_view(new_database()), tmp_path) as process:
        process.stdout.close()
        send(process, rpc("tools/call", query_call("slow"), id=0), rpc("tools/call", query_call("invoices"), id=1))
        process.stdin.close()
        assert process.wait(PATIENCE) == 3
    outcomes = [record.get("error") and record["error"]["error"] for record in read_lines(tmp_path / "audit.jsonl")]
    assert outcomes == [None, "cancelled"]


@pytest.mark.slow
@pytest.mark.concurrent
def test_a_log_that_falls_a_megabyte_behind_counts_what_it_drops(shop, tmp_path):
    command = [cli.BINARY, "serve", "-p", write_policy(tmp_path, shop_policy(shop)), "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        overdue = threading.Timer(10 * PATIENCE, process.kill)
        overdue.start()
        try:
            address = json.loads(process.stderr.readline())["url"].removeprefix("http://")
            with contextlib.closing(http.client.HTTPConnection(address, timeout=PATIENCE)) as connection:
                for _ in range(30_000):
                    connection.request("GET", "/healthz")
                    assert connection.getresponse().read() == b'{"status":"ok"}'
            kept = []
            while b"log_lines_dropped" not in (line := process.stderr.readline()):
                assert json.loads(line)["event"] == "request"
                kept.append(line)
            assert len(kept) + json.loads(line)["count"] == 30_000
            assert 2**20 <= sum(map(len, kept)) < 3 * 2**20
        finally:
            overdue.cancel()
            process.kill()


@pytest.mark.postgres
@pytest.mark.concurrent
@pytest.mark.parametrize("input_ended", [True, False])
def test_a_host_that_terminates_the_process_ends_and_audits_its_calls(new_database, tmp_path, input_ended):
    database = new_database("postgres")
    with stdio(with_slow_view(database), tmp_path) as process:
        # Reading the catalog at start-up makes the database busy too, so wait until the process answers.
        send(process, rpc("tools/list", id=0))
        assert "result" in json.loads(process.stdout.readline())
        send(process, rpc("tools/call", query_call("slow")))
        if input_ended:
            process.stdin.close()
        assert soon(lambda: busy(database))
        process.terminate()
        process.wait(PATIENCE)
    assert [record["error"]["error"] for record in read_lines(tmp_path / "audit.jsonl")] == ["cancelled"]
    assert eventually(lambda: not busy(database))
