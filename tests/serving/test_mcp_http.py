"""Streamable HTTP at /mcp, request by request."""

import base64
import contextlib

import pytest

from support.serving import ADMIN, BOB, IDS_OF, LEGACY, MODERN, mcp_headers, query_call, rpc, shop_policy, soon


def error_of(reply):
    return reply.status, reply.json["error"]["code"]


@pytest.mark.parametrize("revision", [LEGACY, MODERN])
def test_tools_are_listed_and_run_per_caller_without_a_session(server, revision):
    for_ann, for_admin = (
        server.mcp("tools/list", revision=revision),
        server.mcp("tools/list", revision=revision, by=ADMIN),
    )
    assert "payroll" not in for_ann.text and "payroll" in for_admin.text
    called = server.mcp("tools/call", query_call(), revision=revision, by=BOB, headers={"Mcp-Session-Id": "any"})
    assert called.json["result"]["structuredContent"]["rows"] == IDS_OF[2]
    assert server.mcp("tools/call", query_call("payroll"), revision=revision).json["result"]["isError"] is True


def test_a_handshake_and_what_follows_it(server):
    opened = server.post("/mcp", rpc("initialize", {"protocolVersion": LEGACY}, revision=LEGACY))
    assert opened.json["result"]["protocolVersion"] == LEGACY and opened.headers["Mcp-Session-Id"]
    noted = server.mcp("notifications/initialized", revision=LEGACY, id=None)
    assert (noted.status, noted.text) == (202, "")
    assert [server.request(method, "/mcp").status for method in ("GET", "DELETE")] == [405, 405]


@pytest.mark.parametrize(
    "headers",
    [{name: value} for name in ("Mcp-Method", "Mcp-Name") for value in (None, "other")]
    + [{"MCP-Protocol-Version": None}, {"MCP-Protocol-Version": LEGACY}, {"Mcp-Name": "=?base64?!!!!?="}],
)
def test_headers_must_agree_with_the_body(server, headers):
    assert error_of(server.mcp("tools/call", query_call(), headers=headers)) == (400, -32020)


def test_a_name_in_base64(server):
    name = f"=?base64?{base64.b64encode(b'query_data').decode()}?="
    assert server.mcp("tools/call", query_call(), headers={"Mcp-Name": name}).json["result"]["isError"] is False


def test_each_era_has_its_statuses(server):
    assert error_of(server.mcp("tools/nothing")) == (404, -32601)
    assert error_of(server.mcp("tools/nothing", revision=LEGACY)) == (200, -32601)
    assert error_of(server.post("/mcp", "{")) == (400, -32700)
    assert server.mcp("ping", revision="2020-01-01").status == 400
    future = server.mcp("tools/list", revision="2099-01-01")
    assert error_of(future) == (400, -32022)
    assert future.json["error"]["data"]["requested"] == "2099-01-01"
    bare = rpc("tools/list", revision=LEGACY)
    assert error_of(server.post("/mcp", bare, headers=mcp_headers(bare, MODERN))) == (400, -32602)


def test_a_batch_is_no_way_round_a_limit(serve, shop):
    server = serve(shop_policy(shop, server={"rate_limit": {"per_minute": 2}}))
    batch = [rpc("tools/call", query_call(), revision=LEGACY, id=number) for number in range(3)]
    first, second, third = server.post("/mcp", batch).json
    assert first["result"]["isError"] is second["result"]["isError"] is False
    assert third["error"]["data"]["error"] == "rate_limited"
    assert [record["stage"] for record in server.audit()] == ["executed", "executed", "rejected"]


def test_a_notification_cancels_only_its_own_clients_call(serve, turnstile):
    server = serve(turnstile.policy(server={"rate_limit": {"concurrent": 2}}))
    call = {"method": "tools/call", "params": query_call("held"), "revision": LEGACY, "id": 7}
    laptop, phone = {"headers": {"Mcp-Session-Id": "laptop"}}, {"headers": {"Mcp-Session-Id": "phone"}}
    own, *others = [
        server.background.submit(server.mcp, **call, **who) for who in (laptop, phone, laptop | {"by": BOB})
    ]
    assert turnstile.holds(3)
    assert server.mcp("notifications/cancelled", {"requestId": 7}, revision=LEGACY, id=None, **laptop).status == 202
    assert own.result().text == ""
    assert turnstile.holds(2)
    turnstile.open()
    assert [other.result().json["result"]["isError"] for other in others] == [False, False]


@pytest.mark.parametrize("route", ["mcp", "query"])
def test_a_disconnect_stops_the_statement(serve, turnstile, route):
    server = serve(turnstile.policy())
    message = rpc("tools/call", query_call("held"))
    with contextlib.closing(server.connect()) as connection:
        if route == "mcp":
            server.send(connection, "POST", "/mcp", message, headers=mcp_headers(message, MODERN))
        else:
            server.send(connection, "POST", "/ai-query/held/query", message["params"]["arguments"])
        assert turnstile.holds(1)
    assert turnstile.holds(0)
    assert soon(server.audit) and server.audit()[0]["error"]["error"] == "cancelled"
