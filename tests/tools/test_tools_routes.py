"""Every kind of tool gives the same reply and audit record by `call`, HTTP and MCP. `style: none` closes the rest."""

import contextlib
import json

import pytest

from support.agent import CLERK, Agent, policy_for
from support.cli import run
from support.embedder import Embedder
from support.serving import Served, read_lines
from support.vectors import create_notes, notes_policy, search

IDS = {"resource": "notes", "select": [{"column": "id"}]}
FIND = {
    "description": "Finds notes.",
    "parameters": {"text": {"type": "string"}},
    "plan": search({"parameter": "text"}),
}
TOOLS = {"all_notes": {"description": "Lists notes.", "plan": IDS}, "find": FIND}


@pytest.fixture
def start(new_database, tmp_path):
    database = create_notes(new_database(), "binary", 2, [(1, 1, [1, 0]), (2, 1, [0, 1]), (3, 2, [0, 1])])
    with Embedder(lambda _: [0, 1]) as endpoint, contextlib.ExitStack() as stack:

        def with_style(style):
            changes = {"tools": TOOLS, "toolset": {"style": style}, "audit": {"file": "audit.jsonl"}}
            policy = policy_for(database, notes_policy(2, endpoint.url), **changes)
            return stack.enter_context(contextlib.closing(Served(tmp_path, policy, "--caller", json.dumps(CLERK))))

        yield with_style


def by_command(served, tool, arguments):
    return run("call", tool, json.dumps(arguments), "-p", served.policy_file, "--caller", json.dumps(CLERK))


@pytest.mark.parametrize(
    ("style", "tool", "arguments", "ids"),
    [
        ("none", "all_notes", {}, [1, 2]),
        ("none", "find", {"text": "north"}, [2, 1]),
        ("two_tools", "query_data", search("north"), [2, 1]),
        ("table", "query_table", {"table": "notes"}, [1, 2]),
    ],
)
def test_each_route_gives_the_same_reply_and_record(start, driver, style, tool, arguments, ids):
    served = start(style)
    driver.load(served.policy_file, check=True)
    reply = Agent(driver, None).call(tool, arguments)
    assert [row["id"] for row in reply["rows"]] == ids
    assert json.loads(by_command(served, tool, arguments).stdout) == reply
    assert served.post(f"/ai-query/tools/{tool}/call", arguments, by=None).json == reply
    assert (
        served.mcp("tools/call", {"name": tool, "arguments": arguments}, by=None).json["result"]["structuredContent"]
        == reply
    )
    same = ("stage", "tool", "caller", "plan", "sql", "row_count")
    records = [{key: record[key] for key in same} for record in read_lines(served.audit_file)]
    assert records == [records[0] | {"stage": "executed", "tool": tool, "caller": CLERK}] * 4


def test_with_style_none_only_named_tools_can_be_reached(start):
    served = start("none")
    assert [tool["name"] for tool in served.mcp("tools/list", by=None).json["result"]["tools"]] == list(TOOLS)
    for tool in ("query_data", "query_notes", "query_table", "describe_query_resource"):
        assert json.loads(by_command(served, tool, IDS).stdout)["error"] == "unknown_tool"
        assert served.post(f"/ai-query/tools/{tool}/call", IDS, by=None).status == 404
        assert served.mcp("tools/call", {"name": tool, "arguments": IDS}, by=None).json["error"]["code"] == -32602
    for route in ("query", "validate"):
        assert served.post(f"/ai-query/notes/{route}", IDS, by=None).status == 404
    assert served.get("/ai-query/notes/contract", by=None).status == 404
    assert "notes" not in served.get("/ai-query/resources", by=None).text
    *refused, listed = (record["stage"] for record in read_lines(served.audit_file))
    assert (set(refused), listed) == ({"rejected"}, "described")
