"""Per-caller limits, the bounded queue, and what a slow query does to others."""

import contextlib
import json
import time

import pytest

from support.capped import Cap
from support.serving import (
    API_KEY,
    BOB,
    IDS,
    IDS_OF,
    LEGACY,
    fill_shop,
    query_call,
    rpc,
    shop_policy,
    soon,
    token,
)
from support.stdio import send, stdio
from support.workloads import add_items, add_slow, busy


def hold(server, count, **options):
    return [server.background.submit(server.query, IDS, "held", **options) for _ in range(count)]


def test_requests_a_minute_are_counted_per_caller_over_every_route(serve, shop):
    server = serve(shop_policy(shop, server={"rate_limit": {"per_minute": 3}}))
    assert [each.status for each in (server.query(), server.mcp("tools/list"), server.get("/ai-query/tools"))] == [
        200
    ] * 3
    for refused in (server.query(by=token(jti="fresh")), server.mcp("tools/call", query_call())):
        assert refused.status == 429 and 1 <= int(refused.headers["Retry-After"]) <= 60
        assert server.record_of(refused)["error"]["error"] == "rate_limited"
    assert server.query(by=BOB).status == server.query(by=API_KEY).status == server.get("/healthz").status == 200
    server.edit(server.policy | {"limits": {"max_rows": 50}})
    assert server.query().refusal == (429, "rate_limited")


@pytest.mark.slow
def test_a_caller_is_let_in_again_after_retry_after(serve, shop):
    server = serve(shop_policy(shop, server={"rate_limit": {"per_minute": 1}}))
    assert server.query().status == 200
    time.sleep(int(server.query().headers["Retry-After"]))
    assert server.query().status == 200


def test_rows_an_hour_stop_a_caller_who_pages_through_a_table(serve, shop):
    server = serve(shop_policy(shop, server={"rate_limit": {"rows_per_hour": 6}}))
    assert server.query(IDS | {"limit": 1}, headers={"Accept": "text/csv"}).status == 200
    assert server.mcp("tools/call", query_call(plan=IDS | {"offset": 1})).status == 200
    assert server.post("/ai-query/tools/invoice_ids/call", {}).rows == IDS_OF[1]
    for refused in (server.query(), server.mcp("tools/call", query_call())):
        assert refused.status == 429 and 3000 < int(refused.headers["Retry-After"]) <= 3600
        assert server.record_of(refused)["caller"]["id"] == "ann"
    assert server.metric('querygate_errors_total{code="rate_limited"}') == 2
    assert server.get("/ai-query/resources").status == server.query(by=BOB).status == 200


def test_requests_under_way_are_limited_per_caller(serve, turnstile):
    server = serve(turnstile.policy(server={"rate_limit": {"concurrent": 2}}))
    held = hold(server, 2)
    assert turnstile.holds(2)
    refused = server.query()
    assert refused.refusal == (429, "rate_limited") and refused.headers["Retry-After"] == "1"
    assert server.query(by=BOB).rows == IDS_OF[2]
    turnstile.open()
    assert [each.result().status for each in held] == [200, 200]
    assert server.query().status == 200


def test_slow_queries_delay_neither_health_nor_another_caller(serve, turnstile):
    server = serve(turnstile.policy(server={"workers": 8, "rate_limit": {"concurrent": 0}}))
    held = hold(server, 30)
    assert turnstile.holds(4) and soon(lambda: server.metric("querygate_requests_queued") == 26)
    assert server.get("/healthz").status == server.get("/readyz").status == 200
    assert [server.query(by=BOB).rows for _ in range(5)] == [IDS_OF[2]] * 5
    assert not any(each.done() for each in held)
    turnstile.open()
    assert {each.result().status for each in held} == {200}


def test_a_full_queue_is_503_and_a_busy_server_is_still_healthy_and_ready(serve, turnstile):
    source = {"url": turnstile.database.url, "pool_size": 1}
    server = serve(turnstile.policy(source=source, server={"queue": 2}))
    held = hold(server, 1)
    assert turnstile.holds(1)
    held += hold(server, 1)
    assert soon(lambda: server.metric("querygate_requests_queued") == 1)
    assert server.query().status == 503
    held += hold(server, 1, by=BOB)
    assert soon(lambda: server.metric("querygate_requests_queued") == 2)
    refused = server.query(by=API_KEY)
    assert refused.refusal == (503, "unavailable") and refused.headers["Retry-After"] == "1"
    assert "queue" in server.record_of(refused)["error"]["detail"]
    assert server.get("/healthz").status == server.get("/readyz").status == 200
    turnstile.open()
    assert [each.result().status for each in held] == [200] * 3
    assert server.query(by=API_KEY).rows == IDS_OF[2]


def test_a_timeout_is_504_and_ends_the_statement(serve, database):
    policy = shop_policy(fill_shop(database), limits={"timeout_ms": 300})
    policy["resources"] |= add_items(database) | add_slow(database)
    server = serve(policy)
    assert server.query(resource="slow").refusal == (504, "timeout")
    assert not database.server or soon(lambda: not busy(database))
    assert soon(lambda: server.query().status == 200)


def test_a_wait_for_a_worker_beyond_the_timeout_is_503(serve, turnstile):
    """A request keeps the limits of the policy that it began with, so only the second has the short one."""
    server = serve(turnstile.policy(server={"workers": 1}))
    (held,) = hold(server, 1)
    assert turnstile.holds(1)
    server.edit(server.policy | {"limits": {"timeout_ms": 400}})
    waiting = server.background.submit(server.query, by=BOB)
    assert soon(lambda: server.metric("querygate_requests_queued") == 1)
    time.sleep(0.4)
    turnstile.open()
    refused = waiting.result()
    assert refused.refusal == (503, "unavailable") and refused.headers["Retry-After"] == "1"
    assert "waited too long" in server.record_of(refused)["error"]["detail"]
    assert held.result().status == 200 and soon(lambda: server.query(by=BOB).status == 200)


@pytest.fixture
def capped(server):
    """The shop's server, which must stay under the cap during the test and answer a query after it."""
    with Cap(server.process).holding():
        yield server
    assert server.query().rows == IDS_OF[1]


def test_a_body_at_and_far_past_its_limit(capped):
    ping = json.dumps(rpc("ping", revision=LEGACY))
    assert capped.post("/mcp", ping.ljust(2**19)).json["result"] == {}
    for size in (2**19 + 1, 2**40):
        assert capped.post("/mcp", ping, headers={"Content-Length": str(size)}).refusal == (413, "body_too_large")


def test_headers_at_and_far_past_their_limits(capped):
    """The client adds five of its own."""
    for count, size, status in ((95, 1, 200), (96, 1, 431), (1, 32_000, 200), (1, 32_768, 431), (3000, 1, 431)):
        assert capped.query(headers={f"X-{index}": "a" * size for index in range(count)}).status == status, count


def test_a_batch_at_and_far_past_its_limit(capped):
    def batch(count):
        return capped.post("/mcp", [rpc("ping", revision=LEGACY, id=number) for number in range(count)]).json

    assert [reply["id"] for reply in batch(32)] == list(range(32))
    assert batch(33)["error"]["code"] == batch(5000)["error"]["code"] == -32600


def test_a_place_among_the_connections_is_free_again_when_its_client_has_left(serve, shop):
    server = serve(shop_policy(shop, server={"max_connections": 2}))
    with contextlib.ExitStack() as stack, Cap(server.process).holding():
        for status in (b"200", b"200", b"503"):
            client = stack.enter_context(server.socket())
            client.sendall(b"GET /ai-query/openapi.json HTTP/1.1\r\n\r\n")
            assert client.recv(12) == b"HTTP/1.1 " + status
        crowd = [stack.enter_context(server.socket()) for _ in range(100)]
        # Far past the limit, a connection is closed without a word.
        assert crowd[-1].recv(1) == b""

    def is_answered():
        with contextlib.suppress(ConnectionError):
            return server.query().status == 200

    assert soon(is_answered)


@pytest.mark.concurrent
def test_a_line_at_and_far_past_its_limit(shop, tmp_path):
    ping = json.dumps(rpc("ping", revision=LEGACY))
    with stdio(shop_policy(shop), tmp_path) as process:

        def answered(size):
            process.stdin.write(ping.encode().ljust(size) + b"\n")
            process.stdin.flush()
            return "result" in json.loads(process.stdout.readline())

        assert answered(0)
        with Cap(process, megabytes=100).holding():
            assert [answered(size) for size in (2**22, 2**22 + 1, 2**27, 0)] == [True, False, False, True]


@pytest.mark.concurrent
def test_eight_calls_run_at_once_over_stdio(turnstile, tmp_path):
    with stdio(turnstile.policy(), tmp_path) as process:
        calls = [rpc("tools/call", query_call("held"), id=number) for number in range(40)]
        send(process, *calls, rpc("tools/list", id=40))
        assert json.loads(process.stdout.readline())["id"] == 40
        assert turnstile.holds(8)
        turnstile.open()
        assert [json.loads(process.stdout.readline())["result"]["isError"] for _ in calls] == [False] * 40
        assert len(turnstile.database.sessions()) == 8
