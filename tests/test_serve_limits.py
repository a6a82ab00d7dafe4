"""Per-caller limits, the bounded queue, and what a slow query does to others."""

import json
import time

import pytest

from support import cli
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
    write_policy,
)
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


def test_a_timeout_is_504_and_ends_the_statement(serve, database):
    policy = shop_policy(fill_shop(database), limits={"timeout_ms": 300})
    policy["resources"] |= add_items(database) | add_slow(database)
    reply = serve(policy).query(resource="slow")
    assert reply.refusal == (504, "timeout")
    assert database.engine == "sqlite" or soon(lambda: not busy(database))


def test_headers_at_and_far_past_their_limits(server):
    """The client adds five of its own."""
    for count, size, status in ((95, 1, 200), (96, 1, 431), (1, 32_000, 200), (1, 32_768, 431), (3000, 1, 431)):
        assert server.query(headers={f"X-{index}": "a" * size for index in range(count)}).status == status, count


def test_a_batch_at_and_far_past_its_limit(server):
    def batch(count):
        return server.post("/mcp", [rpc("ping", revision=LEGACY, id=number) for number in range(count)]).json

    assert [reply["id"] for reply in batch(32)] == list(range(32))
    assert batch(33)["error"]["code"] == batch(5000)["error"]["code"] == -32600


@pytest.mark.concurrent
def test_a_line_at_and_far_past_its_limit(shop, tmp_path):
    ping = json.dumps(rpc("ping", revision=LEGACY))
    lines = "".join(ping.ljust(size) + "\n" for size in (2**22, 2**22 + 1, 2**26, 0))
    done = cli.run("mcp", "-p", write_policy(tmp_path, shop_policy(shop)), "--caller", "{}", stdin=lines)
    assert sorted("result" in json.loads(line) for line in done.stdout.splitlines()) == [False, False, True, True]
