"""Exports over HTTP, and the export tool with its links and files."""

import base64
import contextlib
import http.client
import io
import json
import socket
import time
from pathlib import Path
from urllib.parse import urlsplit

import openpyxl
import pytest

from support import cli
from support.proxy import Proxy
from support.serving import ADMIN, ANN, API_KEY, BOB, IDS, Served, fill_shop, shop_policy, soon, token, write_policy
from support.workloads import add_wide, select, where

EXPORT = "/ai-query/invoices/export"
WIDE_EXPORT, WIDE = "/ai-query/wide/export", select("wide", "n", "body")
CSV_OF = {1: "id\r\n1\r\n2\r\n4\r\n", 2: "id\r\n3\r\n5\r\n"}
PLAIN = {"plain_links": True, "link_secret": "the secret of the links in these tests"}


def wide_policy(database, **settings):
    """`wide` has 10,000 rows of 2 KB, which is more than the buffers of a socket hold."""
    policy = shop_policy(database, **{"exports": {}} | settings)
    policy["resources"] |= add_wide(database, 4, 2000)
    return policy


def ask_for_link(server, plan=IDS, by=ANN, format="csv"):
    arguments = {"plan": {"resource": "invoices"} | plan, "format": format}
    return server.post("/ai-query/tools/export_data/call", arguments, by=by)


def link(server, plan=IDS, by=ANN):
    return urlsplit(ask_for_link(server, plan, by).json["link"]).path


def stages(server):
    return [record["stage"] for record in server.audit()]


def test_the_route_streams_each_format_on_a_connection_that_stays_open(serve, shop):
    server = serve(shop_policy(shop, exports={}))
    with contextlib.closing(server.connect()) as connection:
        reply = server.post(EXPORT, IDS, connection=connection)
        assert (reply.text, reply.headers["Transfer-Encoding"]) == (CSV_OF[1], "chunked")
        assert reply.headers["Content-Disposition"].startswith('attachment; filename="invoices-')
        assert [record["request_id"] for record in server.audit()] == [reply.id] * 2
        lines = server.post(EXPORT, IDS, by=BOB, headers={"Accept": "application/jsonl"}, connection=connection)
        assert lines.text == '{"id":3}\n{"id":5}\n'
        nothing = IDS | {"filters": ["id", "<", 0]}
        assert server.post(EXPORT + "?format=jsonl", nothing, connection=connection).text == ""
        server.send(connection, "POST", EXPORT + "?format=xlsx", IDS)
        book = openpyxl.load_workbook(io.BytesIO(connection.getresponse().read()))
        assert list(book.active.values) == [("id",), (1,), (2,), (4,)]
    assert server.post(EXPORT + "?format=pdf", IDS).refusal == (400, "invalid_usage")
    assert server.post(EXPORT, {"select": ["tenant_id"]}).refusal == (422, "invalid_query_plan")
    assert server.post("/ai-query/payroll/export", IDS).refusal == (404, "unknown_resource")
    assert server.post(EXPORT, IDS, by=None).status == 401


def test_a_caller_who_may_not_export_is_treated_as_if_nobody_could(serve, shop, server):
    admins = {"caller": "roles", "operator": "contains", "value": "admin"}
    chosen = serve(shop_policy(shop, exports={"visible_when": admins}))
    assert chosen.get("/ai-query/tools").text == server.get("/ai-query/tools").text
    for ask in (lambda at: at.post(EXPORT, IDS), ask_for_link):
        assert ask(chosen).json | {"request_id": ""} == ask(server).json | {"request_id": ""}
    assert chosen.post(EXPORT, IDS).refusal == (403, "not_approved")
    assert chosen.post(EXPORT, IDS, by=ADMIN).text == CSV_OF[1]


def test_a_download_that_fails_breaks_off(serve, new_database):
    server = serve(wide_policy(fill_shop(new_database()), exports={"max_rows": 500}))
    with pytest.raises(http.client.IncompleteRead) as broken:
        server.post(WIDE_EXPORT, WIDE)
    assert b"THIS EXPORT IS INCOMPLETE" in broken.value.partial[-200:]
    # Nothing has gone out of a short one, so it gets a status.
    assert server.post(WIDE_EXPORT, select("wide", "n")).refusal == (422, "too_costly")
    with server.socket() as old:
        old.sendall(f"POST {EXPORT} HTTP/1.0\r\nAuthorization: Bearer {ANN}\r\nContent-Length: 2\r\n\r\n{{}}".encode())
        assert b"needs HTTP/1.1" in old.makefile("rb").read()


def test_a_connection_that_is_lost_repeats_no_row(serve, server_engine, new_database):
    database = fill_shop(new_database(server_engine))
    with Proxy(database.server) as proxy:
        server = serve(wide_policy(database, source=proxy.url(database)))
        assert server.query().status == 200
        with proxy.failing(cut_after=700_000, reset=False), pytest.raises(http.client.IncompleteRead) as broken:
            server.post(WIDE_EXPORT, WIDE | {"limit": 1000})
        numbers = [line.split(b",")[0] for line in broken.value.partial.splitlines()[1:-1]]
        assert numbers == [b"%d" % n for n in range(len(numbers))]
        assert soon(lambda: stages(server)[-1] == "failed") and server.query().status == 200


@contextlib.contextmanager
def stalled(server, by=ANN):
    """A download of which nothing is read."""
    with contextlib.closing(server.connect()) as connection:
        connection.connect()
        connection.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        server.send(connection, "POST", WIDE_EXPORT, WIDE, by=by)
        yield connection


@pytest.mark.parametrize(
    "settings", [{"exports": {"timeout_ms": 1500}}, {"server": {"read_timeout_ms": 500}}], ids=["export", "part"]
)
def test_a_slow_reader_gives_back_its_worker_and_connection(serve, database, settings):
    server = serve(wide_policy(fill_shop(database), source={"url": database.url, "pool_size": 1}, **settings))
    with stalled(server):
        assert soon(lambda: stages(server) == ["started", "failed"])
        assert server.query().status == 200


def test_only_a_few_exports_run_at_once_and_queries_go_on(serve, new_database):
    server = serve(wide_policy(fill_shop(new_database()), server={"workers": 9, "read_timeout_ms": 60_000}))
    with stalled(server), stalled(server):
        assert soon(lambda: stages(server) == ["started"] * 2)
        assert "caller may have 2 exports" in server.post(EXPORT, IDS).json["message"]
        with stalled(server, BOB):
            assert soon(lambda: stages(server).count("started") == 3)
            assert "server may have 3 exports" in server.post(EXPORT, IDS, by=ADMIN).json["message"]
            assert server.query().status == 200
    assert soon(lambda: server.post(EXPORT, IDS).status == 200)


def test_an_export_draws_on_the_hours_rows(serve, new_database):
    server = serve(wide_policy(fill_shop(new_database()), server={"rate_limit": {"rows_per_hour": 3600}}))
    assert len(server.post(WIDE_EXPORT, select("wide", "n", limit=1500)).text.split()) == 1501
    with pytest.raises(http.client.IncompleteRead) as broken:
        server.post(WIDE_EXPORT, select("wide", "n"))
    assert len(broken.value.partial.splitlines()) == 2002
    refused = server.post(WIDE_EXPORT, select("wide", "n", limit=101))
    assert refused.refusal == (429, "rate_limited") and refused.headers["Retry-After"]
    assert len(server.query(select("wide", "n", limit=500), "wide").rows) == 100


def test_the_model_gets_a_few_rows_and_a_link_that_needs_its_callers_credential(serve, new_database):
    server = serve(wide_policy(fill_shop(new_database())))
    told = ask_for_link(server, select("wide", "n", limit=5000)).json
    assert told["first_rows"] == [{"n": n} for n in range(5)] and told["columns"] == {"n": {"type": "integer"}}
    assert (told["needs_sign_in"], told["expires_in_seconds"]) == (True, 900) and "row_count" not in told
    assert len(server.get(told["link"].removeprefix(server.url)).text.split()) == 5001
    path = link(server)
    assert server.get(path, by=token(jti="another token of the same user")).text == CSV_OF[1]
    assert server.get(path, by=None).status == 401
    for other in (BOB, token("eve"), token("ann", 2), API_KEY):
        assert server.get(path, by=other).refusal == (403, "not_approved")
    assert server.get(path[:-3]).refusal == (404, "invalid_link")
    assert server.request("HEAD", path).status == 405
    errors = ask_for_link(server, {"select": ["totl"]}).json["errors"]
    assert [(error["path"], error["did_you_mean"]) for error in errors] == [("plan.select.0", "total")]
    assert ask_for_link(server, format="pdf").json["errors"][0]["path"] == "format"
    many = IDS | {"filters": ["note", "in", [f"note number {n}" for n in range(900)]]}
    assert "too long for a link" in ask_for_link(server, many).text


def test_a_link_works_on_any_server_under_the_policy_of_that_moment(serve, shop, tmp_path):
    policy = shop_policy(shop, exports=PLAIN)
    path, key_path = link(first := serve(policy)), link(first, by=API_KEY)
    (tmp_path / "second").mkdir()
    with contextlib.closing(Served(tmp_path / "second", policy)) as second:
        assert [second.get(each, by=None).text for each in (path, key_path)] == [CSV_OF[1], CSV_OF[2]]
        assert second.audit()[0]["caller"] == {"id": "ann", "tenant_id": 1}
        invoices = policy["resources"]["invoices"]
        invoices["scope"] = {"operator": "and", "conditions": [invoices["scope"], where("id", ">", 1)]}
        del policy["server"]["auth"]["api_keys"]
        second.edit(policy)
        assert second.get(path, by=None).text == "id\r\n2\r\n4\r\n"
        assert second.get(key_path, by=None).status == 401
        second.edit(policy | {"exports": PLAIN | {"plain_links": False}})
        assert (second.get(path, by=None).status, second.get(path).status) == (401, 200)
        second.edit(policy | {"exports": None})
        assert second.get(path).status == 404


def test_a_plain_link_is_encrypted_and_ends_with_its_token(serve, shop):
    server = serve(shop_policy(shop, exports=PLAIN))
    path = link(server)
    start, sealed = path.rsplit("/", 1)
    content = bytearray(base64.urlsafe_b64decode(sealed + "=="))
    assert b"invoices" not in content and b"tenant_id" not in content
    content[40] ^= 1
    assert server.get(f"{start}/{base64.urlsafe_b64encode(content).decode().rstrip('=')}", by=None).status == 404
    brief = ask_for_link(server, by=token(exp=int(time.time()) + 4)).json
    assert brief["expires_in_seconds"] <= 4 and "needs_sign_in" not in brief
    assert soon(lambda: server.get(urlsplit(brief["link"]).path, by=None).status == 410)


def test_under_mcp_the_tool_writes_a_file_in_the_policys_folder(shop, tmp_path):
    def run(*arguments, **exports):
        policy_file = write_policy(tmp_path, shop_policy(shop, exports=exports))
        return json.loads(cli.run(*arguments, "-p", policy_file, "--caller", '{"tenant_id": 2}').stdout)

    assert "export_data" not in [tool["name"] for tool in run("tools")]
    (tool,) = [tool for tool in run("tools", folder="out") if tool["name"] == "export_data"]
    assert tool["annotations"]["readOnlyHint"] is False
    step = {"with": {"../../x": {"resource": "invoices"} | IDS}, "resource": "../../x", "select": ["id"]}
    assert not run("call", "export_data", json.dumps({"plan": step}), folder="out").get("file", "").count("..")
    call = ["call", "export_data", json.dumps({"plan": {"resource": "invoices"} | IDS})]
    told = run(*call, folder="out")
    file = Path(told["file"])
    assert (file.parent, file.stat().st_mode & 0o777, told["row_count"]) == (tmp_path / "out", 0o600, 2)
    assert list(openpyxl.load_workbook(file).active.values) == [("id",), (3,), (5,)]
    before = list(file.parent.iterdir())
    assert run(*call, folder="out", max_rows=1)["error"] == "too_costly"
    assert "is full" in run(*call, folder="out", max_bytes=256)["message"]
    assert list(file.parent.iterdir()) == before
