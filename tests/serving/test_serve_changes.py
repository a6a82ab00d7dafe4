"""`serve` and `mcp` while the schema and the policy change."""

import asyncio
import json

import mcp
import pytest

from support import cli
from support.serving import (
    IDS_OF,
    LEGACY,
    PATIENCE,
    fill_shop,
    query_call,
    rpc,
    shop_policy,
    soon,
    write_policy,
)
from support.stdio import send, stdio

NOTES = {"select": [{"column": "note"}]}
TOTALS = {"select": [{"column": "total"}]}
RENAME, RESTORE = (f"ALTER TABLE tbl_billing RENAME COLUMN {how}" for how in ("note TO remark", "remark TO note"))


def without_total(policy):
    del policy["resources"]["invoices"]["columns"]["total"]
    return policy


def assert_lacks_only_notes(server):
    assert soon(lambda: server.log("degraded"))
    (part,) = server.log("degraded")[-1]["parts"]
    assert part["path"] == "resources.invoices.columns.note" and '"note"' in part["cause"]
    ready, metrics = server.get("/readyz", by=None), server.get("/metrics", by=None)
    assert (ready.status, ready.json) == (200, {"status": "degraded", "degraded": 1})
    assert server.metric("querygate_degraded_parts") == 1 and "invoices" not in metrics.text
    assert server.query().rows == IDS_OF[1]
    assert server.query(NOTES).json["errors"][0]["code"] == "unknown_column"
    assert "note" not in server.get("/ai-query/invoices/contract").json["dictionary"]


def test_a_server_notices_by_itself_takes_edits_and_recovers(serve, new_database):
    database = fill_shop(new_database())
    server = serve(shop_policy(database))
    database.execute(RENAME)
    assert_lacks_only_notes(server)
    assert server.query(TOTALS).status == 200
    server.edit(without_total(shop_policy(database)))
    assert server.query(TOTALS).json["errors"][0]["code"] == "unknown_column"
    assert_lacks_only_notes(server)
    database.execute(RESTORE)
    assert soon(lambda: server.query(NOTES).status == 200) and soon(lambda: server.log("recovered"))
    assert (server.get("/readyz").json, server.metric("querygate_degraded_parts")) == ({"status": "ok"}, 0)
    assert server.query(TOTALS).json["errors"][0]["code"] == "unknown_column"


def test_a_server_starts_degraded(serve, new_database):
    database = fill_shop(new_database())
    database.execute(RENAME)
    assert_lacks_only_notes(serve(shop_policy(database)))


@pytest.mark.postgres
def test_loading_the_policy_again_accepts_a_new_type(serve, new_database):
    database = fill_shop(new_database("postgres"))
    server = serve(shop_policy(database))
    database.execute("ALTER TABLE tbl_billing ALTER tenant_id TYPE text")
    assert soon(lambda: server.query().refusal == (404, "unknown_resource"))
    server.edit(server.policy)
    assert server.query().rows == IDS_OF[1]


@pytest.mark.concurrent
@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_mcp_tells_the_official_client_of_an_edit_and_of_a_changed_schema(new_database, tmp_path, mode):
    database = fill_shop(new_database())
    arguments = ["mcp", "-p", str(write_policy(tmp_path, shop_policy(database))), "--caller", '{"tenant_id": 1}']

    async def follow(client, heard):
        async def answers(plan):
            return not (await client.call_tool(**query_call(plan=plan))).is_error

        assert await answers(TOTALS) and len((await client.list_tools()).tools) == 3
        write_policy(tmp_path, without_total(shop_policy(database, tools={})))
        await heard()
        assert not await answers(TOTALS) and len((await client.list_tools()).tools) == 2
        for statement in (RENAME, RESTORE):
            database.execute(statement)
            await answers(NOTES)
            await heard()
            assert await answers(NOTES) == (statement == RESTORE)

    async def converse():
        notices = asyncio.Queue()
        transport = mcp.StdioServerParameters(command=str(cli.BINARY), args=arguments)

        async def notified():
            assert (await notices.get()).method == "notifications/tools/list_changed"

        async with (
            asyncio.timeout(3 * PATIENCE),
            mcp.Client(transport, mode=mode, message_handler=notices.put) as client,
        ):
            assert client.server_capabilities.tools.list_changed
            if mode == "legacy":
                await follow(client, notified)
            else:
                async with client.listen(tools_list_changed=True) as events:
                    await follow(client, lambda: anext(events))

    asyncio.run(converse())


@pytest.mark.concurrent
def test_mcp_starts_degraded_and_keeps_its_policy_through_a_broken_edit(new_database, tmp_path, capfd):
    database = fill_shop(new_database())
    database.execute(RENAME)
    printed = []

    def prints(words):
        return soon(lambda: printed.append(capfd.readouterr().err) or words in "".join(printed))

    with stdio(shop_policy(database), tmp_path) as process:
        assert prints("resources.invoices.columns.note")
        write_policy(tmp_path, "resources: [")
        assert prints("The edit is not applied")
        send(process, rpc("tools/call", query_call(), revision=LEGACY))
        assert json.loads(json.loads(process.stdout.readline())["result"]["content"][0]["text"])["rows"] == IDS_OF[1]


@pytest.mark.concurrent
def test_only_a_live_subscription_that_asked_hears_of_a_change(shop, tmp_path):
    def listen(id, **wanted):
        return rpc("subscriptions/listen", {"notifications": wanted}, id=id)

    def read():
        message = json.loads(process.stdout.readline())
        body = message.get("params") or message["result"]
        return message.get("method"), body["_meta"].get("io.modelcontextprotocol/subscriptionId")

    with stdio(shop_policy(shop), tmp_path) as process:
        cancel = rpc("notifications/cancelled", {"requestId": "ended"}, id=None)
        send(process, listen("ended", toolsListChanged=True), cancel, listen("other", promptsListChanged=True))
        send(process, listen("tools", toolsListChanged=True))
        acknowledged = "notifications/subscriptions/acknowledged"
        assert [read() for _ in range(3)] == [(acknowledged, id) for id in ("ended", "other", "tools")]
        write_policy(tmp_path, without_total(shop_policy(shop)))
        assert read() == ("notifications/tools/list_changed", "tools")
        process.stdin.close()
        assert [read(), read(), process.wait(PATIENCE)] == [(None, "other"), (None, "tools"), 0]
