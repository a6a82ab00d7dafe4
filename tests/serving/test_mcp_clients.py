"""The protocol's own clients, in TypeScript and Python, and its conformance suite."""

import asyncio
import subprocess

import httpx2
import mcp
import pytest
from mcp.client.auth.extensions.client_credentials import ClientCredentialsOAuthProvider
from mcp.client.streamable_http import streamable_http_client

from support import cli
from support.issuer import Issuer, Key
from support.serving import BOB, IDS, IDS_OF, LEGACY, MODERN, PATIENCE, query_call, shop_policy, write_policy
from support.typescript import CLIENTS, TYPESCRIPT, typescript

CHINOOK = cli.ROOT.parent / "shared/data/chinook/Chinook_Sqlite.sql"
TOOL_NAMES = ["describe_query_resource", "query_data", "invoice_ids"]


def stdio_command(policy_file):
    return [str(cli.BINARY), "mcp", "-p", str(policy_file), "--caller", '{"id": "bob", "tenant_id": 2}']


@pytest.fixture(params=["stdio", "http"])
def reach(request, serve, tmp_path):
    """Puts a policy behind one of the transports, for the second tenant."""
    if request.param == "stdio":
        return lambda policy: {"command": stdio_command(write_policy(tmp_path, policy))}
    return lambda policy: {"url": f"{serve(policy).url}/mcp", "token": BOB}


@pytest.mark.parametrize("client", TYPESCRIPT)
def test_the_typescript_clients(node, turnstile, reach, client):
    with typescript(node, TYPESCRIPT[client] | reach(turnstile.policy())) as step:
        connected = step("connect")
        assert connected["server"]["name"] == "querygate", connected
        assert connected.get("revision") == {"sdk": None, "handshake": LEGACY, "stateless": MODERN}[client]
        assert [tool["name"] for tool in step("list")["tools"]] == TOOL_NAMES
        assert "total" in step("call", name=TOOL_NAMES[0], arguments={"resource": "invoices"})["content"][0]["text"]
        assert step("call", **query_call(plan={"select": [{"column": "totl"}]}))["isError"] is True
        assert step("call", name="absent")["code"] == -32602

        step("start", **query_call("held"))
        assert turnstile.holds(1)
        assert step("cancel") == {"outcome": "abandoned"}
        assert turnstile.holds(0)
        assert step("call", **query_call())["structuredContent"]["rows"] == IDS_OF[2]


@pytest.mark.skipif(not CHINOOK.exists(), reason="Chinook is not in ../shared/data")
@pytest.mark.parametrize("client", ["handshake", "stateless"])
def test_chinook_from_init_to_the_typescript_client(node, new_database, tmp_path, client):
    chinook = new_database()
    chinook.connection.executescript(CHINOOK.read_text(encoding="utf-8-sig"))
    assert cli.run("init", f"sqlite:{chinook.path}", "--open", cwd=tmp_path).returncode == 0
    command = [str(cli.BINARY), "mcp", "-p", str(tmp_path / "querygate.yaml")]
    plan = {
        "select": [{"column": "BillingCountry"}, {"function": "count"}],
        "group_by": [{"column": "BillingCountry"}],
        "sort": [{"column": "BillingCountry"}],
    }
    with typescript(node, TYPESCRIPT[client] | {"command": command}) as step:
        step("connect")
        rows = step("call", **query_call("Invoice", plan))["structuredContent"]["rows"]
    expected = chinook.query("SELECT BillingCountry, count(*) FROM Invoice GROUP BY 1 ORDER BY 1")
    assert len(expected) > 20 and [tuple(row.values()) for row in rows] == expected


@pytest.mark.parametrize(("mode", "revision"), [("legacy", LEGACY), ("auto", MODERN)])
def test_the_python_client(shop, reach, mode, revision):
    target = reach(shop_policy(shop))

    async def converse():
        async with httpx2.AsyncClient(headers={"Authorization": f"Bearer {BOB}"}, trust_env=False) as http:
            if "url" in target:
                transport = streamable_http_client(target["url"], http_client=http)
            else:
                transport = mcp.StdioServerParameters(command=target["command"][0], args=target["command"][1:])
            async with mcp.Client(transport, mode=mode, read_timeout_seconds=PATIENCE) as client:
                assert client.protocol_version == revision
                assert [tool.name for tool in (await client.list_tools()).tools] == TOOL_NAMES
                assert (await client.call_tool(**query_call())).structured_content["rows"] == IDS_OF[2]
                assert (await client.call_tool(**query_call("payroll"))).is_error

    asyncio.run(converse())


class NoStorage:
    async def get_tokens(self):
        return None

    async def set_tokens(self, _):
        pass

    get_client_info, set_client_info = get_tokens, set_tokens


def test_a_host_finds_the_provider_and_signs_in(serve, shop):
    with Issuer(Key("only")) as issuer:
        server = serve(shop_policy(shop))
        url = f"{server.url}/mcp"
        jwt = {"jwks_url": issuer.jwks_url, "issuer": issuer.url, "audience": url, "scopes": ["data:read"]}
        server.edit(shop_policy(shop, server={"auth": {"jwt": jwt | {"claims": {"tenant_id": "org"}}}}))

        async def converse():
            auth = ClientCredentialsOAuthProvider(url, NoStorage(), "host", "host secret", issuer=issuer.url)
            async with (
                httpx2.AsyncClient(auth=auth, trust_env=False) as http,
                mcp.Client(streamable_http_client(url, http_client=http)) as client,
            ):
                return await client.call_tool(**query_call())

        assert asyncio.run(converse()).structured_content["rows"] == IDS_OF[2]


@pytest.mark.parametrize("revision", [LEGACY, MODERN])
def test_the_conformance_suite(node, serve, shop, tmp_path, revision):
    # The two of the suite's fixtures that a policy can declare: a tool that answers, and one that lacks its argument.
    plan = {"resource": "invoices"} | IDS
    limited = {"parameters": {"rows": {"type": "integer"}}, "plan": plan | {"limit": {"parameter": "rows"}}}
    tools = {
        "test_simple_text": {"description": "Ids.", "plan": plan},
        "test_error_handling": {"description": "Ids."} | limited,
    }
    server = serve(shop_policy(shop, server={"auth": None}, tools=tools), "--caller", '{"tenant_id": 1}')
    command = [node, CLIENTS / "node_modules/@modelcontextprotocol/conformance/dist/index.js", "server"]
    command += ["--url", f"{server.url}/mcp", "--requirements", revision]
    command += ["--expected-failures", CLIENTS / f"expected-failures-{revision}.yaml"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=600, check=False)
    assert done.returncode == 0, done.stdout[-6000:] + done.stderr[-2000:]
