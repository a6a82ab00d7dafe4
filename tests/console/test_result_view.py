"""A result in a chat: what MCP tells a host that has MCP Apps, and the view inside the official bridge in Chromium."""

import json
import os
import subprocess

import pytest
from playwright.sync_api import expect

from support import cli
from support.console import MARKUP, lacking
from support.invoices import NORTH, REVENUE, Invoices
from support.serving import LEGACY, MODERN, query_call, rpc, shop_policy
from support.typescript import CLIENTS

PAGE_TYPE = "text/html;profile=mcp-app"
APPS = {"extensions": {"io.modelcontextprotocol/ui": {"mimeTypes": [PAGE_TYPE]}}}
VIEW = "ui://querygate/result.html"


def hello(capabilities):
    return {"protocolVersion": LEGACY, "capabilities": capabilities, "clientInfo": {"name": "chat", "version": "1"}}


def talk(shop, capabilities, *requests, revision=LEGACY):
    """The result of each request over stdio, after that of the opening one."""
    opening = ("initialize", hello(capabilities)) if revision == LEGACY else ("server/discover", {})
    messages = [rpc(*request, revision=revision, id=n) for n, request in enumerate([opening, *requests])]
    for message in messages if revision == MODERN else []:
        message["params"]["_meta"]["io.modelcontextprotocol/clientCapabilities"] = capabilities
    lines = shop.run("mcp", *NORTH, stdin="".join(json.dumps(message) + "\n" for message in messages)).stdout
    replies = sorted(map(json.loads, lines.splitlines()), key=lambda reply: reply["id"])
    if capabilities == APPS and "extensions" not in replies[0]["result"]["capabilities"]:
        lacking("querygate was built without the console.")
    return [reply.get("result", reply.get("error")) for reply in replies]


@pytest.fixture
def invoices(tmp_path):
    return Invoices(tmp_path)


def revenue(invoices):
    return {"name": "query_data", "arguments": json.loads((invoices.folder / REVENUE).read_text())}


@pytest.mark.parametrize("revision", [LEGACY, MODERN])
def test_only_a_host_that_can_show_the_view_is_told_of_it(invoices, revision):
    requests = [("tools/list",), ("resources/list",), ("resources/read", {"uri": VIEW})]
    requests.append(("tools/call", revenue(invoices)))
    _, tools, listed, read, called = talk(invoices, APPS, *requests, revision=revision)
    assert [tool.get("_meta", {}).get("ui", {}).get("resourceUri") for tool in tools["tools"]] == [None, VIEW]
    assert [(each["uri"], each["mimeType"]) for each in listed["resources"] + read["contents"]] == [
        (VIEW, PAGE_TYPE)
    ] * 2
    shown = json.dumps(called["_meta"].pop("querygate/view"))
    assert "the sum of total as revenue" in shown and "tenant" not in shown and "deleted" not in shown

    other_type = {"extensions": {"io.modelcontextprotocol/ui": {"mimeTypes": ["text/other"]}}}
    plain = talk(invoices, {}, *requests, revision=revision)
    assert talk(invoices, other_type, *requests, revision=revision) == plain
    assert "querygate/view" not in json.dumps(plain) and "modelcontextprotocol/ui" not in json.dumps(plain)
    assert plain[2]["resources"] == [] and plain[3]["message"] == "No such resource."
    assert plain[4] == {key: value for key, value in called.items() if value != {}}


def test_a_session_over_http_remembers_its_host_with_nothing_stored(serve, shop, invoices):
    talk(invoices, APPS)
    first, second = serve(shop_policy(shop)), serve(shop_policy(shop))
    for capabilities in (APPS, {}):
        session = {
            "Mcp-Session-Id": first.mcp("initialize", hello(capabilities), revision=LEGACY).headers["Mcp-Session-Id"]
        }
        for call in (query_call(), {"name": "invoice_ids"}):
            result = second.mcp("tools/call", call, revision=LEGACY, headers=session).json["result"]
            assert ("_meta" in result) == bool(capabilities)
        if capabilities:
            assert result["_meta"]["querygate/view"]["words"] == [{"label": "Read", "text": "The caller's invoices."}]


@pytest.fixture(scope="module")
def host_script(node):
    command = [CLIENTS / "node_modules/.bin/esbuild", "--bundle", "--log-level=error", CLIENTS / "chat_host.js"]
    return subprocess.check_output(command, text=True)


@pytest.fixture
def chat(browser, host_script, invoices):
    """`chat(call)` shows a call's result, and gives the view. A script error or any request fails the test."""
    page, faults = browser.new_page(viewport={"width": 720, "height": 720}), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda request: faults.append(request.url))
    page.add_script_tag(content=host_script)

    def show(call, **context):
        _, read, called = talk(invoices, APPS, ("resources/read", {"uri": VIEW}), ("tools/call", call))
        given = [read["contents"][0]["text"], called, {"theme": "light", "locale": "en-US"} | context]
        page.evaluate("given => showView(...given)", given)
        return page.frame_locator("iframe")

    show.page = page
    yield show
    page.close()
    assert faults == []


def test_the_view_has_a_chart_sortable_rows_and_the_plan_in_words(chat, invoices):
    """QUERYGATE_WRITE_MANUAL=1 remakes docs/chat.png."""
    view = chat(revenue(invoices))
    expect(view.get_by_role("cell")).to_have_text(["2026-01", "$675.00", "2026-02", "$207.50", "2026-03", "$180.00"])
    expect(view.get_by_role("img", name="Line chart of revenue by month")).to_be_visible()
    expect(view.get_by_text('rows where status is "paid"')).to_be_in_viewport()
    expect(view.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    if os.environ.get("QUERYGATE_WRITE_MANUAL"):
        chat.page.locator("iframe").screenshot(path=cli.ROOT / "docs" / "chat.png")
    view.get_by_role("button", name="revenue").click()
    expect(view.get_by_role("cell").first).to_have_text("2026-03")
    chat.page.evaluate("bridge.setHostContext({theme: 'dark', locale: 'de-DE'})")
    expect(view.locator("body")).to_have_css("background-color", "rgb(22, 28, 34)")
    expect(view.get_by_role("cell").nth(1)).to_have_text("180,00\xa0$")
    assert chat.page.evaluate("bridge.teardownResource({})") == {}


def test_the_view_keeps_digits_text_and_the_truth_about_missing_rows(chat, invoices):
    invoices.execute(
        f"UPDATE customers SET name = '{MARKUP}'; UPDATE invoices SET total = {2**53 + 1}, id = id + 10000"
    )
    with invoices.editing() as policy:
        policy["toolset"] = {"rows": "arrays"}
    columns = ["customer.name", {"column": "invoice_id", "as": "number"}, "total"]
    view = chat({"name": "query_data", "arguments": {"resource": "invoices", "select": columns, "limit": 1}})
    expect(view.get_by_role("cell")).to_have_text([MARKUP, "10001", "$9,007,199,254,740,993.00"])
    expect(view.get_by_role("status")).to_contain_text("There is more")
    expect(view.locator("#planted, canvas")).to_have_count(0)
    expect(chat({"name": "query_data", "arguments": {}}).get_by_text("This query did not run.")).to_be_visible()
