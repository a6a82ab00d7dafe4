"""`querygate mcp`, line by line, in both eras of the protocol."""

import contextlib
import json
import os
import subprocess
from pathlib import Path

import pytest

from support import cli
from support.serving import (
    IDS,
    IDS_OF,
    LEGACY,
    MODERN,
    PATIENCE,
    query_call,
    read_lines,
    rpc,
    shop_policy,
    write_policy,
)

CALLER = ["--caller", '{"id": "ann", "tenant_id": 1}']


def hello(revision):
    opening = {"protocolVersion": revision, "capabilities": {}, "clientInfo": {"name": "tests", "version": "1"}}
    return rpc("initialize", opening, revision=LEGACY, id="hello")


@pytest.fixture
def talk(shop, tmp_path):
    """Sends lines, ends the input, and gives the replies."""

    def run(*messages, policy=None):
        lines = "".join((each if isinstance(each, str) else json.dumps(each)) + "\n" for each in messages)
        done = cli.run("mcp", "-p", write_policy(tmp_path, policy or shop_policy(shop)), *CALLER, stdin=lines)
        assert (done.returncode, done.stderr) == (0, "")
        return [json.loads(line) for line in done.stdout.splitlines()]

    return run


@contextlib.contextmanager
def session(policy_file):
    command = [cli.BINARY, "mcp", "-p", policy_file, *CALLER]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as process:
        try:
            yield process, lambda message: print(json.dumps(message), file=process.stdin)
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("asked", "settled", "structured"),
    [
        ("2024-11-05", "2024-11-05", False),
        ("2025-03-26", "2025-03-26", False),
        ("2025-06-18", "2025-06-18", True),
        (LEGACY, LEGACY, True),
        (MODERN, LEGACY, True),
        ("1999-01-01", LEGACY, True),
    ],
)
def test_a_handshake_settles_the_revision(talk, asked, settled, structured):
    initialized = rpc("notifications/initialized", revision=LEGACY, id=None)
    opened, pong, called = talk(
        hello(asked), initialized, rpc("ping", revision=LEGACY), rpc("tools/call", query_call(), revision=LEGACY, id=2)
    )
    assert opened["result"]["protocolVersion"] == settled and "tools" in opened["result"]["capabilities"]
    assert pong == {"jsonrpc": "2.0", "id": 1, "result": {}}
    assert json.loads(called["result"]["content"][0]["text"])["rows"] == IDS_OF[1]
    assert ("structuredContent" in called["result"]) == structured and "resultType" not in called["result"]


def test_the_stateless_era_needs_no_handshake(talk):
    replies = talk(rpc("server/discover"), rpc("tools/list"), rpc("tools/call", query_call()))
    found, listed, called = (reply["result"] for reply in replies)
    assert {MODERN, LEGACY} <= set(found["supportedVersions"])
    for result in (found, listed, called):
        assert result["resultType"] == "complete"
        assert result["_meta"]["io.modelcontextprotocol/serverInfo"]["name"] == "querygate"
    assert listed["cacheScope"] == "private" and listed["ttlMs"] > 0
    assert [tool["name"] for tool in listed["tools"]] == ["describe_query_resource", "query_data", "invoice_ids"]
    assert all(tool["annotations"]["readOnlyHint"] > tool["annotations"]["openWorldHint"] for tool in listed["tools"])
    assert json.loads(called["content"][0]["text"]) == called["structuredContent"]
    assert called["structuredContent"]["rows"] == IDS_OF[1]


def test_a_refused_plan_is_a_tool_error(talk):
    (reply,) = talk(rpc("tools/call", query_call(plan={"select": [{"column": "totl"}]})))
    assert reply["result"]["isError"] is True
    assert json.loads(reply["result"]["content"][0]["text"])["errors"][0]["did_you_mean"] == "total"


def test_arguments_reach_the_gate_as_they_were_written(talk, tmp_path):
    line = json.dumps(rpc("tools/call", query_call(plan=IDS | {"limit": 1})))
    for written, code in (('"limit": 1, "limit": 2', "duplicate_key"), ('"limit": 1' + "0" * 30, "")):
        (reply,) = talk(line.replace('"limit": 1', written))
        assert reply["result"]["isError"] is True and code in reply["result"]["content"][0]["text"]
    assert [record["stage"] for record in read_lines(tmp_path / "audit.jsonl")] == ["rejected"] * 2


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("{", -32700),
        ("[" * 100_000, -32700),
        ('{"jsonrpc": "2.0", "id": 1, "method": "ping", "method": "tools/list"}', -32700),
        ('{"params": {"arguments": {"a": ' + "[" * 100_000, -32700),
        ("7", -32600),
        ("[]", -32600),
        ('"' + "a" * 5_000_000 + '"', -32600),
        ({"id": 1, "method": "ping"}, -32600),
        ({"jsonrpc": "2.0", "id": None, "method": "ping"}, -32600),
        ({"jsonrpc": "2.0", "id": 1, "method": "ping", "params": []}, -32602),
        ({"jsonrpc": "2.0", "id": 1, "method": "server/discover"}, -32602),
        (rpc("ping"), -32601),
        (rpc("tools/nothing", revision=LEGACY), -32601),
        (rpc("tools/call", {"name": "absent"}), -32602),
        (rpc("tools/call"), -32602),
        (rpc("tools/list", {"cursor": "nowhere"}), -32602),
        (rpc("tools/list", revision="2099-01-01"), -32022),
    ],
    ids=lambda value: value if isinstance(value, int) else "",
)
def test_a_faulty_message_gets_its_error_and_the_session_goes_on(talk, line, code):
    replies = {reply["id"] == "next": reply for reply in talk(line, rpc("tools/list", id="next"))}
    assert replies[False]["error"]["code"] == code and replies[True]["result"]["tools"]


def test_lines_as_other_systems_write_them(talk):
    ping = json.dumps(rpc("ping", revision=LEGACY, id=12345678901234567890123))
    replies = talk(f"\ufeff{ping}\r", "", " \r", {"jsonrpc": "2.0", "id": 5, "result": {}}, f"  {ping}")
    assert [reply["id"] for reply in replies] == [12345678901234567890123] * 2


def test_batches_belong_to_one_revision(talk):
    batch = [rpc("ping", revision=LEGACY), rpc("notifications/initialized", revision=LEGACY, id=None)]
    batch.append(rpc("tools/call", query_call(), revision=LEGACY, id=2))
    assert [reply["id"] for reply in talk(hello("2025-03-26"), batch)[1]] == [1, 2]
    assert talk(hello(LEGACY), batch)[1]["error"]["code"] == -32600


def test_every_call_is_answered_before_the_exit(talk):
    replies = talk(*(rpc("tools/call", query_call(), id=number) for number in range(400)))
    assert sorted(reply["id"] for reply in replies) == list(range(400))
    assert all(reply["result"]["structuredContent"]["rows"] == IDS_OF[1] for reply in replies)


def test_a_long_list_of_tools_comes_in_pages(talk, shop):
    plan = {"resource": "invoices"} | IDS
    tools = {f"tool_{number}": {"description": "Ids.", "plan": plan} for number in range(510)}
    policy = json.dumps(shop_policy(shop, tools=tools, toolset={"style": "none"}))
    first = talk(rpc("tools/list"), policy=policy)[0]["result"]
    second = talk(rpc("tools/list", {"cursor": first["nextCursor"]}), policy=policy)[0]["result"]
    assert [tool["name"] for tool in first["tools"] + second["tools"]] == list(tools) and "nextCursor" not in second


@pytest.mark.parametrize("revision", [LEGACY, MODERN])
def test_a_cancelled_call_stops_in_the_database_and_gets_no_reply(turnstile, tmp_path, revision):
    with session(write_policy(tmp_path, turnstile.policy())) as (process, send):
        send(rpc("tools/call", query_call("held"), revision=revision, id="slow"))
        assert turnstile.holds(1)
        send(rpc("tools/call", query_call(), revision=revision, id="fast"))
        assert json.loads(process.stdout.readline())["id"] == "fast"
        send(rpc("notifications/cancelled", {"requestId": "slow"}, revision=revision, id=None))
        assert turnstile.holds(0)
        assert process.communicate(timeout=PATIENCE)[0] == "" and process.returncode == 0
    assert read_lines(tmp_path / "audit.jsonl")[-1]["error"]["error"] == "cancelled"


def test_a_server_section_opens_no_socket(shop, tmp_path):
    with session(write_policy(tmp_path, shop_policy(shop))) as (process, send):
        send(rpc("tools/call", query_call()))
        assert json.loads(process.stdout.readline())["result"]["isError"] is False
        opened = [os.readlink(path) for path in Path(f"/proc/{process.pid}/fd").iterdir() if int(path.name) > 2]
    assert opened and not [target for target in opened if target.startswith("socket:")]


def test_a_bad_policy_is_reported_on_standard_error_only(tmp_path):
    done = cli.run("mcp", "-p", write_policy(tmp_path, "version: [1"), stdin=json.dumps(rpc("tools/list")))
    assert (done.returncode, done.stdout) == (2, "") and "querygate.yaml" in done.stderr


def test_the_operator_is_told_the_cause_of_a_refusal_and_the_agent_is_not(shop, tmp_path):
    message = json.dumps(rpc("tools/call", query_call())) + "\n"
    done = cli.run("mcp", "-p", write_policy(tmp_path, shop_policy(shop)), stdin=message)
    assert "caller_incomplete" in done.stdout and "tenant_id" not in done.stdout
    assert "tenant_id" in done.stderr


def test_a_faulty_notification_gets_no_reply(shop, tmp_path):
    line = json.dumps(rpc("notifications/cancelled", {"requestId": 1}, revision="2099-01-01", id=None)) + "\n"
    done = cli.run("mcp", "-p", write_policy(tmp_path, shop_policy(shop)), "--caller", "{}", stdin=line)
    assert (done.returncode, done.stdout) == (0, "")
