"""What a healthy Trino never sends, from a scripted stand-in on loopback."""

import contextlib
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from support.proxy import FAULTS, Proxy
from support.workloads import promptly

PLAN = {"resource": "t", "select": [{"column": "n"}]}
NUMBERS = [{"name": "n", "type": "bigint"}]
HANG = object()


def page(rows=None, more=False, columns=NUMBERS, **others):
    body = {"id": "q", "columns": columns, "stats": {"state": "RUNNING" if more else "FINISHED"}}
    # An address that nothing answers at: the gate must keep to the one in its URL.
    following = {"nextUri": "http://coordinator.invalid:1/v1/statement/executing/q/1"} if more else {}
    return 200, body | ({"data": rows} if rows else {}) | following | others


def texts(*rows):
    return page(rows, columns=[{"type": "varchar"}] * len(rows[0]))


class Scripted(BaseHTTPRequestHandler):
    def answer(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        # From time to time the gate looks whether the schema has changed. That must not use up the script.
        if sent == b"SELECT 1":
            self.send_error(500)
            return
        if self.command == "POST":
            self.server.posted = SimpleNamespace(headers=self.headers, sql=sent.decode())
        self.server.asked.append(self.command)
        reply = (204, "") if self.command == "DELETE" else self.server.replies.pop(0)
        if reply is HANG:
            self.rfile.read()
            return
        status, body, *headers = reply
        text = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for header in [("Content-Length", len(text)), *headers]:
            self.send_header(*header)
        self.end_headers()
        with contextlib.suppress(ConnectionError):
            self.wfile.write(text)

    do_GET = do_POST = do_DELETE = answer

    def log_message(self, *_):
        pass


TABLES = texts(["s", "t", "BASE TABLE"])
COLUMNS = texts(["s", "t", "n", "bigint", "NO", ""], ["s", "t", "name", "varchar", "NO", ""])


@pytest.fixture(scope="module")
def scripted():
    with ThreadingHTTPServer(("127.0.0.1", 0), Scripted) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        server.host, server.port = server.server_address
        yield server
        server.shutdown()


def load(driver, scripted, catalog=(TABLES, COLUMNS), port=None, **settings):
    scripted.asked, scripted.replies = [], list(catalog)
    source = {"url": f"trino://u@127.0.0.1:{port or scripted.port}/c/s"} | settings
    resource = {"scope": "public", "open": True, "columns": {"n": {}, "name": {}}}
    return driver.load({"version": 1, "source": source, "resources": {"t": resource}})


@pytest.fixture
def ask(module_driver, scripted):
    """Runs a plan against these replies. Gives the gate's reply, and the methods of its requests."""
    assert load(module_driver, scripted) == {"ok": True}

    def run(*replies, plan=PLAN, **options):
        scripted.asked, scripted.replies = [], list(replies)
        return module_driver.run(plan, **{"timeout_ms": 30_000} | options), " ".join(scripted.asked)

    return run


@pytest.mark.parametrize(
    ("text", "literal"),
    [
        ("a' OR '1'='1 ?1 --", "'a'' OR ''1''=''1 ?1 --'"),
        ("\\'", "'\\'''"),
        ("é\\0027'\n", r"U&'\+0000E9\+00005C0027''\+00000A'"),
    ],
)
def test_a_text_travels_as_one_literal(ask, scripted, text, literal):
    """Only under `U&` is a backslash an escape, and `\\0027` would then be a quote."""
    ask(page([[1]]), plan=PLAN | {"filters": {"column": "name", "operator": "=", "value": text}})
    assert f'."name" = {literal} ORDER BY' in scripted.posted.sql


def test_the_limits_of_a_query_are_trinos_to_enforce(ask, scripted, module_driver):
    assert load(module_driver, scripted, max_scan_bytes=5000) == {"ok": True}
    reply, _ = ask(page([[1]], True), page(error={"errorName": "EXCEEDED_SCAN_LIMIT", "message": "limit of 5kB"}))
    session = dict(each.split("=") for each in scripted.posted.headers["X-Trino-Session"].split(","))
    assert session["query_max_scan_physical_bytes"] == "5000B"
    assert 0 < int(session["query_max_run_time"].removesuffix("ms")) <= 30_000
    assert reply["error"] == "too_costly" and "5" not in reply["message"] and "rows" not in reply


def test_the_estimate_is_the_sum_of_the_scans_that_have_one(ask, scripted, module_driver):
    def estimate(*sizes):
        scans = [{"estimate": {"outputSizeInBytes": size}} for size in sizes]
        return texts([json.dumps({"inputTableColumnInfos": scans})])

    assert load(module_driver, scripted, max_cost=1000) == {"ok": True}
    reply, asked = ask(estimate(600.0, 401.0))
    assert (reply["error"], asked) == ("too_costly", "POST")
    assert scripted.posted.sql.startswith("EXPLAIN (TYPE IO, FORMAT JSON) SELECT")
    assert ask(estimate(600.0, 400.0, "NaN"), page([[1]]))[0]["rows"] == [{"n": 1}]


def test_pages_with_and_without_rows_are_joined(ask):
    reply, asked = ask(page(more=True, columns=None), page([[1]], True), page(more=True), page([[2]]))
    assert (reply["rows"], asked) == ([{"n": 1}, {"n": 2}], "POST GET GET GET")


@pytest.mark.parametrize("status", [429, 502, 503, 504])
def test_a_busy_server_is_asked_again(ask, status):
    reply, asked = ask((status, ""), page([[1]], True), (status, ""), page([[2]]))
    assert (reply["rows"], asked) == ([{"n": 1}, {"n": 2}], "POST POST GET GET")


def test_retry_after_is_heeded_within_the_deadline(ask):
    reply, asked = ask((429, "", ("Retry-After", 3600)), timeout_ms=1000)
    assert (reply["error"], asked) == ("timeout", "POST")


def test_retries_come_to_an_end(ask):
    reply, asked = ask(*[(503, "")] * 11)
    assert reply["error"] == "unavailable" and "503" in reply["detail"] and asked.count("POST") == 11


def test_the_rest_is_cancelled_at_the_cap(ask):
    reply, asked = ask(page([[1], [2], [3], [4]], True), max_rows=2)
    assert (reply["row_count"], reply["truncated"], asked) == (2, True, "POST DELETE")


@pytest.mark.parametrize("option, outcome", [("timeout_ms", "timeout"), ("cancel_after_ms", "cancelled")])
@pytest.mark.concurrent
def test_a_page_that_never_comes_cancels_the_query(ask, option, outcome):
    reply, asked = ask(page([[1]], True), HANG, **{option: 1500})
    assert (reply["error"], asked) == (outcome, "POST GET DELETE")


@pytest.mark.parametrize(
    "last",
    [
        page(error={"errorName": "REMOTE_HOST_GONE", "message": "secret_table"}),
        page(stats={"state": "FAILED"}),
        page(nextUri="nowhere"),
        page(data={"segments": []}),
        page([[1, 2]]),
        page([[{"a": 1}]]),
        page([[1.5]]),
        (200, '{"id": "q", "data": [[2], [3'),
        (200, "<html>secret_table</html>"),
        (200, {}),
        (302, "", ("Location", "/elsewhere")),
        (410, "secret_table"),
        (500, "secret_table"),
    ],
)
def test_pages_that_break_off_give_no_rows(ask, last):
    reply, _ = ask(page([[1]], True), last)
    assert reply.pop("detail") and reply["error"] == "unavailable"
    assert "rows" not in reply and "secret_table" not in json.dumps(reply)
    assert ask(page([[1]]))[0]["rows"] == [{"n": 1}]


def test_a_row_that_is_narrower_than_the_statement_is_refused(ask):
    reply, _ = ask(page([[1]]), plan=PLAN | {"select": [{"column": "n"}, {"column": "name"}]})
    assert reply["error"] == "unavailable" and "columns" in reply["detail"]


@pytest.mark.parametrize("catalog", [[texts(["s"])], [TABLES, texts(["s", "t", "n"])]])
def test_so_is_one_of_the_catalog(module_driver, scripted, catalog):
    reply = load(module_driver, scripted, catalog)
    assert reply["error"] == "unavailable" and "columns" in reply["detail"]


def test_a_page_without_end_is_cut_off(ask):
    reply, _ = ask((200, " " * 2**26 + json.dumps(page([[1]])[1])))
    assert reply["error"] == "unavailable" and "larger than" in reply["detail"]
    assert ask(page([[1]]))[0]["rows"] == [{"n": 1}]


def test_a_look_at_the_schema_between_two_plans_leaves_the_script_alone(ask):
    assert ask((500, ""))[0]["error"] == "unavailable"
    time.sleep(1.1)
    reply, methods = ask(page([[1]]))
    assert (reply["rows"], methods) == ([{"n": 1}], "POST")


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_on_the_way_costs_one_request(ask, scripted, module_driver, fault):
    with Proxy(scripted) as proxy:
        assert load(module_driver, scripted, port=proxy.port) == {"ok": True}
        with proxy.failing(**FAULTS[fault]), promptly():
            reply, _ = ask(page([[1]] * 50), timeout_ms=1000)
        assert reply["error"] == ("unavailable" if fault == "reset" else "timeout") and "rows" not in reply
        assert ask(page([[1]]))[0]["rows"] == [{"n": 1}]


@pytest.mark.parametrize(
    "url, cause",
    [
        ("u:hunter2@127.0.0.1:1/c", "trino://user@host"),
        ("127.0.0.1:1/c/s", "trino://user@host"),
        ("u:hunter2@127.0.0.1:99999/c/s", "trino://user@host"),
        ("u:hunter2@127.0.0.1:1/c/s?ssl=false", "needs it true"),
        ("127.0.0.1:1/c/s?token=hunter2&ssl=false", "needs it true"),
        ("u:hunter2@127.0.0.1:1/c/s?token=hunter2", "not both"),
        ("u@127.0.0.1:1/c/s?password=hunter2", "ssl, ssl-ca and token"),
        ("u@127.0.0.1:1/c/s?ssl=true&ssl=false", "each once"),
    ],
)
def test_a_bad_url_is_explained_without_its_secret(driver, url, cause):
    reply = driver.load({"version": 1, "source": f"trino://{url}", "resources": {"t": {"scope": "public"}}})
    assert cause in reply["detail"] and "hunter2" not in json.dumps(reply)


def test_a_query_may_have_a_long_chain_of_stages(ask):
    stage = {"subStages": []}
    for _ in range(149):
        stage = {"subStages": [stage]}
    assert ask(page([[1]], stats={"state": "FINISHED", "rootStage": stage}))[0].get("rows") == [{"n": 1}]
