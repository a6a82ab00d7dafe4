"""`querygate console` without a browser: whom it lets in, and what it tells its page."""

import json
import re
import socket
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
import yaml

from support.console import running
from support.invoices import NORTH, REVENUE, Invoices
from support.workloads import eventually, select, where

ONE = {"tenant_id": 1}
COUNT = select("invoices", {"function": "count"})
TOPICS = ["status", "overview", "access", "dictionary", "check", "run", "tool", "audit", "record"]


@pytest.fixture
def shop(tmp_path):
    return Invoices(tmp_path)


@pytest.fixture
def locked(shop):
    with running(shop.folder, *NORTH) as started:
        yield started


@pytest.fixture
def console(locked):
    return locked.enter()


def test_the_token_buys_one_key_once(locked):
    for wrong in ("", "0" * 64, locked.token[:-1], locked.token + "0"):
        assert locked.request("POST", "/api/enter", wrong).status == 401
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda _: locked.request("POST", "/api/enter", locked.token), range(8)))
    assert sorted(reply.status for reply in replies) == [200] + [401] * 7
    assert not any(reply.getheader("Set-Cookie") for reply in replies)


def test_nothing_is_told_or_run_without_the_key(console, shop):
    question = json.dumps({"caller": json.dumps(ONE), "plan": json.dumps(COUNT)})
    for topic in TOPICS:
        for credential in ("", "Bearer ", f"Bearer {console.token}", console.key):
            assert console.request("POST", f"/api/{topic}", question, Authorization=credential).status == 401
        assert console.request("GET", f"/api/{topic}", Authorization=f"Bearer {console.key}").status == 404
    assert not shop.audit_file.exists()
    assert "invoices" not in "".join(console.request("GET", path).text for path in ("/", "/page.js"))


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "shop.example"},
        {"Origin": "https://shop.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_other_sites_are_refused_whatever_the_policy_allows(shop, headers):
    with shop.editing() as policy:
        policy["server"] = {"allowed_origins": ["*"], "allowed_hosts": ["shop.example"]}
    with running(shop.folder) as console:
        assert console.request("GET", "/", **headers).status == 403
        assert console.request("POST", "/api/enter", console.token, **headers).status == 403
        key = {"Authorization": f"Bearer {console.enter().key}"}
        refusal = console.request("POST", "/api/status", "{}", **key, **headers)
        assert (refusal.status, refusal.getheader("Access-Control-Allow-Origin")) == (403, None)
        forwarded = {"Host": "localhost:9000", "Origin": "http://localhost:9000"}
        assert console.request("POST", "/api/status", "{}", **key, **forwarded).status == 200


def test_the_page_may_load_only_its_own_files(locked):
    first, second = (locked.request("GET", "/") for _ in range(2))
    policy = first.getheader("Content-Security-Policy")
    assert all(part in policy for part in ("default-src 'none'", "script-src 'self';", "frame-ancestors 'none'"))
    assert "unsafe" not in policy
    nonce = re.search(r"'nonce-(\w+)'", policy)[1]
    assert nonce in first.text and nonce not in second.text
    assert first.getheader("Cache-Control") == "no-store"


def test_the_binary_carries_its_libraries_licences(locked):
    notices = locked.request("GET", "/licenses.txt").text.split("-" * 80)[1:]
    names = {notice.split()[0] for notice in notices}
    assert names >= {"preact", "chart.js", "@codemirror/view", "@dagrejs/dagre", "sql-formatter", "style-mod"}
    assert all("Copyright" in notice for notice in notices)


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["--listen", "0.0.0.0:0"], "loopback only"),
        (["--listen", "8080"], "HOST:PORT"),
        (["-p", "-"], "must name a file"),
        (["-p", "absent.yaml"], "querygate init"),
        (["-p", "tests.yaml"], "line"),
        (["--caller", "[]"], "JSON object"),
        (["--now", "soon"], "ISO 8601"),
    ],
)
@pytest.mark.usefixtures("locked")
def test_bad_usage_names_its_cause(shop, args, cause):
    done = shop.run("console", *args, status=2)
    assert (done.stdout, cause in done.stderr) == ("", True), done.stderr


def test_bad_questions_are_refused(console):
    key = {"Authorization": f"Bearer {console.key}"}
    assert console.request("POST", "/api/run", "{", **key).status == 400
    assert "caller" in console.ask("run", 400, caller="[", plan=COUNT)["message"]
    assert "nothing" in console.ask("nothing", 400, caller=ONE)["message"]
    console.ask("dictionary", 404, caller=ONE, resource="tags")
    console.ask("tool", 422, caller=ONE, plan="[", name="x")
    console.ask("record", 400, offset=-5, length=10**12, id="x")
    assert console.ask("check", caller=ONE, plan=" " * 300_000)["refusal"]["errors"][0]["code"] == "plan_too_large"


def test_a_run_is_scoped_and_audited_and_a_check_is_neither_run_nor_audited(console, shop):
    assert "tenant_id" in console.ask("check", caller=ONE, plan=COUNT)["sql"]
    assert not shop.audit_file.exists()
    assert [console.ask("run", caller={"tenant_id": n}, plan=COUNT)["rows"] for n in (1, 2)] == [[["7"]], [["4"]]]
    assert console.ask("run", caller={}, plan=COUNT)["refusal"]["error"] == "caller_incomplete"
    assert [(record["tool"], record["caller"], record["stage"]) for record in shop.records()] == [
        ("querygate console", ONE, "executed"),
        ("querygate console", {"tenant_id": 2}, "executed"),
        ("querygate console", {}, "rejected"),
    ]


def test_a_run_that_cannot_be_audited_gives_no_rows(console, shop):
    shop.audit_file.mkdir()
    refusal = console.ask("run", caller=ONE, plan=COUNT)["refusal"]
    assert (refusal["error"], "audit.jsonl" in refusal["detail"]) == ("unavailable", True)
    assert "audit.jsonl" in console.ask("audit", 400)["message"]


def test_now_and_listen_are_honoured_and_the_servers_secrets_are_not_needed(shop):
    with shop.editing() as policy:
        policy["server"] = {"auth": {"jwt": {"secret": "${UNSET_SECRET}", "issuer": "a", "audience": "b"}}}
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with running(shop.folder, "--now", "2026-02-15", "--listen", f"127.0.0.1:{port}") as console:
        assert urlsplit(console.link).port == port
        plan = COUNT | {"filters": where("issued_at", "within", "this_month")}
        assert console.enter().ask("run", caller=ONE, plan=plan)["rows"] == [["2"]]


def test_ending_the_console_ends_and_audits_its_statements(shop):
    endless = shop.add_endless_view()
    with shop.editing() as policy:
        policy["limits"] = {"timeout_ms": 600_000}
    with running(shop.folder) as console, socket.create_connection(("127.0.0.1", urlsplit(console.link).port)) as line:
        body = json.dumps({"caller": "{}", "plan": json.dumps(endless)})
        head = f"POST /api/run HTTP/1.1\r\nAuthorization: Bearer {console.enter().key}\r\nContent-Length: {len(body)}"
        line.sendall(f"{head}\r\n\r\n{body}".encode())
        assert console.ask("run", caller=ONE, plan=COUNT)["rows"] == [["7"]]
        console.process.terminate()
        assert b'"cancelled"' in line.makefile("rb").read()
        assert console.process.wait(30) == 0
    assert shop.records()[-1]["error"]["error"] == "cancelled"


def test_what_is_shown_of_a_caller_is_what_its_agent_gets(console, shop):
    support = ONE | {"roles": ["support"]}
    for caller, hidden in ((ONE, ["customer_notes"]), (support, [])):
        given = ("--caller", json.dumps(caller))
        access = console.ask("access", caller=caller)
        invoices = access["resources"][0]
        assert (invoices["rows"], invoices["hidden"]) == ("rows where tenant_id = 1", hidden)
        assert ("customer_notes" in [column["name"] for column in invoices["columns"]]) == (not hidden)
        assert sum(tool["bytes"] + 1 for tool in access["tools"]) + 2 == len(shop.run("tools", *given).stdout.encode())
        dictionary = console.ask("dictionary", caller=caller, resource="invoices")["text"]
        assert dictionary == shop.run("describe", "invoices", *given).stdout
    assert console.ask("access", caller={"tenant_id": "one"})["mistyped"] == ["tenant_id"]


@pytest.mark.parametrize(
    ("toolset", "offered"),
    [
        ({}, True),
        ({"resources": ["products"]}, False),
        ({"style": "per_resource"}, True),
        ({"style": "per_resource", "resources": ["products"]}, False),
        ({"style": "table"}, False),
        ({"style": "none"}, False),
    ],
)
def test_a_check_says_whether_the_toolset_takes_the_plan(shop, toolset, offered):
    with shop.editing() as policy:
        policy["toolset"] = toolset
    with running(shop.folder) as console:
        assert console.enter().ask("check", caller=ONE, plan=COUNT)["offered"] == offered


def test_a_plan_copied_as_a_tool_answers_as_the_plan_does(console, shop):
    plan = (shop.folder / REVENUE).read_text()
    entries = [
        console.ask("tool", caller=ONE, plan=plan, name=name, parameters=name == "loose") for name in ("loose", "fixed")
    ]
    with shop.editing() as policy:
        policy["tools"] = yaml.safe_load("".join(entry["yaml"] for entry in entries))
    rows = shop.json("query", REVENUE, *NORTH)["rows"]
    assert shop.json("call", "fixed", *NORTH)["rows"] == rows
    assert shop.json("call", "loose", '{"status": "paid"}', *NORTH)["rows"] == rows
    assert shop.json("call", "loose", '{"status": "void"}', *NORTH)["rows"] == []


def test_an_included_file_is_watched_even_if_it_comes_late(console, shop):
    with shop.editing() as policy:
        policy["include"] = ["more.yaml"]
    assert eventually(lambda: console.ask("status")["problem"])
    assert console.ask("run", caller=ONE, plan=COUNT)["rows"] == [["7"]]
    for name in ("owners", "companies"):
        (shop.folder / "more.yaml").write_text(f"resources: {{{name}: {{table: tenants, scope: public}}}}")
        assert eventually(lambda name=name: name in str(console.ask("access", caller=ONE)["resources"]))
    assert console.ask("status")["problem"] is None


def test_an_edit_that_came_before_its_table_loads_once_the_table_exists(console, shop):
    with shop.editing() as policy:
        policy["resources"]["refunds"] = {"scope": "public"}
    assert eventually(lambda: "resources.refunds" in str(console.ask("status")["degraded"]))
    shop.execute("CREATE TABLE refunds (id INTEGER PRIMARY KEY)")
    assert eventually(lambda: not console.ask("status")["degraded"], 30)
    assert console.ask("run", caller=ONE, plan=select("refunds", {"function": "count"}))["rows"] == [["0"]]


def audit_line(number, stage="executed", **more):
    return json.dumps({"stage": stage, "request_id": f"r{number}", "caller": ONE, "plan": COUNT} | more) + "\n"


def pages(console, **search):
    before = None
    while before != 0:
        page = console.ask("audit", before=before, **search)
        before = page["older"]
        yield page


def test_paging_meets_every_record_once_past_damage_and_long_lines(console, shop):
    lines = [audit_line(n, "rejected" if n % 7 == 0 else "executed", prompt="é" * n * 40) for n in range(260)]
    damage = ['{"stage": "exec\n', "\n", "[1]\n", audit_line(-1, prompt="x" * 9_000_000)]
    shop.audit_file.write_text("".join(lines[:100] + damage + lines[100:]) + '{"torn')
    seen = list(pages(console))
    assert [record["id"] for page in seen for record in page["records"]] == [f"r{n}" for n in range(259, -1, -1)]
    assert sum(page["unreadable"] for page in seen) == 4
    assert max(len(page["records"]) for page in seen) == 50
    found = [record["id"] for page in pages(console, stage="rejected", text='"R2') for record in page["records"]]
    assert found == [f"r{n}" for n in range(259, 0, -7) if str(n).startswith("2")]


def test_a_huge_audit_file_is_read_only_in_part(console, shop):
    with shop.audit_file.open("w") as file:
        # A hole, which takes no room on the disk.
        file.seek(50 * 2**30)
        file.write("\n" + "".join(map(audit_line, range(60))))
    assert [record["id"] for record in console.ask("audit")["records"]] == [f"r{n}" for n in range(59, 9, -1)]
    searched = console.ask("audit", text="absent")
    assert searched["records"] == [] and searched["older"] >= 50 * 2**30 - 4 * 2**20


def test_a_record_keeps_its_digits_and_a_replaced_file_is_noticed(console, shop):
    shop.audit_file.write_text(audit_line(1, caller={"tenant_id": 2**63 - 1}))
    (summary,) = console.ask("audit")["records"]
    assert console.ask("record", **summary)["caller"] == '{"tenant_id":9223372036854775807}'
    shop.audit_file.write_text(audit_line(2, caller={"tenant_id": 2**63 - 2}))
    assert "replaced" in console.ask("record", 400, **summary)["message"]
